import type { Interval } from "./interval.js";

/** What a statistic declares about one of its terms, for intervals to read. All of it is optional. */
export interface Traits {
  /** The values that the term can take, such as `[0, Infinity]` for a variance. */
  readonly range?: readonly [number, number];
  /** Whether the term changes smoothly with the weight of each row. Unknown if absent. */
  readonly smooth?: boolean;
  /** The term is the `p` quantile of `values`, one for each row. */
  readonly quantile?: { readonly p: number; readonly values: Float64Array };
  /** The term is the smallest or largest of `values`, one for each row. */
  readonly extreme?: { readonly side: "min" | "max"; readonly values: Float64Array };
  /** The term is `successes / trials`, each trial being one row. */
  readonly proportion?: {
    readonly successes: number;
    readonly trials: number;
    /** The rows behind each of the sample's units, if the table holds only their totals. */
    readonly sizes?: Float64Array;
  };
  /** The term compares two classes of rows, marked here by 0 and 1. A rare class is then not taken for a heavy tail. */
  readonly classes?: Float64Array;
  /** An interval that the statistic's author has measured to cover best. The default then uses it. */
  readonly preferred?: Interval;
  /** The term is recorded for each replicate, but gets no interval and may be undefined on the data. */
  readonly auxiliary?: boolean;
}
