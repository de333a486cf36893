import type { Random } from "./random.js";
import type { Reusable, Sample } from "./sample.js";
import type { Table } from "./table.js";
import type { Traits } from "./traits.js";
import type { Diagnostic } from "./wording.js";

/**
 * Something computed from data: a named vector, of which a scalar has one term.
 * Most are written with {@link fromSums}, {@link fromWeighted} or {@link fromFunction}.
 */
export interface Statistic {
  readonly name: string;
  /** Picks the columns it reads, given those that the scheme does not use. Default: all of them. */
  columns?(available: readonly string[]): readonly string[];
  /** Sees the data once, to sort, centre or code it. */
  prepare(table: Table, context: Preparation): Evaluator;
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
  readonly random: Random;
  /**
   * Set when the table is one part of a stream. A statistic that misses something, such as a label, reports it here
   * rather than throwing. The error is thrown if every part lacks the same thing.
   */
  lacks?(what: string, error: Error): void;
}

/** One entry of a statistic. */
export interface Term extends Traits {
  readonly name: string;
}

/** One resample, or the data itself, in whichever form the statistic asks for. Valid only during the call. */
export interface Draw {
  /** The replicate's number. Undefined for the estimate, the jackknife and inner resamples. */
  readonly replicate: number | undefined;
  /** A stream of its own for each replicate. */
  readonly random: Random;
  /** The drawn rows, with repeats. Read only. */
  rows(): Int32Array;
  /** A column at those rows, written to `buffer`. Where it is offered, it is quicker than going through `rows`. */
  values?(column: Float64Array, buffer: Reusable<Float64Array>): Float64Array;
  /** How often each row of the table was drawn. Fractional under some schemes. Read only. */
  weights(): Float64Array;
  /** The drawn rows, with their units and strata. */
  sample(): Sample;
  /** The draw as a weight for each cluster or block, where it is one. That costs O(units); `weights` costs O(rows). */
  units?(): UnitWeights | undefined;
}

/** A draw as weights on the units of a sample, whose `units` object is the same from draw to draw. */
export interface UnitWeights {
  readonly sample: Sample;
  readonly weights: Float64Array;
  /** Where the statistic's rows start in the sample's table, if that stacks several groups. Default: 0. */
  readonly first?: number;
}

/** A statistic as a function of weighted column sums. */
export interface Sums {
  /** One value a row in each. Centre them (see {@link centre}), or a large offset will cost digits. */
  readonly features: readonly Float64Array[];
  /** Writes the terms, from each feature's weighted sum and the total weight. */
  combine(sums: Float64Array, weight: number, out: Float64Array): void;
  /**
   * Writes, for each term in turn, its derivative by each sum and then by the weight.
   * Optional: it makes standard errors quicker, and exact under huge offsets.
   */
  gradient?(sums: Float64Array, weight: number, out: Float64Array): void;
  /** The features of other rows, centred and coded as these were. A stream needs it if they depend on the data. */
  featuresOf?(table: Table): readonly Float64Array[];
}

/** Writes the statistic without the first `count` of `rows`, each of which loses a weight of 1. */
export type Deleter = (rows: Int32Array, count: number, out: Float64Array) => void;

/** A statistic prepared on a table. Only `terms` and `evaluate` are required; the rest make it faster or fuller. */
export interface Evaluator {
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
  /** The same statistic on a generated table, keeping what `prepare` settled. Default: prepare again. */
  on?(table: Table): Evaluator;
  /** Output that is too wide to keep for each replicate, such as a prediction for every row. */
  readonly tally?: Tally;
  /** What preparing settled, such as a penalty. Reported with the result. */
  readonly details?: Readonly<Record<string, unknown>>;
  readonly diagnostics?: readonly Diagnostic[];
}

/** For a replicate, `evaluate` writes `width` more numbers after the terms. They are folded into totals and let go. */
export interface Tally {
  readonly width: number;
  /** The length of the totals, which start at zero. */
  readonly size: number;
  /** Folds in the numbers at `values[at]` onward. Called in replicate order, wherever the replicates ran. */
  add(values: Float64Array, at: number, totals: Float64Array): void;
}
