import { RedealError, show } from "./errors.js";
import type { RunTerm } from "./interval.js";
import { checkLimit, LIMITS } from "./limits.js";
import { type Pass, replicatePass } from "./pass.js";
import { CORE, portable } from "./recipe.js";
import { type Job, Resampler, statisticFailed } from "./resampler.js";
import { strataOf, unitCount } from "./sample.js";
import type { Sampler } from "./scheme.js";
import type { Steps } from "./steps.js";

/** What the scheme makes of the data. */
export interface Design {
  /** Independent units: rows, clusters or blocks. */
  readonly units: number;
  /** How many; 1 if there are none. */
  readonly strata: number;
  /** Whether a unit can hold several rows. */
  readonly clustered: boolean;
  readonly kind: Sampler["kind"];
  /** Whether the rows are taken as independent draws from one unknown population. */
  readonly iid: boolean;
}

/** The rows of a pass so far, by column. */
interface Stored {
  readonly columns: readonly Float64Array[];
  readonly totals: Float64Array | undefined;
}

function designOf({ sampler, job }: Resampler): Design {
  const { sample, kind } = sampler;
  const units = unitCount(sample);
  const strata = strataOf(sample).length - 1;
  if (units <= strata) {
    const found = strata === 1 ? "only one independent unit" : "only one unit in each stratum";
    throw new RedealError(
      "TOO_FEW_UNITS",
      `The ${job.scheme.name} scheme finds ${found}, so every resample would be the same. It needs at least two.`,
    );
  }
  const clustered = sample.units !== undefined;
  return { units, strata, clustered, kind, iid: !clustered && strata === 1 && kind !== "model" && kind !== "serial" };
}

function failInfinite(replicates: Float64Array, start: number, end: number): void {
  for (let i = start; i < end; i++)
    if (Math.abs(replicates[i]) === Number.POSITIVE_INFINITY) replicates[i] = Number.NaN;
}

/** One bootstrap: the estimate, and each pass that has been asked for, computed once. */
export class Run {
  /** The terms that get an interval. */
  readonly terms: readonly RunTerm[];
  readonly #remembered = new Map<string, unknown>();
  /** The pass that holds the replicates: the first that was asked for and happened to include them. */
  #primary: Pass | undefined;

  /** Prepares a job and computes its estimate. */
  static *open(job: Job, resamples: number): Steps<Run> {
    const resampler = Resampler.open(job);
    const design = designOf(resampler);
    let estimates: Float64Array;
    try {
      estimates = yield* resampler.evaluate({ table: job.table });
    } catch (error) {
      throw statisticFailed(job.statistic, "on the data", error);
    }
    return new Run(resampler, design, estimates, resamples, new Map());
  }

  private constructor(
    readonly resampler: Resampler,
    readonly design: Design,
    /** Every term on the data, the auxiliary ones too. */
    readonly estimates: Float64Array,
    readonly resamples: number,
    private readonly stored: Map<string, Stored>,
  ) {
    const { evaluator, job } = resampler;
    const all = evaluator.terms.map((term, index) => ({ ...term, index, estimate: estimates[index], run: this }));
    this.terms = all.filter((term) => !term.auxiliary);
    if (all.length === 0)
      throw new RedealError("INVALID_STATISTIC", `${job.statistic.name} gave no values. Return at least one.`);
    const bad = this.terms.find((term) => !Number.isFinite(term.estimate));
    if (bad) {
      throw new RedealError(
        "UNDEFINED_ESTIMATE",
        `${show(bad.name)} is ${bad.estimate} on the data itself, so it has no interval. ` +
          "Look for a constant column, a zero denominator, a missing class or too few rows.",
      );
    }
  }

  /** A longer run that starts from the rows of this one. */
  extended(resamples: number): Run {
    const run = new Run(this.resampler, this.design, this.estimates, resamples, new Map(this.stored));
    run.#primary = this.#primary;
    return run;
  }

  /** What `compute` gives, computed only the first time that this run is asked for `name`. */
  *once<T>(name: string, compute: () => Steps<T>): Steps<T> {
    if (!this.#remembered.has(name)) this.#remembered.set(name, yield* compute());
    return this.#remembered.get(name) as T;
  }

  /** The columns of a pass. They are shared, so read only. */
  pass(pass: Pass): Steps<readonly Float64Array[]> {
    return this.once(`pass ${pass.name}`, () => this.#complete(pass));
  }

  /** Each term's replicates, auxiliary ones too; NaN where one failed. */
  replicates(): Steps<readonly Float64Array[]> {
    return this.pass(this.#primary ?? replicatePass());
  }

  /** The statistic's tally, once the replicates are in. */
  get totals(): Float64Array | undefined {
    return this.#primary && this.stored.get(this.#primary.name)?.totals;
  }

  *#complete(pass: Pass): Steps<readonly Float64Array[]> {
    const { resampler } = this;
    const opened = pass.open(resampler);
    const { width, rows = this.resamples } = opened;
    const before = this.stored.get(pass.name);
    const start = before?.columns[0].length ?? 0;
    if (before && start === rows) return before.columns;

    const tally = opened.replicates ? resampler.evaluator.tally : undefined;
    const kept = width - (tally?.width ?? 0);
    const remedy = "Use fewer resamples or terms, or an interval without an inner loop.";
    checkLimit("stored values (resamples × terms)", rows * kept, LIMITS.storedValues, remedy);
    checkLimit("row visits", rows * opened.cost, LIMITS.work, remedy);
    const columns = Array.from({ length: kept }, () => new Float64Array(rows));
    for (const [j, column] of (before?.columns ?? []).entries()) columns[j].set(column);
    const totals = before?.totals?.slice() ?? (tally && new Float64Array(tally.size));
    const replicated = opened.replicates ? resampler.width : 0;

    const task = portable(CORE, "passTask", [resampler.job, pass], opened);
    const collect = (first: number, values: Float64Array): void => {
      const count = values.length / width;
      for (let j = 0; j < kept; j++) {
        const column = columns[j];
        if (width === 1) column.set(values, first);
        else for (let r = 0; r < count; r++) column[first + r] = values[r * width + j];
        if (j < replicated) failInfinite(column, first, first + count);
      }
      if (tally && totals) for (let r = 0; r < count; r++) tally.add(values, r * width + kept, totals);
    };
    yield { name: pass.name.split("(")[0], task, start, end: rows, quick: opened.cost === 0, collect };
    this.stored.set(pass.name, { columns, totals });
    if (opened.replicates) this.#primary ??= pass;
    return columns;
  }
}
