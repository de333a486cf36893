// The forms in which a statistic can see a resample.

import type { Reusable, Sample } from "../data/sample.js";
import type { Table } from "../data/table.js";
import type { Random } from "../numbers/random.js";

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
  /** How often each row of the table was drawn, times any sampling weight. It can be fractional. Read only. */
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
}

/** A statistic as a function of weighted column sums. */
export interface Sums {
  /** One value a row in each. Centre them (see {@link centre}), or a large offset will cost digits. */
  readonly features: readonly Float64Array[];
  /** Writes the terms, from each feature's weighted sum and the total weight. */
  combine(sums: Float64Array, weight: number, out: Float64Array): void;
  /**
   * Writes, for each term in turn, its derivative by each sum and then by the weight; for an auxiliary one, NaN will do.
   * Optional: it makes standard errors quicker, and exact under huge offsets.
   */
  gradient?(sums: Float64Array, weight: number, out: Float64Array): void;
  /** The features of other rows, centred and coded as these were. A stream needs it if they depend on the data. */
  featuresOf?(table: Table): readonly Float64Array[];
}

/** Writes the statistic without the first `count` of `rows`, each of which loses a weight of 1. */
export type Deleter = (rows: Int32Array, count: number, out: Float64Array) => void;

/** For a replicate, `evaluate` writes `width` more numbers after the terms. They are folded into totals and let go. */
export interface Tally {
  readonly width: number;
  /** The length of the totals, which start at zero. */
  readonly size: number;
  /** Folds in the numbers at `values[at]` onward. Called in replicate order, wherever the replicates ran. */
  add(values: Float64Array, at: number, totals: Float64Array): void;
}
