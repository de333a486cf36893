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
  /** 1 for a coefficient that is shown as a ratio. */
  readonly nullValue?: number;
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
export interface ReportedRank extends ReportedTerm {
  /** 1 is the best. */
  readonly rank: number;
  /** The best rank that it may have. */
  readonly rankLower: number;
  /** The worst rank that it may have. */
  readonly rankUpper: number;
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
export interface Losses {
  /** The root mean squared error of single resamples: its mean and its spread. */
  readonly rmse: Ends & { readonly mean: number };
  /** The same for the mean loss. */
  readonly score: Ends & { readonly mean: number };
  /** The loss of the fit to all the data, on that data. Too low. */
  readonly apparent: number;
  /** `apparent` plus Harrell's estimate of how far it is too low. */
  readonly optimismCorrected: number;
  /** 0.368 × `apparent` + 0.632 × `err1`. */
  readonly err632: number;
  /** `err632`, moved toward `err1` as far as the model overfits. The one to report. */
  readonly err632Plus: number;
  /** The leave-one-out bootstrap error. A little high. */
  readonly err1: number;
  readonly loss: string;
}

/** What `regress` returns. */
export interface RegressionResult extends BootstrapResult {
  readonly absorbed?: readonly string[];
  readonly kind: "regression";
  readonly oob?: Losses & { readonly share: number };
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
export interface StudyRow {
  /** The term's name. */
  readonly term: string;
  /** The population's name. */
  readonly population: string;
  /** The scheme's name. */
  readonly scheme: string;
  /** The interval's name. */
  readonly method: string;
  /** Rows in each sample, or clusters. */
  readonly n: number;
  /** The resamples in each trial. */
  readonly resamples: number;
  /** How many samples were drawn and tried. */
  readonly trials: number;
  /** The value that the intervals should hold. */
  readonly truth: number;
  /** The share of all trials whose interval held it. */
  readonly coverage: number;
  /** The Monte Carlo error of `coverage`. */
  readonly standardError: number;
  /** The median width of the intervals that were given. */
  readonly medianWidth: number;
  /** How many intervals lay wholly above the truth. */
  readonly truthBelow: number;
  /** How many lay wholly below it. */
  readonly truthAbove: number;
  /** How many trials ended in an error. */
  readonly refused: number;
  /** How many intervals had an infinite end. */
  readonly open: number;
  readonly intervals?: () => readonly { readonly lower: number; readonly upper: number; readonly outcome: string }[];
}

/** What `coverage` returns. */
export interface StudyResult extends RunFields, Pick<Result, "level"> {
  readonly kind: "coverage";
  readonly rows: readonly StudyRow[];
  readonly trials: number;
}

/** What `power` returns. */
export interface PlanResult extends RunFields, Pick<Result, "n" | "level" | "scheme"> {
  /** The fewest units in each arm whose power reaches `target`. */
  readonly needed: number;
  /** The power that was asked for. */
  readonly target: number;
  /** The change to detect, as a fraction of `baseline`. */
  readonly lift: number;
  /** The statistic on the data. */
  readonly baseline: number;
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
