import type { AsyncOptions } from "../contracts/executor.js";
import type { Alternative, LevelOptions } from "../intervals/ends.js";
import type { Interval } from "../intervals/interval.js";
import { list, RedealError, show, suggest } from "../messages/errors.js";
import type { Diagnostic, Text } from "../messages/wording.js";
import type { Seed } from "../numbers/random.js";

/** One term's estimate and interval. */
export interface TermResult {
  /** The term's name. */
  readonly term: string;
  /** The statistic on the data. It is never replaced by the replicates' mean. */
  readonly estimate: number;
  /** `-Infinity` where the end is open. */
  readonly lower: number;
  /** `Infinity` where the end is open. */
  readonly upper: number;
  /** The standard deviation of the replicates. Under strata or clusters, it is rescaled as Rao and Wu's is. */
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
  /** The value that means no difference or no relation, if the term has one: 0 for a correlation, none for a mean. */
  readonly nullValue?: number;
  /** The resamples in which the term was undefined. */
  readonly failed: number;
  /** The standard deviation of each end over seeds. */
  readonly monteCarloError: {
    /** That of the lower end. */
    readonly lower: number;
    /** That of the upper end. */
    readonly upper: number;
  };
  /** The group that it is about, if any. */
  readonly group?: string;
  /** For a statistic of one group: the group's rows. */
  readonly n?: number;
  /** For a statistic of one group: the scheme as it was fitted to the group. */
  readonly scheme?: SchemeSummary;
}

/** A scheme's name, its number of independent units, and whatever it settled on the data. */
export interface SchemeSummary {
  /** The scheme's name, such as `"iid"`. */
  readonly name: string;
  /** How many independent units it found: rows, clusters or blocks. */
  readonly units: number;
  readonly [detail: string]: unknown;
}

/** Another method, level or alternative. What is left out stays as it was. */
export interface IntervalOptions extends LevelOptions {
  /** The method, such as `bca()`. */
  readonly interval?: Interval;
}

/** What {@link bootstrap} returns. Its fields are plain data: to read one back from JSON, use {@link parseResult}. */
export interface Result<T extends TermResult = TermResult> {
  /** Which call made it. */
  readonly kind: "bootstrap" | "comparison" | "regression" | "ranking";
  /** The only term's estimate. With several terms, reading it throws: use `terms`. */
  readonly estimate: number;
  /** The only term's lower end. */
  readonly lower: number;
  /** The only term's upper end. */
  readonly upper: number;
  /** Each number that the statistic gives, with its interval. */
  readonly terms: readonly T[];
  /** Rows used. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  /** The column of sampling weights, if there was one. */
  readonly weight?: string;
  /** The confidence level, as a fraction. */
  readonly level: number;
  /** Whether it is two-sided, or which side it takes. */
  readonly alternative: Alternative;
  /** How many resamples it rests on. */
  readonly resamples: number;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
  /** The statistic's name, and whatever it settled on the data. */
  readonly statistic: {
    /** The statistic's name, such as `"mean"`. */
    readonly name: string;
    readonly [detail: string]: unknown;
  };
  /** How the data was resampled. */
  readonly scheme: SchemeSummary;
  /** Doubts about the result, each with a stable code. Nothing is logged, so read them. */
  readonly diagnostics: readonly Diagnostic[];

  /** A copy of a term's replicates, in order; NaN where one failed. Name the term if there are several. */
  replicates(term?: string | number): Float64Array;
  /** The p-value for a term being `value` (default 0). It is below 1 − level just when the interval excludes `value`. */
  pValue(value?: number, term?: string | number): number;
  /** Another interval from the same replicates. */
  interval(interval: Interval | IntervalOptions, options?: LevelOptions): this;
  /** `interval`, for asynchronous statistics, executors, progress and stopping. */
  intervalAsync(interval: Interval | IntervalOptions, options?: LevelOptions & AsyncOptions): Promise<this>;
  /** The result for a total of `resamples`, computing only the new ones. It equals a run of that length. */
  extend(resamples: number): this;
  /** `extend`, for asynchronous statistics, executors, progress and stopping. */
  extendAsync(resamples: number, options?: AsyncOptions): Promise<this>;
}

/** The fields of a result that are data, less those that repeat its only term. */
export type Fields<R extends Result = Result> = Omit<
  R,
  "estimate" | "lower" | "upper" | "replicates" | "pValue" | "interval" | "intervalAsync" | "extend" | "extendAsync"
>;

/** The error for reading one term of several without naming it. */
export function severalTerms(names: readonly string[], remedy: Text): RedealError {
  return new RedealError("TERM_REQUIRED", [`This result has ${names.length} terms: ${list(names)}. `, remedy]);
}

/** The position in `names` of a term given by name or number, or of the only one. */
export function findTerm(names: readonly string[], term: string | number | undefined): number {
  if (term === undefined && names.length !== 1) throw severalTerms(names, "Name the one that you want.");
  const index = typeof term === "string" ? names.indexOf(term) : (term ?? 0);
  if (index in names) return index;
  throw new RedealError("UNKNOWN_TERM", `This result has no term ${show(term)}. ${suggest(String(term), names)}`);
}
