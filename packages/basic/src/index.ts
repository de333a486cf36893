/**
 * The basic interval.
 * @module
 */
import { factory, type Interval, type Origin, replicates } from "@redeal/core";
import { resampledTruth } from "@redeal/core/engine";

const ORIGIN: Origin = { id: "@redeal/basic", url: import.meta.url };

/**
 * The basic interval: quantiles of the replicates, reflected about the estimate.
 *
 * @remarks First-order accurate. Reflection can leave the parameter's range, as it does in SciPy and R.
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §5.2, eq. 5.6.
 */
export const basic = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "basic" },
  (): Interval => ({
    name: "basic",
    *fit(term) {
      const distribution = yield* replicates(term);
      const truth = yield* resampledTruth(term);
      // Reflection swaps the tails, so the limit at p reads the quantile at 1 − p.
      return { limit: (p) => term.estimate + (truth - distribution.quantile(1 - p)) };
    },
  }),
);
