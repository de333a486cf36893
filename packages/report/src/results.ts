import type { Result, TermResult } from "@redeal/core";

/** A term, with the fields that comparisons, groups and models add. */
export interface ReportedTerm extends TermResult {
  readonly group?: string;
  readonly n?: number;
  readonly pValue?: number;
  readonly baselineEstimate?: number;
  /** How often a sparse model selects the term. Its ends are then not a confidence interval. */
  readonly selected?: number;
}

/** Core's result, or a copy of its fields. Without `replicates` there is no histogram. */
export interface BootstrapResult
  extends Pick<Result, "n" | "level" | "alternative" | "resamples" | "seed" | "statistic" | "scheme" | "diagnostics">,
    Partial<Pick<Result, "replicates">> {
  readonly terms: readonly ReportedTerm[];
}

/** What `compare` returns. */
export interface ComparisonResult extends BootstrapResult {
  readonly contrast: string;
  readonly nullValue: number;
  readonly paired: boolean;
  readonly baseline: string;
  readonly groups: readonly { group: string; term: string; estimate: number; n: number; units: number }[];
}

/** What `permutationTest` returns. */
export interface TestResult extends Pick<Result, "n" | "alternative" | "resamples" | "seed" | "diagnostics"> {
  readonly terms: readonly { readonly term: string; readonly estimate: number; readonly pValue: number }[];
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
}

/** What `regress` returns. */
export interface RegressionResult extends BootstrapResult {
  readonly failures: object;
  readonly oob?: Losses & { readonly share: number };
  readonly predictions?: readonly {
    readonly estimate: number;
    readonly confidence: Ends;
    readonly prediction?: Ends;
  }[];
}

/** What `compareModels` returns. */
export interface ModelsResult {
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
export interface StudyResult extends Pick<Result, "level" | "alternative" | "seed" | "diagnostics"> {
  readonly rows: readonly StudyRow[];
  readonly trials: number;
}

/** Anything that can be reported. Its kind is known by its fields. */
export type Reportable =
  BootstrapResult | ComparisonResult | TestResult | RegressionResult | ModelsResult | StudyResult;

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
  /** A comparison's verdict, and the settings that it was reached with. */
  readonly decision?: {
    readonly verdict: "better" | "worse" | "inconclusive";
    readonly margin?: number;
    readonly lowerIsBetter?: boolean;
  };
  /** Shows a regression's predictions as a band, in place of a table. */
  readonly band?: BandOptions;
  /** Results of `result.interval(...)`, to draw under the same histogram. */
  readonly alongside?: readonly BootstrapResult[];
}
