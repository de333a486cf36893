import {
  checkChoice,
  type Diagnostic,
  type ErrorMethod,
  factory,
  type Interval,
  type Limits,
  RedealError,
  type RunTerm,
  replicates,
  type Steps,
  show,
  standardErrors,
} from "@redeal/core";
import { errorMethods, resampledTruth } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { pivotsOf } from "./pivots.js";
import { scaleFor } from "./scale.js";

/** The options of {@link studentized}. */
export interface StudentizedOptions {
  /** Where each resample's standard error comes from. Default: chosen for the statistic and the sample's size. */
  readonly standardError?: ErrorMethod;
  /** Inner resamples, or the most jackknife groups. Default: 50. */
  readonly inner?: number;
  /** `"range"` works on the log or logit scale if the statistic declares a range. Default: `"range"`. */
  readonly scale?: "range" | "raw";
}

/** Up to this many units, the jackknife of a sums statistic is cheap, and sees leverage that the delta method misses. */
const FEW_UNITS = 100;

function methodFor({ smooth, run }: RunTerm): ErrorMethod | undefined {
  const [cheapest] = errorMethods(run.resampler);
  if (cheapest === "supplied") return cheapest;
  // The jackknife's standard error of a quantile does not converge.
  if (smooth === false) return "nested";
  const features = run.resampler.evaluator.sums?.features.length ?? 0;
  return features > 1 && run.design.units <= FEW_UNITS ? "jackknife" : cheapest;
}

const ZERO_ERRORS: Diagnostic = {
  code: "OPEN_END",
  message:
    "So many resamples have a standard error of 0 that the studentized interval cannot bound an end. " +
    "The default interval can.",
};

const UNBOUNDED: Limits = {
  limit: (p) => (p > 0.5 ? Infinity : -Infinity),
  error: () => 0,
  diagnose: () => [
    {
      code: "OPEN_END",
      message:
        "Its standard error is 0 or undefined, so it cannot be studentized, and is left open. Use the default interval.",
    },
  ],
};

/**
 * The studentized interval, or bootstrap-t: Student's interval, with the t table replaced by the resamples' own.
 *
 * @remarks Second-order accurate for smooth statistics. Tiny or heavily tied samples can make it very wide.
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §5.2.
 */
export const studentized = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "studentized", options: ["standardError", "inner", "scale"] },
  (options: StudentizedOptions = {}): Interval => {
    const raw = checkChoice("scale", options.scale ?? "range", ["range", "raw"]) === "raw";
    const chosen = standardErrors({ method: options.standardError, size: options.inner });
    return {
      name: "studentized",
      // biome-ignore lint/correctness/useYield: traits are known without resampling
      *suits({ smooth, quantile, extreme, run }) {
        if (smooth === false || quantile || extreme) return undefined;
        return run.design.generated
          ? "It is smooth and the scheme has a model, so this is the bootstrap-t under that model."
          : "It is not known to be rough, so this is the bootstrap-t.";
      },
      *fit(term): Steps<Limits> {
        const need = options.standardError ? chosen : standardErrors({ method: methodFor(term), size: options.inner });
        const errors = yield* need(term);
        const { estimate } = term;
        const distribution = yield* replicates(term);
        const tolerance = distribution.tolerance(estimate);
        if (distribution.sd <= tolerance) return { limit: () => estimate };
        const truth = yield* resampledTruth(term);
        const [scale, drawn] = [estimate, truth].map((origin) => scaleFor(origin, raw ? undefined : term.range));
        const pivots = pivotsOf(errors, truth, drawn);
        if (!(errors.ofEstimate > tolerance && errors.ofEstimate < Infinity) || pivots.size < 2) {
          // One term of several, such as a cluster's own dummy, must not cost the others their intervals.
          if (term.run.terms.length > 1) return UNBOUNDED;
          throw new RedealError("NO_STANDARD_ERROR", [
            `The ${errors.method} standard error of ${show(term.name)} is 0 or undefined, so it cannot be `,
            "studentized. Use the default interval, or ",
            { option: "standardError", value: "nested" },
            ".",
          ]);
        }
        const lost = pivots.failed - distribution.failed;
        const message = `The standard error was undefined in ${lost} resamples, and the interval uses the rest.`;
        return {
          limit: (p) => scale.move(-errors.ofEstimate * pivots.quantile(1 - p)),
          diagnose: (read) => [
            ...(lost > 0 ? [{ code: "FAILED_STANDARD_ERRORS", message }] : []),
            ...(read.every((p) => Number.isFinite(pivots.quantile(1 - p))) ? [] : [ZERO_ERRORS]),
          ],
        };
      },
    };
  },
);
