import type { Diagnostic, Result, TermResult } from "@redeal/core";

/** A term, with the fields that comparisons and models add. It has a level of its own if that is not the result's. */
export interface ReportedTerm extends TermResult, Partial<Pick<Result, "level" | "alternative">> {
  readonly pValue?: number;
  readonly baselineEstimate?: number;
  readonly groupEstimate?: number;
  readonly baseline?: string;
  readonly metric?: string;
  readonly key?: string;
  readonly overall?: string;
  /** How often a sparse model selects the term. Its ends are then not a confidence interval. */
  readonly selected?: number;
  /** Set for a marginal effect: its column. */
  readonly marginal?: string;
}

/** A diagnostic. Where several methods are shown, `methods` are those that it is about, if not all. */
export interface Note extends Diagnostic {
  readonly methods?: readonly string[];
}

/** The fields that every kind of run reports. */
export interface RunFields extends Pick<Result, "alternative" | "seed" | "weight"> {
  readonly diagnostics: readonly Note[];
}

/** A result whose terms have intervals, or a copy of its fields. Without `replicates` there is no histogram. */
export interface BootstrapResult
  extends RunFields,
    Pick<Result, "kind" | "n" | "level" | "resamples" | "statistic" | "scheme"> {
  readonly terms: readonly ReportedTerm[];
  replicates?(term: string): Float64Array;
}

/** A comparison's verdict, and the settings that it was reached with. */
export interface Decision {
  readonly verdict: "better" | "pass" | "worse" | "inconclusive";
  /** That of each term, where there are several. */
  readonly verdicts?: readonly Decision["verdict"][];
  readonly margin?: number;
  readonly failIfWorseThan?: number | Readonly<Record<string, number>>;
  readonly lowerIsBetter?: boolean | readonly string[];
}

/** What `compare` returns. One that was stored with a decision has that decision's fields. */
export interface ComparisonResult extends BootstrapResult, Partial<Decision> {
  readonly kind: "comparison";
  readonly contrast: string;
  readonly nullValue: number;
  readonly paired: boolean;
  readonly baseline: string;
  readonly standardized?: boolean;
  readonly groups: readonly ({
    group: string;
    key?: string;
    term: string;
    estimate: number;
    n: number;
    units: number;
  } & Partial<Ends>)[];
}

/** A group's score and its rank. */
export interface ReportedRank extends ReportedTerm, Readonly<Record<"rank" | "rankLower" | "rankUpper", number>> {
  readonly group: string;
}

/** What `rank` returns. */
export interface RankingResult extends BootstrapResult {
  readonly kind: "ranking";
  readonly terms: readonly ReportedRank[];
  readonly lowerIsBetter: boolean;
  readonly items?: number;
  readonly battles?: true;
  readonly pairs?: readonly (Ends & { group: string; baseline: string; estimate: number; separated: boolean })[];
}

/** What `permutationTest` returns. */
export interface TestResult extends RunFields, Pick<Result, "n" | "resamples"> {
  readonly kind: "permutation";
  readonly terms: readonly {
    readonly term: string;
    readonly estimate: number;
    readonly pValue: number;
    readonly arrangements?: number;
  }[];
  readonly test?: "difference" | "omnibus" | "groups" | "association" | "signs";
  readonly exact?: boolean;
  readonly groups?: readonly string[];
  readonly column?: string;
  readonly centre?: number;
  readonly paired: boolean;
  readonly studentized: boolean;
}

/** Two ends. */
export type Ends = Pick<TermResult, "lower" | "upper">;

/** A model's scores on the rows that resamples left out. */
export interface Losses
  extends Readonly<Record<"rmse" | "score", Ends & { readonly mean: number }>>,
    Readonly<Record<"apparent" | "optimismCorrected" | "err632" | "err632Plus" | "err1", number>> {
  readonly loss: string;
  /** The expected loss on new rows. Results that were stored by earlier releases have none. */
  readonly interval?: Ends & { readonly estimate: number };
}

/** What `regress` returns. */
export interface RegressionResult extends BootstrapResult {
  readonly absorbed?: readonly string[];
  readonly kind: "regression";
  readonly oob?: Losses & { readonly share: number };
  readonly validation?: Readonly<Record<string, Readonly<Record<"apparent" | "optimism" | "corrected", number>>>>;
  readonly predictions?: readonly {
    readonly estimate: number;
    readonly confidence: Ends;
    readonly prediction?: Ends;
  }[];
}

/** What `compareModels` returns. */
export interface ModelsResult extends Pick<Result, "seed"> {
  readonly kind: "models";
  readonly models: readonly [RegressionResult, RegressionResult];
  readonly difference: Losses & { readonly wins: number; readonly losses: number };
}

/** A row of a coverage study. Without `intervals` there is no stack to draw. */
export interface StudyRow
  extends Readonly<Record<"term" | "population" | "scheme" | "method", string>>,
    Readonly<Record<"n" | "resamples" | "trials" | "truth" | "coverage" | "standardError" | "medianWidth", number>>,
    Readonly<Record<"truthBelow" | "truthAbove" | "refused" | "open", number>> {
  readonly intervals?: () => readonly { readonly lower: number; readonly upper: number; readonly outcome: string }[];
}

/** What `coverage` returns. */
export interface StudyResult extends RunFields, Pick<Result, "level"> {
  readonly kind: "coverage";
  readonly rows: readonly StudyRow[];
  readonly trials: number;
}

/** What `power` returns. */
export interface PlanResult
  extends RunFields,
    Pick<Result, "n" | "level" | "scheme">,
    Readonly<Record<"needed" | "target" | "lift" | "baseline", number>> {
  readonly kind: "power";
  readonly rows: readonly { readonly n: number; readonly power: number; readonly method: string }[];
  readonly term: string;
  readonly unit: string;
}

/** Anything that can be reported. It may have been stored as JSON, and parsed. */
export type Reportable =
  | BootstrapResult
  | ComparisonResult
  | RankingResult
  | TestResult
  | RegressionResult
  | ModelsResult
  | StudyResult
  | PlanResult;

/** Where a regression's `newRows` lie along one predictor. */
export interface BandOptions {
  readonly predictor: string;
  /** The predictor's value in each new row. */
  readonly at: ArrayLike<number>;
  /** The observed predictor and target, to draw as dots. */
  readonly data?: { readonly x: ArrayLike<number>; readonly y: ArrayLike<number> };
}

/** What a result does not know about itself. */
export interface DescribeOptions {
  /** A heading, in place of one made from the level and the statistic. */
  readonly title?: string;
  /** What the data is, such as "hours in aircondit.csv". It goes under the heading, and in a plot's caption. */
  readonly source?: string;
  /** A comparison's verdict. */
  readonly decision?: Decision;
  /** Shows a regression's predictions as a band, in place of a table. */
  readonly band?: BandOptions;
  /** Results of `result.interval(...)`, to show in the same table and under the same histogram. */
  readonly alongside?: readonly BootstrapResult[];
}

/** What the influence plot and the normal quantile plot show. */
export interface CheckOptions {
  /** The term to check. Default: for influence the first that is not an intercept, and for quantiles up to 12. */
  readonly term?: string;
  /** What to call a row of the data, counted from 0. Default: such as `index 11`. */
  nameRow?(row: number): string;
}
