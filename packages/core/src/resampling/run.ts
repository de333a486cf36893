import { CORE, portable } from "../contracts/recipe.js";
import type { Derivation, Job, Prepared, Term } from "../contracts/statistic.js";
import { announce, type Steps, stepsInPlace } from "../contracts/steps.js";
import { columnOf } from "../data/table.js";
import { RedealError, show } from "../messages/errors.js";
import { checkLimit, LIMITS } from "../messages/limits.js";
import { type Design, designOf } from "./design.js";
import { folded } from "./folded.js";
import { type Pass, replicatePass } from "./pass.js";
import { Resampler, statisticFailed } from "./resampler.js";

/** One term of a running bootstrap: what an interval is fitted to. */
export interface RunTerm extends Term {
  /** Its position among the statistic's terms. */
  readonly index: number;
  /** Its value on the data. */
  readonly estimate: number;
  /** The run that it belongs to. */
  readonly run: Run;
  /** Every term of the result that it is for, which may come from several runs. Default: those of its own run. */
  readonly family?: readonly RunTerm[];
}

/** The rows of a pass so far, by column. */
interface Stored {
  readonly columns: readonly Float64Array[];
  readonly totals: Float64Array | undefined;
  /** The totals without a last batch that was not full, which a longer run makes afresh. */
  readonly settled?: Float64Array;
}

/** A run whose first terms are those of another, and whose others follow from them. */
export interface Source {
  /** The other run. */
  readonly run: Run;
  /** How many terms they share. */
  readonly shared: number;
  /** Writes the other terms after those. */
  complete(values: Float64Array): void;
}

/** Preparing more cells than this may take seconds. */
const MANY_CELLS = 1_000_000;

/** The cells that a job's statistic reads, if each level of a text column were a column. */
function cellsOf({ table, columns, statistic }: Job): number {
  const widths = columns
    .map((name) => columnOf(table, name))
    .map((column) => ("levels" in column && statistic.model ? column.levels.length : 1));
  return table.n * widths.reduce((sum, width) => sum + width, 0);
}

/** The columns that `map` makes of each row of `given`. */
function mapRows(given: readonly Float64Array[], outputs: number, map: Derivation["map"]): Float64Array[] {
  const [values, out] = [new Float64Array(given.length), new Float64Array(outputs)];
  const columns = Array.from(out, () => new Float64Array(given[0].length));
  for (let i = 0; i < given[0].length; i++) {
    for (let j = 0; j < given.length; j++) values[j] = given[j][i];
    map(values, out);
    for (let t = 0; t < outputs; t++) columns[t][i] = out[t];
  }
  return columns;
}

/** One bootstrap: the estimate, and each pass that has been asked for, computed once. */
export class Run {
  /** The terms that get an interval. */
  readonly terms: readonly RunTerm[];
  /** Those and the auxiliary ones, by position. */
  readonly all: readonly RunTerm[];
  readonly #remembered = new Map<unknown, unknown>();
  /** The pass that holds the replicates: the first that was asked for and happened to include them. */
  #primary: Pass | undefined;
  #parts = new Map<Prepared, Run>();
  #source: Source | undefined;

  /** Prepares a job and computes its estimate. Its replicates and its jackknife come from any `source`. */
  static *open(given: Job | Prepared, resamples: number, source?: Source): Steps<Run> {
    const slow = !source && !("job" in given) && cellsOf(given) > MANY_CELLS;
    if (slow) yield* announce({ pass: "preparing", done: 0, total: 1 });
    const resampler = Resampler.open(given);
    const { job } = resampler;
    const design = designOf(resampler);
    let estimates: Float64Array;
    try {
      estimates = yield* resampler.evaluate({ table: job.table });
    } catch (error) {
      throw statisticFailed(job.statistic, "on the data", error);
    }
    const run = new Run(resampler, design, estimates, resamples, new Map());
    run.#source = source;
    if (slow) yield* announce({ pass: "preparing", done: 1, total: 1 });
    if (run.all.length === 0)
      throw new RedealError("INVALID_STATISTIC", `${job.statistic.name} gave no values. Return at least one.`);
    // A group answers for its own terms, so that the others still get their intervals.
    const bad = run.terms.find((term) => term.group === undefined && !Number.isFinite(term.estimate));
    if (!bad) return run;
    for (const term of run.all) if (term.group !== undefined) yield* stepsInPlace(show(term.group), run.alone(term));
    throw new RedealError(
      "UNDEFINED_ESTIMATE",
      `${show(bad.name)} is ${bad.estimate} on the data itself, so it has no interval. ` +
        "Look for a constant column, a zero denominator, a missing class or too few rows.",
    );
  }

  private constructor(
    /** The prepared statistic and the fitted scheme. */
    readonly resampler: Resampler,
    /** What intervals need to know of the units and strata. */
    readonly design: Design,
    /** Every term on the data, the auxiliary ones too. */
    readonly estimates: Float64Array,
    /** How many resamples it has. */
    readonly resamples: number,
    private readonly stored: Map<string, Stored>,
  ) {
    const { evaluator } = resampler;
    this.all = evaluator.terms.map((term, index) => ({ ...term, index, estimate: estimates[index], run: this }));
    this.terms = this.all.filter((term) => !term.auxiliary);
  }

