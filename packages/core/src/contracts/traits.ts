import type { Brought } from "./limits.js";

/** An interval that holds under a model, such as Fisher's for the correlation of normal values. */
export interface Textbook {
  /** The standard error under the model. */
  readonly standardError: number;
  /** How many units of data the model counts for, against the jackknife. Default: a few. */
  readonly worth?: number;
  /** The limit at the normal score `z`, if the standard error is `factor` times the model's. It never falls as `z` rises. */
  limit(z: number, factor: number): number;
}

/**
 * A least-squares coefficient, refitted to data that is generated with a null imposed. If the null is `s` below the estimate,
 * the residuals are one part plus `s` times another, and so is all that follows. Everything is in units of `scale`.
 */
export interface Imposed {
  /** The unit of the shares and the distances, on the coefficient's own scale. */
  readonly scale: number;
  /** Each unit's share in the error of the estimate. Their squares add up to a cluster-robust variance. */
  readonly errors: Float64Array;
  /** Multiplies each unit's residuals of one `part`, and refits. Writes the shares, and returns the distance from the null. */
  refit(multipliers: Float64Array, part: 0 | 1, errors: Float64Array): number;
}

/** What a statistic declares about one of its terms, for intervals to read. All of it is optional. */
export interface Traits {
  /** The values that the term can take, such as `[0, Infinity]` for a variance. */
  readonly range?: readonly [number, number];
  /** The value that means no difference or no relation, such as 0 for a correlation. Reports set the interval against it. */
  readonly nullValue?: number;
  /** Whether the term changes smoothly with the weight of each row. Unknown if absent. */
  readonly smooth?: boolean;
  /** The term is the mean of some value of each row, so the spread of its replicates is known without drawing them. */
  readonly mean?: boolean;
  /** The term doubles when every row counts twice, so the size of its group matters. Under sampling weights, core finds that out. */
  readonly total?: boolean;
  /** The term is the `p` quantile of `values`, one for each row. */
  readonly quantile?: {
    /** The probability, from 0 to 1. */
    readonly p: number;
    /** The value of each row. */
    readonly values: Float64Array;
  };
  /** The term is the smallest or largest of `values`, one for each row. */
  readonly extreme?: {
    /** Whether it is the smallest or the largest. */
    readonly side: "min" | "max";
    /** The value of each row. */
    readonly values: Float64Array;
  };
  /** The term is `successes / trials`, or that share of the way `between` two other values. */
  readonly proportion?: {
    /** How many of the trials succeeded. */
    readonly successes: number;
    /** How many trials there were in all. */
    readonly trials: number;
    /** Default: 0 and 1. */
    readonly between?: readonly [number, number];
    /** The trials in each row of the table. Default: one. */
    readonly sizes?: Float64Array;
  };
  /** The term is read from the Kaplan–Meier curve of censored times: its height `at` a time, or else its median. `betaProduct()` reads it. */
  readonly survival?: {
    /** The time at which the curve is read. Absent for the median. */
    readonly at?: number;
    /** The rows in order of time. At one time, events come first. */
    readonly order: Int32Array;
    /** Their times, in that order. */
    readonly times: Float64Array;
    /** In that order, 1 for an event and 0 for a time that is censored. */
    readonly events: Uint8Array;
  };
  /** The term sets the rows marked 1 against those marked 0; any others are marked 2. Each class's spread is then its own. */
  readonly classes?: Float64Array;
  /** The term's interval under the usual model, for so many independent rows. The default rescales it to the data. */
  textbook?(estimate: number, rows: number): Textbook;
  /** The standard error under the usual model. It stands in where the term is undefined without one unit, whose own error then never shows. */
  classical?(): { readonly standardError: number; readonly degrees: number };
  /** How many coefficients the fit behind the term has. Each costs a degree of freedom. */
  readonly parameters?: number;
  /** Set if the term is linear in a least-squares fit: that fit by the scheme's units, for a test that imposes its null. */
  readonly imposed?: {
    /** How many columns a refit solves for, which sets its cost. */
    size(): number;
    /** Makes the fit ready to be repeated under a null. */
    prepare(): Imposed;
  };
  /** The smallest tail probabilities at which the data can bound the term from below and from above, whatever its resamples show. */
  leastTails?(): readonly [number, number];
  /** An interval that the statistic's author has measured to cover best. The default then uses it. */
  readonly preferred?: Brought;
  /** Intervals that are made for it, but may not suit every scheme. The default uses the first that does. */
  readonly intervals?: readonly Brought[];
  /** The term is recorded for each replicate, but gets no interval and may be undefined on the data. */
  readonly auxiliary?: boolean;
}

/** The nearest value that a term can take. */
export const inRange = ({ range: [least, most] = [-Infinity, Infinity] }: Traits, value: number): number =>
  Math.max(least, Math.min(most, value));
