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
  /** Set if every row has weight 1, as in the data itself. */
  readonly even?: boolean;
  /** Set for a replicate that is drawn at random, which need only be right to a ten-thousandth of its standard error. */
  readonly rough?: boolean;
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
  /** The sample whose units are weighted. */
  readonly sample: Sample;
  /** How many times each unit counts. */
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
  /** The features of other rows, centred and coded as these were. A stream needs it if they depend on the data. The next call may overwrite them. */
  featuresOf?(table: Table): readonly Float64Array[];
}

/** Writes the statistic without the first `count` of `rows`, each of which loses a weight of 1. */
export type Deleter = (rows: Int32Array, count: number, out: Float64Array) => void;

/** For a replicate, `evaluate` writes `width` more numbers after the terms. They are folded into totals and let go. */
export interface Tally {
  /** How many numbers follow the terms. */
  readonly width: number;
  /** The length of the totals, which start at zero. */
  readonly size: number;
  /** Folds in the numbers at `values[at]` onward. Called in replicate order, wherever the replicates ran. */
  add(values: Float64Array, at: number, totals: Float64Array): void;
  /**
   * Set if totals only ever add up. So many replicates at a time are then folded where they ran, which spares sending
   * their numbers back.
   */
  readonly batch?: number;
  /** Set if it allows for the `copies` of a table of distinct rows. */
  readonly copies?: boolean;
}

/** Resamples that add to one column's `centre`: each row's entry of `errors`, times a multiplier for its unit. */
export interface Perturbation {
  /** The name of the column that each resample replaces. */
  readonly column: string;
  /** Each row's value before any error is added, such as its fitted value. */
  readonly centre: Float64Array;
  /** Each row's error, such as its residual. */
  readonly errors: Float64Array;
  /** Writes the multipliers of the resample that the sampler's `draw` makes from the same stream. They are about 1 in size. */
  multipliers(random: Random, out: Float64Array): void;
}

/** Resamples that are drawn as the totals of some features, a batch at a time, with no list of their rows. */
export interface DrawnSums {
  /** The resamples that share one stream. */
  readonly batch: number;
  /** About how many units one of them visits. */
  readonly cost: number;
  /** Writes, for each in turn, every feature's sum and then the total weight. */
  draw(random: Random, out: Float64Array): void;
}
