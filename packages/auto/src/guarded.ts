import type { Distribution, Limits, RunTerm, StandardErrors } from "@redeal/core";
import { normalCdf, normalQuantile, tQuantile } from "@redeal/distributions";
import { pivotsOf, scaleFor } from "@redeal/studentized";
import type { Shape } from "./shape.js";

/** Which end `limit(p)` is, and the probability beyond it. */
export const endAt = (p: number): { side: number; tail: number } =>
  p > 0.5 ? { side: 1, tail: 1 - p } : { side: -1, tail: p };

/** The quantile that a new draw falls below with probability `p`. Type 7 lies inside it, and would cost coverage. */
export function outerQuantile(distribution: Distribution, p: number): number {
  const { size } = distribution;
  return distribution.quantile((p * (size + 1) - 1) / (size - 1));
}

/** A lower tail's score, kept within 1 of its normal score: past that, too few replicates are left to read. */
export function readable(score: number, tail: number): number {
  return Math.max(score, normalQuantile(tail) - 1);
}

/** The least distance to an end: that of a normal interval, shortened on the side away from the skew. */
export function leastStep({ standardError, skewness }: Shape, p: number): number {
  const { side, tail } = endAt(p);
  const z = -normalQuantile(tail);
  return (standardError * z) / (1 + (Math.max(0, -side * skewness) * z) / 3);
}

/**
 * The bootstrap-t, guarded against what a small sample hides.
 *
 * Heavy-tailed influence values move the level outward, since such a sample tends to understate its tail. The
 * critical value is then kept between the normal's and that of Student's t with one degree of freedom, so that
 * resamples with no spread give neither an empty nor an endless interval.
 */
export function guardedT({ estimate, range }: RunTerm, errors: StandardErrors, shape: Shape): Limits {
  const scale = scaleFor(estimate, range);
  const pivots = pivotsOf(errors, estimate, scale);
  // The delta method misses leverage that the jackknife sees: meet it half way. A grouped jackknife is only noisier.
  const { standardError } = shape;
  const own = errors.method === "jackknife" ? standardError : errors.ofEstimate;
  const unit = shape.inflation * own * Math.sqrt(Math.max(1, standardError / own));
  const reads = (p: number): number => {
    const { side, tail } = endAt(p);
    return normalCdf(side * readable(tQuantile(tail, shape.tailDf), tail));
  };
  return {
    method: "studentized",
    reads,
    limit(p) {
      const { side, tail } = endAt(p);
      const most = Math.max(own, standardError) / Math.tan(Math.PI * tail);
      const step = pivots.size < 2 ? most : -side * unit * outerQuantile(pivots, reads(p));
      const end = scale.move(side * Math.max(leastStep(shape, p), Math.min(most, step)));
      // The log scale can turn a long step into an absurd one.
      return side > 0 ? Math.min(end, estimate + 2 * most) : Math.max(end, estimate - 2 * most);
    },
    diagnose: () => shape.diagnostics,
  };
}
