import { childKey, type Key } from "@redeal/kernels";
import type { Draw } from "../contracts/forms.js";
import type { Sampler, Scheme } from "../contracts/scheme.js";
import type { Evaluator, Job, Prepared, Statistic } from "../contracts/statistic.js";
import type { Steps } from "../contracts/steps.js";
import type { Sample } from "../data/sample.js";
import type { Table } from "../data/table.js";
import { CustomSums } from "../forms/custom-sums.js";
import { evaluatorOf } from "../forms/weigh.js";
import { isRedealError, RedealError, reasonOf } from "../messages/errors.js";
import { Random } from "../numbers/random.js";
import { LazyDraw, type Pool, poolOf } from "./draw.js";
import { SumsPath } from "./sums-path.js";

/** Each use of randomness has its own child of the key. */
const PURPOSE = { draws: 0, statistic: 1, preparing: 2, inner: 3, other: 4 } as const;

type DirectLaw = (random: Random, out: Float64Array) => void;

/** Replicates drawn from a known law take so few numbers that this many share a stream. */
const DIRECT_RUN = 256;

/** Puts an error from a statistic's own code in its place. */
export function statisticFailed(statistic: Statistic, place: string, error: unknown): RedealError {
  if (isRedealError(error)) return error;
  const reason = reasonOf(error);
  const remedy = "If it is undefined for some resamples, return NaN: those are counted and reported.";
  return new RedealError("STATISTIC_FAILED", `${statistic.name} threw ${place}: ${reason}. ${remedy}`, {
    cause: error,
  });
}

function evaluatorIn(job: Job, sampler: Sampler): Evaluator {
  const { statistic, columns, key } = job;
  const { sample } = sampler;
  const random = new Random(childKey(key, PURPOSE.preparing));
  try {
    return evaluatorOf(statistic, sample.table, { columns, sample, random, outer: { job, sampler } });
  } catch (error) {
    throw statisticFailed(statistic, "on the data", error);
  }
}

/** Fits a job's scheme, in the way that its statistic asks. */
export function samplerOf({ statistic, scheme, table, columns }: Job): Sampler {
  const sampler = (statistic.within?.(scheme) ?? scheme).fit(table, columns, statistic.model);
  if (!sampler.sample.weights) return sampler;
  throw new RedealError("INVALID_PLUGIN", [
    `The ${scheme.name} scheme puts weights on the data, but only a resample may have them. Name a column as the `,
    { option: "weight" },
    " instead.",
  ]);
}

/** Prepares a job's statistic, under its scheme. */
export function prepare(job: Job, sampler = samplerOf(job)): Prepared {
  return { job, sampler, evaluator: evaluatorIn(job, sampler) };
}

/** A prepared statistic under a fitted scheme: what every pass is built from. */
export class Resampler {
  /** The number of terms. */
  readonly width: number;
  /** @internal */
  readonly pool: Pool | undefined;
  readonly #draw: LazyDraw;
  readonly #random: Random;
  #drawn: number | undefined;
  #sumsPath: SumsPath | undefined;
  #direct: DirectLaw | null | undefined;
  #customSums: CustomSums | undefined;
  #generated: { table: Table; evaluator: Evaluator } | undefined;

  /** Prepares a job, unless that has been done. */
  static open(given: Job | Prepared): Resampler {
    const { job, sampler, evaluator } = "job" in given ? given : prepare(given);
    return new Resampler(job, sampler, evaluator, job.key, true);
  }

  private constructor(
    readonly job: Job,
    readonly sampler: Sampler,
    readonly evaluator: Evaluator,
    private readonly key: Key,
    private readonly outermost: boolean,
  ) {
    this.width = evaluator.terms.length;
    this.#random = new Random(childKey(key, PURPOSE.draws));
    this.pool = sampler.draw ? undefined : poolOf(sampler, childKey(key, PURPOSE.draws));
    this.#draw = this.newDraw();
  }

  /** @internal */
  newDraw(): LazyDraw {
    return new LazyDraw(childKey(this.key, PURPOSE.statistic), this.evaluator.ordered === true);
  }

  /** @internal The SIMD path, where the statistic and the scheme allow it. */
  get sumsPath(): SumsPath | undefined {
    const sums = this.pool && !this.evaluator.tally ? this.evaluator.sums : undefined;
    if (sums && this.pool) this.#sumsPath ??= new SumsPath(sums, this.pool, this.width);
    return this.#sumsPath;
  }

  /** @internal Set where replicates come straight from their law, and so belong to no `draw`. */
  get direct(): DirectLaw | null {
    if (this.#direct === undefined) {
      const { sample, draw, pool } = this.sampler;
      this.#direct = (!draw && !pool && this.evaluator.direct?.(sample)) || null;
    }
    return this.#direct;
  }

