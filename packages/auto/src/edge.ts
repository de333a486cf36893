import {
  Distribution,
  factory,
  type Interval,
  jackknife,
  type Limits,
  RedealError,
  type RunTerm,
  replicates,
  type Steps,
  show,
} from "@redeal/core";
import { type Spacing, spacingLimits } from "@redeal/nonsmooth";
import { outerQuantile } from "./expanded.js";
import { ORIGIN } from "./origin.js";

/** An extreme repeats in 63% of resamples, and a range in 40%. */
const LEAST_REPEATS = 0.2;

/** How the data thins out below and above a term that rests on its edges. Nothing for any other. */
function* spacingsOf(term: RunTerm): Steps<Spacing[] | undefined> {
  const { estimate, run } = term;
  const distribution = yield* replicates(term);
  const { size } = distribution;
  const { below, equal } = distribution.count(estimate);
  const oneWay = below > 0 !== size - below - equal > 0;
  if (run.design.generated || equal < LEAST_REPEATS * size || equal === size) return undefined;
  const { influence, standardError } = yield* jackknife(term);
  if (standardError <= distribution.tolerance(estimate)) {
    // The edge is tied. A resample misses all of m units with probability e^−m.
    const next = distribution.at(below > 0 ? below - 1 : equal);
    return oneWay ? [{ gap: estimate - next, ties: Math.max(1, Math.round(-Math.log(1 - equal / size))) }] : undefined;
  }
  // Most units leave the estimate as it is. Each of the rest moves it by a gap.
  const idle = new Distribution(influence).quantile(oneWay ? Number(below === 0) : 0.5);
  const gaps = influence
    .map((value) => (value - idle) / (1 - 1 / influence.length))
    .filter((gap) => Math.abs(gap) > 1e-9 * standardError);
  if (!oneWay && !(gaps.length === 2 && gaps[0] * gaps[1] < 0 && influence.length > 4)) return undefined;
  return [-1, 1].map((side) => ({
    gap: side * gaps.reduce((length, gap) => Math.hypot(length, Math.max(0, side * gap)), 0),
    ties: 1,
  }));
}

/**
 * The endpoint interval for a statistic that rests on the edges of the data without saying so, such as a range or a
 * midrange. Its gaps are read from the jackknife. Under a fitted model, an extreme's replicates are reflected instead.
 *
 * @see Robson & Whitlock (1964), "Estimation of a truncation point", *Biometrika* 51, 33–39.
 */
export const edge = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "edge" },
  (): Interval => ({
    name: "edge",
    *suits(term) {
      if (term.extreme)
        return "It is an extreme, and the model shows how far short it falls, so the replicates are reflected.";
      const declared = term.derived ?? term.run.all[term.index].smooth;
      return declared === undefined && (yield* spacingsOf(term))
        ? "It rests on the edges of the data, so this extends the last gaps there."
        : undefined;
    },
    *fit(term): Steps<Limits> {
      const { estimate, run } = term;
      if (run.design.generated) {
        const distribution = yield* replicates(term);
        return { method: "basic", limit: (p) => estimate - (outerQuantile(distribution, 1 - p) - estimate) };
      }
      const sides = (yield* spacingsOf(term))?.map((spacing) => spacingLimits(term, spacing));
      if (!sides)
        throw new RedealError(
          "UNSUPPORTED",
          `${show(term.name)} does not rest on the edges of the data. Use the default interval.`,
        );
      return { ...sides[0], limit: (p) => sides.reduce((end, { limit }) => end + (limit(p) - estimate), estimate) };
    },
  }),
);
