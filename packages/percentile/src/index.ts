/**
 * The percentile interval.
 * @module
 */
import { defineInterval, factory, type Interval, type Origin, replicates } from "@redeal/core";

const ORIGIN: Origin = { id: "@redeal/percentile", url: import.meta.url };

/**
 * The percentile interval: quantiles of the replicates.
 *
 * @remarks First-order accurate. It is too narrow for small or skewed samples, and never reaches past a maximum.
 * @see Efron & Tibshirani (1993), *An Introduction to the Bootstrap*, chapter 13.
 */
export const percentile = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "percentile" },
  (): Interval =>
    defineInterval({
      name: "percentile",
      needs: { replicates },
      limit: (p, { replicates }) => replicates.quantile(p),
    }),
);
