import { type Distribution, factory, type Interval, type Limits, replicates, type Steps } from "@redeal/core";
import { inRange, isModelled, lostVariance } from "@redeal/core/engine";
import { normalCdf, normalQuantile, tQuantile } from "@redeal/distributions";
import { isStepped } from "./behaviour.js";
import { endAt } from "./ends.js";
import { ORIGIN } from "./origin.js";
import { provenanceOf } from "./parents.js";

/** The quantile that a new draw falls below with probability `p`. Type 7 lies inside it, and would cost coverage. */
export function outerQuantile(distribution: Distribution, p: number): number {
  const { size } = distribution;
  return distribution.quantile((p * (size + 1) - 1) / (size - 1));
}

/**
 * The percentile interval, read at the level that makes it as wide as Student's, and stretched for the variance that
 * resamples lose in each stratum. A function of several terms that moves in steps, such as a rank, shares its tail among
 * them, since any of them can carry it over a step.
 *
 * @see Hesterberg (2015), "What teachers should know about the bootstrap", *The American Statistician* 69, 371–386.
 */
export const expandedPercentile = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "expandedPercentile" },
  (): Interval => ({
    name: "expanded-percentile",
    // biome-ignore lint/correctness/useYield: it suits whatever is left
    *suits(term) {
      const other = isModelled(term) ? "is under a model" : "has too many terms for a jackknife";
      return `The statistic ${term.smooth ? other : "is not smooth"}, so this is the percentile interval, widened as Student's t is.`;
    },
    *fit(term): Steps<Limits> {
      const { estimate, run } = term;
      const distribution = yield* replicates(term);
      const { units, degrees, strata } = run.design;
      const steps = (yield* isStepped(term)) ? provenanceOf(term)?.parents.length : undefined;
      const lost = Math.sqrt(yield* lostVariance(term));
      const reads = (p: number): number => {
        const { side, tail } = endAt(p);
        const shared = tail / (steps ?? 1) ** (1 - 2 * tail);
        const score = (steps ? lost : Math.sqrt(units / (units - 1))) * tQuantile(shared, degrees);
        // Past 1 more than the normal score, too few replicates are left to read.
        return normalCdf(-side * Math.max(score, normalQuantile(shared) - 1));
      };
      const stretch = steps || strata === 1 ? 1 : lost * Math.sqrt(1 - 1 / units);
      const stretched = (end: number): number =>
        stretch === 1 ? end : inRange(term, estimate + stretch * (end - estimate));
      return { reads, limit: (p) => stretched(outerQuantile(distribution, reads(p))) };
    },
  }),
);
