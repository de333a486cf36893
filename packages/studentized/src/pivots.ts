import { Distribution, type StandardErrors } from "@redeal/core";
import type { Scale } from "./scale.js";

/**
 * Each replicate's distance from the estimate, in its own standard errors. It is infinite for a resample that moved
 * and has no spread, or that reached the end of the range: leaving those out would cut off the tail.
 */
export function pivotsOf({ values, errors, ofEstimate }: StandardErrors, estimate: number, scale: Scale): Distribution {
  const pivots = new Float64Array(values.length);
  scale.distances(values, pivots);
  const rounding = 1e-10 * ofEstimate + 2 * Number.EPSILON * Math.abs(estimate);
  for (let i = 0; i < values.length; i++) {
    const moved = values[i] - estimate;
    const pivot = pivots[i] / errors[i];
    if (Math.abs(moved) <= rounding) pivots[i] = 0;
    else pivots[i] = Number.isNaN(pivot) && !Number.isNaN(errors[i]) ? moved * Infinity : pivot;
  }
  return new Distribution(pivots);
}
