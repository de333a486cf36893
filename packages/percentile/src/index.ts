/**
 * The percentile interval.
 * @module
 */
import { defineInterval, type Interval, portable, replicates } from "@redeal/core";

/**
 * The percentile interval: quantiles of the replicates.
 *
 * @remarks First-order accurate. It is too narrow for small or skewed samples, and never reaches past a maximum.
 * @see Efron & Tibshirani (1993), *An Introduction to the Bootstrap*, chapter 13.
 */
export function percentile(): Interval {
  const interval = defineInterval({
    name: "percentile",
    needs: { replicates },
    limit: (p, { replicates }) => replicates.quantile(p),
  });
  return portable({ id: "@redeal/percentile", url: import.meta.url }, "percentile", [], interval);
}
