import { checkBoolean, factory, type Interval, type Limits, replicates, type Steps } from "@redeal/core";
import { resampledTruth } from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";
import { ORIGIN } from "./origin.js";

/** The options of {@link normal}. */
export interface NormalOptions {
  /** Whether to subtract the bootstrap's estimate of bias, as R's `boot.ci` does. Default: true. */
  readonly correctBias?: boolean;
}

/**
 * The normal interval: the estimate, less its bias, plus or minus z bootstrap standard errors.
 *
 * @remarks First-order accurate and symmetric. It needs few resamples, and can leave the parameter's range.
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §5.2.
 */
export const normal = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "normal", options: ["correctBias"] },
  (options: NormalOptions = {}): Interval => {
    const { correctBias = true } = options;
    checkBoolean({ option: "correctBias" }, correctBias);
    return {
      name: "normal",
      *fit(term): Steps<Limits> {
        const { mean, sd, size } = yield* replicates(term);
        const centre = correctBias ? term.estimate - (mean - (yield* resampledTruth(term))) : term.estimate;
        return {
          limit: (p) => centre + sd * normalQuantile(p),
          // The mean of normal replicates varies by sd² / B, and their sd by half that.
          error: (p) => sd * Math.sqrt((Number(correctBias) + normalQuantile(p) ** 2 / 2) / size),
        };
      },
    };
  },
);
