import { childKey, type Key } from "@redeal/kernels";
import type { Draw, Tally } from "../contracts/forms.js";
import type { Sampler, Scheme } from "../contracts/scheme.js";
import type { Evaluator, Job, Prepared, Statistic } from "../contracts/statistic.js";
import type { Steps } from "../contracts/steps.js";
import { HEAP, type Kinds, kindsOf } from "../data/kinds.js";
import { type Sample, strataOf } from "../data/sample.js";
import type { Table } from "../data/table.js";
import { CustomSums } from "../forms/custom-sums.js";
import { evaluatorOf } from "../forms/weigh.js";
import { isRedealError, RedealError, reasonOf } from "../messages/errors.js";
import { Random } from "../numbers/random.js";
import { type Distinct, distinctOf } from "./distinct.js";
import { LazyDraw } from "./draw.js";
import { GeneratedSums } from "./generated-sums.js";
import { Pool } from "./pool.js";
import type { Route } from "./route.js";
import { directRoute, perturbedRoute, sumsRoute } from "./routes.js";
import { SumsPath, totalsByUnit } from "./sums-path.js";

/** Each use of randomness has its own child of the key. */
const PURPOSE = { draws: 0, statistic: 1, preparing: 2, inner: 3, other: 4 } as const;

/** How a resampler comes by its replicates. With neither `sumsPath` nor `route`, it evaluates each draw. */
interface Plan {
  readonly pool?: Pool;
  readonly sumsPath?: SumsPath;
  readonly route?: Route;
  readonly distinct?: Distinct;
}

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
  readonly #draw: LazyDraw;
  readonly #random: Random;
  #drawn: number | undefined;
  #known: Plan | undefined;
  #customSums: CustomSums | undefined;
  #generated: { table: Table; evaluator: Evaluator } | undefined;

  /** Prepares a job, unless that has been done. */
  static open(given: Job | Prepared): Resampler {
    const { job, sampler, evaluator } = "job" in given ? given : prepare(given);
    return new Resampler(job, sampler, evaluator, job.key, true);
  }

  private constructor(
    /** What was prepared. */
    readonly job: Job,
    /** The scheme, fitted to the table. */
    readonly sampler: Sampler,
    /** The statistic, prepared on the table. */
    readonly evaluator: Evaluator,
    private readonly key: Key,
    private readonly outermost: boolean,
  ) {
    this.width = evaluator.terms.length;
    this.#random = new Random(childKey(key, PURPOSE.draws));
    this.#draw = this.newDraw();
  }

  /** @internal */
  newDraw(): LazyDraw {
    return new LazyDraw(childKey(this.key, PURPOSE.statistic), this.evaluator.ordered === true);
  }

  /** Made on first use, since an exact interval may need no replicates. */
  get #plan(): Plan {
    this.#known ??= this.#makePlan();
    return this.#known;
  }

  #makePlan(): Plan {
    const { sampler, evaluator, width, job } = this;
    const key = childKey(this.key, PURPOSE.draws);
    const random = new Random(key);
    const sums = evaluator.tally ? undefined : evaluator.sums;
    if (sums && !sampler.draw) {
      const given = (sampler.pool ?? sampler).sample;
      const totals = totalsByUnit(sums, given);
      const pool = new Pool(sampler, key, kindsOf(totals, strataOf(given), HEAP));
      return { pool, sumsPath: new SumsPath(sums, pool, width, totals) };
    }
    let route = directRoute(this, random) ?? perturbedRoute(this, random);
    if (sums) route ??= sumsRoute(this, sums, random);
    const { rows, units, strata, table } = sampler.sample;
    if (sums?.featuresOf && sampler.kind === "model" && !rows && !units && !strata && !table.weights) {
      route ??= new GeneratedSums(sums, table.n, (index) => {
        this.#drawn = undefined;
        return this.draw(index).sample();
      });
    }
    const worth = !route && !sums && this.outermost && (!sampler.draw || sampler.weighKinds) && job.columns.length > 0;
    const distinct = worth ? distinctOf(this, (few) => this.evaluatorFor({ table: few })) : undefined;
    const pool = sampler.draw ? undefined : new Pool(sampler, key, distinct?.kinds);
    return { pool, distinct, route: distinct ? this.#byKind(distinct, pool, random) : route };
  }

  #byKind({ kinds, table, evaluator }: Distinct, pool: Pool | undefined, random: Random): Route {
    const sample = { table, weights: new Float64Array(table.n) };
    const [draw, count] = [this.newDraw(), pool?.counter(sample.weights)];
    const write = (index: number, out: Float64Array): void => {
      if (count) count(index);
      else this.sampler.weighKinds?.(random.restart(index), kinds, sample.weights);
      evaluator.evaluate(draw.set(sample, index, index), out);
    };
    return { cost: table.n, apart: !pool, tally: evaluator.tally, write };
  }

  /** @internal The SIMD path, where the statistic and the scheme allow it. */
  get sumsPath(): SumsPath | undefined {
    return this.#plan.sumsPath;
  }

  /** @internal Any other quick way to the replicates. */
  get route(): Route | undefined {
    return this.#plan.route;
  }

  /** @internal The statistic on the distinct rows, where that is how it is resampled. */
  get distinct(): Distinct | undefined {
    return this.#plan.distinct;
  }

  /** The kinds of the data's units that the statistic cannot tell apart, if it is resampled by those. */
  get kinds(): Kinds | undefined {
    return this.sampler.pool ? undefined : (this.#plan.pool ?? this.distinct)?.kinds;
  }

  /** What follows the terms in a row of `fill`. */
  get tally(): Tally | undefined {
    return this.outermost && this.evaluator.tally ? (this.route?.tally ?? this.evaluator.tally) : undefined;
  }

  /** The numbers in a row of `fill`: the terms, then any tally. */
  get rowWidth(): number {
    return this.width + (this.tally?.width ?? 0);
  }

  /** Resample `index`. A call for another overwrites it. */
  draw(index: number): Draw {
    if (index === this.#drawn) return this.#draw;
    this.#drawn = index;
    const source = this.#plan.pool ?? (this.sampler.draw?.(this.#random.restart(index), index) as Sample);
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
    const { route, sumsPath, rowWidth } = this;
    if (sumsPath) return sumsPath.fill(start, end, out);
    // Wide rows are written in place. For narrow ones, a view costs more than a copy.
    const inPlace = rowWidth > 32;
    let row: Float64Array = new Float64Array(inPlace ? 0 : rowWidth);
    let index = start;
    try {
      for (let at = 0; index < end; index++, at += rowWidth) {
        if (inPlace) row = out.subarray(at, at + rowWidth);
        this.#drawn = undefined;
        const pending = route ? route.write(index, row) : this.#evaluate(this.draw(index), row);
        if (pending) yield pending;
        if (!inPlace) for (let j = 0; j < rowWidth; j++) out[at + j] = row[j];
      }
    } catch (error) {
      throw statisticFailed(this.job.statistic, `on resample ${index}`, error);
    }
  }

  /** Evaluates a resample. Sums need no weight for each row of what a scheme's own `draw` made, if the table is the same. */
  #evaluate(draw: Draw, out: Float64Array): void | PromiseLike<void> {
    if (!this.sampler.draw) return this.evaluator.evaluate(draw, out);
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
