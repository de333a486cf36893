import {
  checkInteger,
  Distribution,
  factory,
  type Interval,
  type Limits,
  portable,
  RedealError,
  type RunTerm,
  type Sample,
  type Sampler,
  type Steps,
  show,
  strataOf,
  unitCount,
} from "@redeal/core";
import { costOf, inRange, type Pass, UnitPicker } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";

/** The options of {@link subsampling} and {@link mOutOfN}. */
export interface SubsamplingOptions {
  /** Units in each draw. Default: the number of units to the power 2/3. */
  readonly size?: number;
  /** The error shrinks as n to the power −`rate`: 0.5 for a mean, 1 for a uniform's maximum. Default: estimated. */
  readonly rate?: number;
}

/** An estimated rate is kept between those of the slowest common estimators and of an endpoint. */
const RATES = [0.25, 1] as const;

/** `size` units shared among the strata in proportion, at least one from each. */
function drawsOf(sample: Sample, size: number): number[] {
  const bounds = strataOf(sample);
  const share = size / unitCount(sample);
  return Array.from(bounds.subarray(1), (end, h) => Math.max(1, Math.round((end - bounds[h]) * share)));
}

function withoutReplacement(sample: Sample, draws: readonly number[]): Sampler {
  const bounds = strataOf(sample);
  const strata = new Int32Array(bounds.length);
  for (const [h, count] of draws.entries()) strata[h + 1] = strata[h] + count;
  const picks = new Int32Array(strata[draws.length]);
  const taken = new Uint8Array(unitCount(sample));
  const picker = new UnitPicker();
  return {
    sample,
    draw(random) {
      // Floyd's algorithm: the time goes with the units drawn, not with all of them.
      for (let h = 0, at = 0; h < draws.length; h++) {
        for (let last = bounds[h + 1] - draws[h]; last < bounds[h + 1]; last++) {
          const pick = bounds[h] + random.integer(last + 1 - bounds[h]);
          picks[at] = taken[pick] ? last : pick;
          taken[picks[at++]] = 1;
        }
      }
      for (const pick of picks) taken[pick] = 0;
      return picker.pick(sample, picks, strata);
    },
  };
}

/** The statistic on draws of about `size` units. @internal */
export function smallerPass(size: number, replace: boolean): Pass {
  return portable(ORIGIN, "smallerPass", [size, replace], {
    name: `smaller samples(${size}, ${replace})`,
    open(resampler) {
      const { sample } = resampler.sampler;
      const draws = drawsOf(sample, size);
      const smaller = resampler.under(
        replace ? { sample, pool: { sample, draws } } : withoutReplacement(sample, draws),
        size,
      );
      return {
        width: resampler.width,
        cost: costOf(resampler),
        fill: (start, end, out) => smaller.fill(start, end, out),
      };
    },
  });
}

/** Replicates on smaller samples, and the share of the data's size that they act as. */
interface Smaller {
  readonly distribution: Distribution;
  readonly share: number;
}

function* smallerOf({ run, index, name }: RunTerm, size: number, replace: boolean): Steps<Smaller> {
  const column = (yield* run.pass(smallerPass(size, replace)))[index];
  const distribution = new Distribution(column.map((value) => (Number.isFinite(value) ? value : NaN)));
  const m = drawsOf(run.resampler.sampler.sample, size).reduce((sum, count) => sum + count);
  const { units } = run.design;
  if (distribution.size < 2 || m >= units) {
    throw new RedealError(
      "TOO_FEW_UNITS",
      `${show(name)} cannot be subsampled with ${m} of ${units} units. Change size.`,
    );
  }
  // A subsample is part of the data, and so nearer to it than a fresh sample would be.
  return { distribution, share: m / (replace ? units : units - m) };
}

/** The slope of log spread on log size, between `size` and half of it. */
function* rateOf(term: RunTerm, size: number, replace: boolean, full: Smaller): Steps<number> {
  const half = yield* smallerOf(term, Math.ceil(size / 2), replace);
  const slope = Math.log(half.distribution.sd / full.distribution.sd) / Math.log(full.share / half.share);
  return Number.isFinite(slope) ? Math.max(RATES[0], Math.min(RATES[1], slope)) : 0.5;
}

function smallerSamples(name: string, replace: boolean, options: SubsamplingOptions): Interval {
  if (options.size !== undefined) checkInteger("size", options.size, 2);
  if (options.rate !== undefined && !(Number.isFinite(options.rate) && options.rate > 0)) {
    throw new RedealError(
      "INVALID_OPTION",
      `rate must be a positive number, such as 0.5, but was ${show(options.rate)}.`,
    );
  }
  return {
    name,
    *fit(term): Steps<Limits> {
      const { estimate, run } = term;
      const { generated, reweighted, units } = run.design;
      if (generated || reweighted) {
        throw new RedealError(
          "UNSUPPORTED",
          `The ${name} interval draws fewer units, and the ${run.resampler.job.scheme.name} scheme draws none. ` +
            "Use the default interval, or a scheme that draws units.",
        );
      }
      const size = options.size ?? Math.floor(Math.cbrt(units * units));
      checkInteger("size", size, 1, units - 1);
      const smaller = yield* smallerOf(term, size, replace);
      const { distribution, share } = smaller;
      const rate = options.rate ?? (yield* rateOf(term, size, replace, smaller));
      const message = `The statistic was undefined in ${distribution.failed} of the smaller samples. Raise size.`;
      return {
        limit: (p) => inRange(term, estimate - share ** rate * (distribution.quantile(1 - p) - estimate)),
        reason: `Draws of ${size} of the ${units} units, rescaled at a rate of ${Number(rate.toFixed(2))}.`,
        diagnose: () => (distribution.failed > 0 ? [{ code: "FAILED_REPLICATES", message }] : []),
      };
    },
  };
}

/**
 * The subsampling interval: the errors of smaller samples, drawn without replacement, rescaled to the data's size.
 *
 * @remarks Valid in large samples for nearly any statistic whose meaning does not depend on n, but slow to get there.
 * @see Politis, Romano & Wolf (1999), *Subsampling*, chapters 2 and 8.
 */
export const subsampling = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "subsampling", options: ["size", "rate"] },
  (options: SubsamplingOptions = {}): Interval => smallerSamples("subsampling", false, options),
);

/**
 * The m-out-of-n bootstrap: {@link subsampling}, drawn with replacement.
 *
 * @see Bickel, Götze & van Zwet (1997), "Resampling fewer than n observations", *Statistica Sinica* 7, 1–31.
 */
export const mOutOfN = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "mOutOfN", options: ["size", "rate"] },
  (options: SubsamplingOptions = {}): Interval => smallerSamples("m-out-of-n", true, options),
);