  /** The numbers in a row of `fill`: the terms, then any tally. */
  get rowWidth(): number {
    return this.width + (this.outermost ? (this.evaluator.tally?.width ?? 0) : 0);
  }

  /** Resample `index`. A call for another overwrites it. */
  draw(index: number): Draw {
    if (index === this.#drawn) return this.#draw;
    this.#drawn = index;
    const source = this.pool ?? (this.sampler.draw?.(this.#random.restart(index), index) as Sample);
    return this.#draw.set(source, index, this.outermost ? index : undefined);
  }

  /** The evaluator that reads a sample's table, which a scheme may have generated. */
  evaluatorFor(sample: Sample): Evaluator {
    const { table } = sample;
    if (table === this.sampler.sample.table) return this.evaluator;
    if (this.#generated?.table !== table) {
      this.#generated = {
        table,
        evaluator: this.evaluator.on?.(table) ?? evaluatorIn({ ...this.job, table }, { sample }),
      };
    }
    return this.#generated.evaluator;
  }

  /** The terms on any one sample. `index` picks the statistic's random stream. */
  *evaluate(sample: Sample, index = -1): Steps<Float64Array> {
    const out = new Float64Array(this.width);
    const pending = this.evaluatorFor(sample).evaluate(this.newDraw().set(sample, index, undefined), out);
    if (pending) yield pending;
    return out;
  }

  /** Writes the replicates from `start` up to `end`, one after another, `rowWidth` numbers each. */
  *fill(start: number, end: number, out: Float64Array): Steps<void> {
    const { direct, sumsPath, rowWidth } = this;
    if (sumsPath) return sumsPath.fill(start, end, out);
    if (direct) return this.#fillDirect(direct, start, end, out);
    // Wide rows are written in place. For narrow ones, a view costs more than a copy.
    const inPlace = rowWidth > 8;
    let row: Float64Array = new Float64Array(inPlace ? 0 : rowWidth);
    let index = start;
    try {
      for (let at = 0; index < end; index++, at += rowWidth) {
        if (inPlace) row = out.subarray(at, at + rowWidth);
        this.#drawn = undefined;
        const draw = this.draw(index);
        const pending = this.pool ? this.evaluator.evaluate(draw, row) : this.#evaluateCustom(draw, row);
        if (pending) yield pending;
        if (!inPlace) for (let j = 0; j < rowWidth; j++) out[at + j] = row[j];
      }
    } catch (error) {
      throw statisticFailed(this.job.statistic, `on resample ${index}`, error);
    }
  }

  #fillDirect(direct: DirectLaw, start: number, end: number, out: Float64Array): void {
    const [random, width] = [this.#random, this.rowWidth];
    const row = new Float64Array(width);
    for (let index = start - (start % DIRECT_RUN); index < end; index++) {
      if (index % DIRECT_RUN === 0) random.restart(index);
      direct(random, row);
      if (index >= start) for (let j = 0; j < width; j++) out[(index - start) * width + j] = row[j];
    }
  }

  /** Evaluates what a scheme's own `draw` made. Sums need no weight for each row, if the table is the same. */
  #evaluateCustom(draw: Draw, out: Float64Array): void | PromiseLike<void> {
    const [drawn, own] = [draw.sample(), this.sampler.sample];
    const { sums, tally } = this.evaluator;
    if (sums && !tally && drawn.table === own.table) {
      this.#customSums ??= new CustomSums(sums);
      if (!drawn.weights) return this.#customSums.ofRows(draw.rows(), out);
      if (drawn.rows === own.rows && drawn.units === own.units)
        return this.#customSums.ofUnits({ sample: own, weights: drawn.weights }, out);
    }
    return this.evaluatorFor(drawn).evaluate(draw, out);
  }

  /** Resamples of resample `index`, for a nested bootstrap. Valid until the next `draw`. */
  within(index: number): Resampler {
    const sample = this.draw(index).sample();
    const { sampler, job } = this;
    if (sample.weights && !sampler.refit) throw weightsCannotNest(job.scheme);
    const key = childKey(childKey(this.key, PURPOSE.inner), index);
    return new Resampler(job, sampler.refit?.(sample) ?? { sample }, this.evaluatorFor(sample), key, false);
  }

  /** The same statistic under another sampler of the same table, with streams of its own for each `label`. */
  under(sampler: Sampler, label: number): Resampler {
    return new Resampler(this.job, sampler, this.evaluator, childKey(childKey(this.key, PURPOSE.other), label), false);
  }
}

/** The refusal to treat a reweighted sample as data. */
export function weightsCannotNest({ name }: Scheme): RedealError {
  return new RedealError(
    "UNSUPPORTED",
    `The ${name} scheme reweights units, so its resamples cannot be resampled or jackknifed in turn, as this ` +
      "interval needs. Use the default, percentile or BCa interval, or a scheme that draws units.",
  );
}
