import type { Alternative, LevelOptions } from "./ends.js";
import type { AsyncOptions } from "./executor.js";
import type { Interval } from "./interval.js";
import type { Seed } from "./random.js";
import type { Diagnostic } from "./wording.js";

/** One term's estimate and interval. */
export interface TermResult {
  readonly term: string;
  readonly estimate: number;
  /** `-Infinity` where the end is open. */
  readonly lower: number;
  /** `Infinity` where the end is open. */
  readonly upper: number;
  /** The standard deviation of the replicates. */
  readonly standardError: number;
  /** The mean of the replicates, less the estimate. */
  readonly bias: number;
  /** The method used, which the default chooses for each term. */
  readonly method: string;
  /** Why that method was used, if it was chosen for you. */
  readonly reason?: string;
  /** Whether `lower` ≤ 0 ≤ `upper`. */
  readonly crossesZero: boolean;
  /** Whether an end is within two Monte Carlo errors of zero, so that another seed could change `crossesZero`. */
  readonly borderline: boolean;
  /** The resamples in which the term was undefined. */
  readonly failed: number;
  /** The standard deviation of each end over seeds. */
  readonly monteCarloError: { readonly lower: number; readonly upper: number };
}

/** Another method, level or alternative. What is left out stays as it was. */
export interface IntervalOptions extends LevelOptions {
  readonly interval?: Interval;
}

/** What {@link bootstrap} returns. Its fields are plain data; `JSON.stringify` writes an open end as `null`. */
export interface Result {
  /** The only term's estimate. With several terms, reading it throws: use `terms`. */
  readonly estimate: number;
  /** The only term's lower end. */
  readonly lower: number;
  /** The only term's upper end. */
  readonly upper: number;
  readonly terms: readonly TermResult[];
  /** Rows used. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  readonly level: number;
  readonly alternative: Alternative;
  readonly resamples: number;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
  /** The statistic's name, and whatever it settled on the data. */
  readonly statistic: { readonly name: string; readonly [detail: string]: unknown };
  /** The scheme's name, its number of independent units, and whatever it settled on the data. */
  readonly scheme: { readonly name: string; readonly units: number; readonly [detail: string]: unknown };
  readonly diagnostics: readonly Diagnostic[];

  /** A copy of a term's replicates, in order; NaN where one failed. Name the term if there are several. */
  replicates(term?: string | number): Float64Array;
  /** The p-value for a term being `value` (default 0). It is below 1 − level just when the interval excludes `value`. */
  pValue(value?: number, term?: string | number): number;
  /** Another interval from the same replicates. */
  interval(interval: Interval | IntervalOptions, options?: LevelOptions): Result;
  /** `interval`, for asynchronous statistics, executors, progress and stopping. */
  intervalAsync(interval: Interval | IntervalOptions, options?: LevelOptions & AsyncOptions): Promise<Result>;
  /** The result for a total of `resamples`, computing only the new ones. It equals a run of that length. */
  extend(resamples: number): Result;
  /** `extend`, for asynchronous statistics, executors, progress and stopping. */
  extendAsync(resamples: number, options?: AsyncOptions): Promise<Result>;
}