  /** A longer run that starts from the rows of this one. */
  extended(resamples: number): Run {
    const run = new Run(this.resampler, this.design, this.estimates, resamples, new Map(this.stored));
    run.#primary = this.#primary;
    run.#parts = new Map([...this.#parts].map(([part, own]) => [part, own.extended(resamples)]));
    return run;
  }

  /** One of this run's terms in a run of its own statistic, if it is part of a larger one. */
  *alone(term: RunTerm): Steps<RunTerm> {
    if (!term.alone) return term;
    const { part, index } = term.alone;
    const run = this.#parts.get(part) ?? (yield* Run.open(part, this.resamples));
    this.#parts.set(part, run);
    return run.all[index];
  }

  /** Lets go of all that it has computed but the estimates. What is asked for again is computed again. */
  release(): void {
    this.#remembered.clear();
    this.stored.clear();
    this.#primary = undefined;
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

  /** The replicates of the term at a position; NaN where one failed. Read only. */
  *replicates(index: number): Steps<Float64Array> {
    if (!this.resampler.evaluator.apart) return (yield* this.pass(this.#primary ?? replicatePass()))[index];
    const term = this.all[index];
    if (term.derived && !term.alone) return (yield* this.#derived(term.derived.from))[term.derived.output];
    const own = yield* this.alone(term);
    return yield* own.run.replicates(own.index);
  }

  *#derived(derivation: Derivation): Steps<readonly Float64Array[]> {
    const known = this.#remembered.get(derivation);
    if (known) return known as Float64Array[];
    const { parents, outputs, map } = derivation;
    checkLimit(
      "stored values (resamples × terms)",
      this.resamples * outputs,
      LIMITS.storedValues,
      "Use fewer of either.",
    );
    const given: Float64Array[] = [];
    for (const parent of parents) given.push(yield* this.replicates(parent));
    const columns = mapRows(given, outputs, map);
    this.#remembered.set(derivation, columns);
    return columns;
  }

  /** The statistic's tally, once the replicates are in. */
  get totals(): Float64Array | undefined {
    return this.#primary && this.stored.get(this.#primary.name)?.totals;
  }

  /** A pass whose rows are the terms, from that of the source. */
  *#completed(pass: Pass, { run, shared, complete }: Source): Steps<readonly Float64Array[]> {
    const given = (yield* run.pass(pass)).slice(0, shared);
    return mapRows(given, this.all.length, (values, out) => {
      for (let j = 0; j < shared; j++) out[j] = values[j];
      complete(out);
    });
  }

  *#complete(pass: Pass): Steps<readonly Float64Array[]> {
    if (this.#source && pass.ofTerms) return yield* this.#completed(pass.ofTerms(), this.#source);
    const { resampler } = this;
    const opened = pass.open(resampler);
    const { width, rows = this.resamples } = opened;
    const before = this.stored.get(pass.name);
    const known = before?.columns[0].length ?? 0;
    if (before && known === rows) return before.columns;

    const tally = opened.replicates ? resampler.tally : undefined;
    const kept = width - (tally?.width ?? 0);
    const remedy = "Use fewer resamples or terms, or an interval without an inner loop.";
    checkLimit("stored values (resamples × terms)", rows * kept, LIMITS.storedValues, remedy);
    checkLimit("row visits", rows * opened.cost, LIMITS.work, remedy);
    const columns = Array.from({ length: kept }, () => new Float64Array(rows));
    for (const [j, column] of (before?.columns ?? []).entries()) columns[j].set(column);
    const totals = (before?.settled ?? before?.totals)?.slice() ?? (tally && new Float64Array(tally.size));
    let settled: Float64Array | undefined;

    const keep = (first: number, count: number, values: Float64Array, at: number, stride: number): void => {
      for (let j = 0; j < kept; j++) {
        for (let r = 0, column = columns[j]; r < count; r++) column[first + r] = values[at + r * stride + j];
      }
    };
    const name = pass.name.split("(")[0];
    const batch = tally?.batch;
    if (tally && totals && batch) {
      const task = portable(CORE, "passTask", [resampler.job, pass, rows], folded(opened, tally, batch, rows));
      const collect = (first: number, values: Float64Array): void => {
        for (let at = 0, row = first * batch; at < values.length; at += task.width, row += batch) {
          keep(row, Math.min(batch, rows - row), values, at, kept);
          if (row + batch > rows) settled = totals.slice();
          for (let k = 0, from = at + batch * kept; k < totals.length; k++) totals[k] += values[from + k];
        }
      };
      const [start, end] = [Math.floor(known / batch), Math.ceil(rows / batch)];
      yield { name, task, start, end, units: rows - known, collect };
    } else {
      const task = portable(CORE, "passTask", [resampler.job, pass], opened);
      const collect = (first: number, values: Float64Array): void => {
        const count = values.length / width;
        if (width === 1) columns[0].set(values, first);
        else keep(first, count, values, 0, width);
        if (tally && totals) for (let r = 0; r < count; r++) tally.add(values, r * width + kept, totals);
      };
      yield { name, task, start: known, end: rows, quick: opened.cost === 0, collect };
    }
    this.stored.set(pass.name, { columns, totals, settled });
    if (opened.replicates) this.#primary ??= pass;
    return columns;
  }
}
