/**
 * The calibrated percentile interval, or double bootstrap.
 * @module
 */
import {
  checkInteger,
  type Diagnostic,
  Distribution,
  factory,
  type Interval,
  type Limits,
  type Origin,
  portable,
  RedealError,
  replicates,
  type Steps,
  show,
} from "@redeal/core";
import { costOf, type Pass, type Resampler, resampledTruth } from "@redeal/core/engine";

const ORIGIN: Origin = { id: "@redeal/calibrated", url: import.meta.url };

/** The options of {@link calibrated}. */
export interface CalibratedOptions {
  /** Resamples of each resample. Default: 249. */
  readonly inner?: number;
}

function positionWriter(
  resampler: Resampler,
  inner: number,
  truths: Float64Array,
): (start: number, end: number, out: Float64Array) => Steps<void> {
  const { width } = resampler;
  const rows = new Float64Array(inner * width);
  const column = new Float64Array(inner);
  return function* (start, end, out) {
    for (let index = start; index < end; index++) {
      yield* resampler.within(index).fill(0, inner, rows);
      for (let t = 0; t < width; t++) {
        for (let i = 0; i < inner; i++) column[i] = Number.isFinite(rows[i * width + t]) ? rows[i * width + t] : NaN;
        const distribution = new Distribution(column);
        const { below, equal } = distribution.count(truths[t]);
        out[(index - start) * width + t] = distribution.size < 2 ? NaN : (below + equal / 2) / distribution.size;
      }
    }
  };
}

/** For each resample, the share of its own replicates that lie below the `truths` that it was drawn from. @internal */
export function positionPass(inner: number, truths: Float64Array): Pass {
  return portable(ORIGIN, "positionPass", [inner, truths], {
    name: `inner resamples(${inner}, ${truths})`,
    open: (resampler) => ({
      width: resampler.width,
      cost: inner * costOf(resampler),
      fill: positionWriter(resampler, inner, truths),
    }),
  });
}

/**
 * The percentile interval, with each end read at the level that a bootstrap of the bootstrap finds to cover.
 *
 * @remarks Second-order accurate, inside the range, and needs no standard error. It costs `inner` times the
 * percentile interval, and cannot reach past the replicates.
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §5.6.
 */
export const calibrated = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "calibrated", options: ["inner"] },
  (options: CalibratedOptions = {}): Interval => {
    const inner = checkInteger("inner", options.inner ?? 249, 2, 100_000);
    const exhausted: Diagnostic = {
      code: "CALIBRATION_LIMIT",
      message:
        `An end needs a level beyond what ${inner} inner resamples can show, so the interval may be too narrow. ` +
        "Raise `inner`, or use the default interval.",
    };
    return {
      name: "calibrated",
      *fit(term): Steps<Limits> {
        const { run } = term;
        const pass = yield* run.once(`positions of ${inner}`, function* () {
          const truths = run.estimates.slice();
          for (const each of run.terms) truths[each.index] = yield* resampledTruth(each);
          return positionPass(inner, truths);
        });
        const positions = new Distribution((yield* run.pass(pass))[term.index]);
        const distribution = yield* replicates(term);
        if (positions.size < 2) {
          throw new RedealError(
            "REPLICATES_FAILED",
            `${show(term.name)} is undefined in nearly all inner resamples. Use an interval without an inner loop.`,
          );
        }
        // A share of 0 or 1 only says that the level is beyond the inner resamples: it stands for half of one.
        const reads = (p: number): number => (positions.quantile(p) * inner + 0.5) / (inner + 1);
        return {
          limit: (p) => distribution.quantile(reads(p)),
          diagnose: (read) => (read.some((p) => positions.quantile(p) % 1 === 0) ? [exhausted] : []),
        };
      },
    };
  },
);
