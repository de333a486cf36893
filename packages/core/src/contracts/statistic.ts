import type { Key } from "@redeal/kernels";
import type { Named } from "../data/names.js";
import type { Sample } from "../data/sample.js";
import type { Table } from "../data/table.js";
import type { Diagnostic } from "../messages/wording.js";
import type { Random } from "../numbers/random.js";
import type { Deleter, Draw, Perturbation, Sums, Tally } from "./forms.js";
import type { Brought } from "./limits.js";
import type { ModelSpec, Sampler, Scheme } from "./scheme.js";
import type { Traits } from "./traits.js";

/**
 * Something computed from data: a named vector, of which a scalar has one term.
 * Most are written with {@link fromSums}, {@link fromWeighted} or {@link fromFunction}.
 */
export interface Statistic<C extends string = Named> {
  /** What results and messages call it. */
  readonly name: string;
  /** Never set. It holds the names of the columns that it was given, so that the compiler can check them. */
  readonly reads?: readonly C[];
  /** Picks the columns it reads, given those that the scheme does not use. Default: all of them. The data's own are `all`, if known. */
  columns?(available: readonly string[], all?: readonly string[]): readonly string[];
  /** Sees the data once, to sort, centre or code it. */
  prepare(table: Table, context: Preparation): Evaluator;
  /** The scheme to draw by in place of the caller's, as for a statistic that keeps groups apart. */
  within?(scheme: Scheme): Scheme;
  /** The model that it fits, for a scheme that resamples a model's errors. */
  readonly model?: ModelSpec;
  /** Set if it sees to the table's sampling weights itself, as one that is made of other statistics does. */
  readonly weighs?: boolean;
}

/** Everything that the numbers of a run depend on. */
export interface Job {
  /** What is computed on each resample. */
  readonly statistic: Statistic;
  /** How resamples are made. */
  readonly scheme: Scheme;
  /** The checked copy of the data. */
  readonly table: Table;
  /** The statistic's columns. */
  readonly columns: readonly string[];
  /** What every random stream of the run is opened from. */
  readonly key: Key;
}

/** A job with its scheme fitted and its statistic prepared. */
export interface Prepared {
  /** What was prepared. */
  readonly job: Job;
  /** The scheme, fitted to the table. */
  readonly sampler: Sampler;
  /** The statistic, prepared on the table. */
  readonly evaluator: Evaluator;
}

/** A statistic as an ordinary function of one column. It may reorder or overwrite its argument, but not keep it. */
export type PlainFunction = (values: Float64Array) => Values | PromiseLike<Values>;

/** One number, or several: in an array, or by name. */
export type Values = number | ArrayLike<number> | Readonly<Record<string, number>>;

/** What a statistic is told when it prepares. */
export interface Preparation {
  /** What its `columns` picked. */
  readonly columns: readonly string[];
  /** The data as the scheme's units, so that cross-validation can keep them whole. */
  readonly sample: Sample;
  /** The only randomness that repeatable preparation may use. */
  readonly random: Random;
  /** The run that it is prepared for, from which a statistic of other statistics makes their own. A stream has none. */
  readonly outer?: Omit<Prepared, "evaluator">;
  /**
   * Set when the table is one part of a stream. A statistic that misses something, such as a label, reports it here
   * rather than throwing. The error is thrown if every part lacks the same thing.
   */
  lacks?(what: string, error: Error): void;
}

/** A function that makes terms from other terms of the same statistic. */
export interface Derivation {
  /** The positions of the terms that it reads. */
  readonly parents: readonly number[];
  /** How many terms it writes. */
  readonly outputs: number;
  /** Writes its terms to `out`, from the `values` of the terms that it reads. */
  map(values: Float64Array, out: Float64Array): void;
  /** Set if it is the second parent less the first. */
  readonly difference?: boolean;
  /** Intervals that are built from those of its parents, given the one that `each` gets. The default tries them first. */
  intervals?(each: Brought): readonly Brought[];
}

/** A derivation's terms at `values` that no resample gave it, written to `out`. NaN if it refuses them, as it is free to. */
export function derivedAt({ map }: Derivation, values: Float64Array, out: Float64Array): Float64Array {
  try {
    map(values, out);
  } catch {
    out.fill(Number.NaN);
  }
  return out;
}

/** One entry of a statistic, with where it comes from. */
export interface Term extends Traits {
  /** What results call it. */
  readonly name: string;
  /** Set if it is output `output` of a function of other terms. */
  readonly derived?: {
    /** The function. */
    readonly from: Derivation;
    /** Its position among the function's outputs. */
    readonly output: number;
  };
  /** Set if it is term `index` of a statistic that can also run by itself. */
  readonly alone?: {
    /** That statistic, prepared. */
    readonly part: Prepared;
    /** Its position among that statistic's terms. */
    readonly index: number;
  };
  /** The columns that it reads, if not all of its statistic's. */
  readonly columns?: readonly string[];
  /** The group whose rows it is computed on. Its interval is then the one that it gets `alone`. */
  readonly group?: string;
}

/** A statistic prepared on a table. Only `terms` and `evaluate` are required; the rest make it faster or fuller. */
export interface Evaluator {
  /** What `evaluate` writes, in order. */
  readonly terms: readonly Term[];
  /** Writes every term to `out`; NaN where one is undefined. A promise needs `bootstrapAsync`. */
  evaluate(draw: Draw, out: Float64Array): void | PromiseLike<void>;
  /** Set if it calls `rows()` and could depend on their order. Otherwise they may come partly sorted. */
  readonly ordered?: boolean;
  /** Its form as sums, for the SIMD path. */
  readonly sums?: Sums;
  /** Prepares deletions from `draw` that cost less than evaluating afresh. The jackknife is then never grouped. */
  leaveOut?(draw: Draw): Deleter;
  /** Writes each term's standard error, taking rows as independent. Called just after `evaluate` on that draw. */
  standardErrors?(draw: Draw, out: Float64Array): void;
  /** If it knows the law of its replicates when the units of `sample` are drawn, a function that draws from that law. */
  direct?(sample: Sample): ((random: Random, out: Float64Array) => void) | undefined;
  /** The work of one such draw, in rows, if it is not slight. Each then has its own stream, so a worker can start at any. */
  readonly directCost?: number;
  /** A number for each row, if rows that share one count alike although their values differ. Default: equal rows do. */
  alike?(): Float64Array;
  /** If the terms are linear in the perturbed column, a function that writes them from each unit's multiplier. */
  perturbed?(by: Perturbation, sample: Sample): ((multipliers: Float64Array, out: Float64Array) => void) | undefined;
  /** The same statistic on a generated table, or on one of the distinct rows, keeping what `prepare` settled. Default: prepare again. */
  on?(table: Table): Evaluator;
  /** Set if every term that is not derived is in a group that is drawn by itself. The groups' own runs then serve. */
  readonly apart?: boolean;
  /** Output that is too wide to keep for each replicate, such as a prediction for every row. */
  readonly tally?: Tally;
  /** What preparing settled, such as a penalty. Reported with the result. */
  readonly details?: Readonly<Record<string, unknown>>;
  /** Doubts that preparing raised. Reported with the result. */
  readonly diagnostics?: readonly Diagnostic[];
}
