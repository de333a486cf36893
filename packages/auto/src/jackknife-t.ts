import { factory, type Interval, LIMITS, type Limits, replicates, type Steps } from "@redeal/core";
import { inRange, isModelled } from "@redeal/core/engine";
import { tQuantile } from "@redeal/distributions";
import { isStepped } from "./behaviour.js";
import { curveOf, isCostly } from "./curve.js";
import { doubtsOf } from "./doubts.js";
import { endAt, remembered, UNSTABLE } from "./ends.js";
import { ORIGIN } from "./origin.js";

/**
 * Student's t on the jackknife's standard error, bent for the skew of the influence values as Wilson's interval is, and
 * for the bias and curvature that the replicates show. A term that has a textbook interval gets that, rescaled.
 *
 * @see DiCiccio & Efron (1996), "Bootstrap confidence intervals", *Statistical Science* 11, 189–228, for the expansion.
 */
export const jackknifeT = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "jackknifeT" },
  (): Interval => ({
    name: "jackknife-t",
    *suits(term) {
      const { design, resampler } = term.run;
      const affordable = !resampler.evaluator.leaveOut || design.units * resampler.width <= LIMITS.storedValues / 2;
      if (!term.smooth || !affordable || isModelled(term) || (yield* isStepped(term))) return undefined;
      return term.textbook
        ? "The statistic has a textbook interval, which is rescaled here by the spread that the data shows."
        : "The statistic is smooth, so this is Student's t on its jackknife standard error, corrected for skew.";
    },
    *fit(term): Steps<Limits> {
      const { standardError, degrees, step, move, noise } = yield* curveOf(term);
      const at = remembered((t) => inRange(term, move(step(t))));
      const doubts = isCostly(term) ? [] : yield* doubtsOf(term);
      const unbounded = noise > 0 && !term.textbook ? yield* replicates(term) : undefined;
      const limit = (p: number): number => {
        const { side } = endAt(p);
        // An infinite replicate counts toward its end.
        return unbounded?.infinite && unbounded.quantile(p) === side * Infinity
          ? inRange(term, side * Infinity)
          : at(tQuantile(p, degrees));
      };
      return {
        limit,
        pivot: standardError > 0 && !unbounded?.infinite ? { standardError, degrees, at } : undefined,
        opens: term.derived !== undefined,
        error: (p) => (noise > 0 && Number.isFinite(limit(p)) ? noise * standardError : 0),
        diagnose: (read) =>
          term.textbook || read.every((p) => Number.isFinite(limit(p))) ? doubts : [...doubts, UNSTABLE],
      };
    },
  }),
);
