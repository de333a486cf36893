import type { Diagnostic, Result, TermResult } from "@redeal/core";

/** A term, with the fields that comparisons and models add. It has a level of its own if that is not the result's. */
export interface ReportedTerm extends TermResult, Partial<Pick<Result, "level" | "alternative">> {
  /** The p-value against its null value, where there is one. */
  readonly pValue?: number;
  /** In a comparison, the statistic in the baseline. */
  readonly baselineEstimate?: number;
  /** In a comparison, the statistic in the other group. */
  readonly groupEstimate?: number;
  /** In a comparison, the name of the group that it is set against. */
  readonly baseline?: string;
  /** In a comparison, the term of the statistic that is compared. */
  readonly metric?: string;
  /** In a comparison made for each value of a column, that value. */
  readonly key?: string;
  /** Set if it is an average over the keys: which kind. */
  readonly overall?: string;
  /** How often a sparse model selects the term. Its ends are then not a confidence interval. */
  readonly selected?: number;
  /** Set for a marginal effect: its column. */
  readonly marginal?: string;
}

/** A diagnostic. Where several methods are shown, `methods` are those that it is about, if not all. */
export interface Note extends Diagnostic {
  /** The methods that it is about. Absent if it is about all. */
  readonly methods?: readonly string[];
}

/** The fields that every kind of run reports. */
export interface RunFields extends Pick<Result, "alternative" | "seed" | "weight"> {
  /** Doubts about the result. */
  readonly diagnostics: readonly Note[];
}

/** A result whose terms have intervals, or a copy of its fields. Without `replicates` there is no histogram. */
export interface BootstrapResult
  extends RunFields,
    Pick<Result, "kind" | "n" | "level" | "resamples" | "statistic" | "scheme"> {
  /** Each term, with its interval. */
  readonly terms: readonly ReportedTerm[];
  /** A term's replicates, for the histogram. */
  replicates?(term: string): Float64Array;
}

/** A comparison's verdict, and the settings that it was reached with. */
export interface Decision {
  /** The verdict on the comparison as a whole. */
  readonly verdict: "better" | "pass" | "worse" | "inconclusive";
  /** That of each term, where there are several. */
  readonly verdicts?: readonly Decision["verdict"][];
  /** The margin that it was judged with. */
  readonly margin?: number;
  /** The worsening that was tolerated, for all metrics or for each. */
  readonly failIfWorseThan?: number | Readonly<Record<string, number>>;
  /** Whether a fall is an improvement, or the metrics for which it is. */
  readonly lowerIsBetter?: boolean | readonly string[];
}

/** What `compare` returns. One that was stored with a decision has that decision's fields. */
export interface ComparisonResult extends BootstrapResult, Partial<Decision> {
  readonly kind: "comparison";
  /** How each group is set against the baseline, such as `"difference"`. */
  readonly contrast: string;
  /** What the contrast is when the groups are equal. */
  readonly nullValue: number;
  /** Whether the groups were measured on the same items. */
  readonly paired: boolean;
  /** The name of the group that the others are set against. */
  readonly baseline: string;
  /** Whether the groups were weighted to one mix of strata. */
  readonly standardized?: boolean;
  /** Each group's own value of each term, the baseline first. */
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
  /** The groups, best first. */
  readonly terms: readonly ReportedRank[];
  /** Whether the lowest score ranks first. */
  readonly lowerIsBetter: boolean;
  /** How many items each group was scored on, if they shared them. */
  readonly items?: number;
  /** Set if the scores are ratings from battles. */
  readonly battles?: true;
  /** The difference of every pair, if that was asked for. */
  readonly pairs?: readonly (Ends & { group: string; baseline: string; estimate: number; separated: boolean })[];
}

/** What `permutationTest` returns. */
export interface TestResult extends RunFields, Pick<Result, "n" | "resamples"> {
  /** Which call made it. */
  readonly kind: "permutation";
  /** Each thing that was tested, with its p-value. */
  readonly terms: readonly {
    readonly term: string;
    readonly estimate: number;
    readonly pValue: number;
    readonly arrangements?: number;
  }[];
  /** What was permuted, and so what was tested. */
  readonly test?: "difference" | "omnibus" | "groups" | "association" | "signs";
  /** Whether every arrangement was listed. */
  readonly exact?: boolean;
  /** In a test of groups, their names in order. */
  readonly groups?: readonly string[];
  /** The column that was shuffled or flipped. */
  readonly column?: string;
  /** The value that signs were flipped about. */
  readonly centre?: number;
  /** Whether values were exchanged only within pairs. */
  readonly paired: boolean;
  /** Whether differences were divided by their standard errors. */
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
  /** `err632`, moved toward `err1` as far as the model overfits. */
  readonly err632Plus: number;
  /** The leave-one-out bootstrap error. A little high. */
  readonly err1: number;
  /** The name of the loss. */
  readonly loss: string;
  /** The expected loss on new rows. Results that were stored by earlier releases have none. */
  readonly interval?: Ends & { readonly estimate: number };
}

/** What `regress` returns. */
export interface RegressionResult extends BootstrapResult {
  /** The columns whose fixed effects were absorbed. */
  readonly absorbed?: readonly string[];
  readonly kind: "regression";
  /** The error on rows that resamples left out. */
  readonly oob?: Losses & { readonly share: number };
  /** For each score that was validated: its apparent value, its optimism, and the one corrected for the other. */
  readonly validation?: Readonly<Record<string, Readonly<Record<"apparent" | "optimism" | "corrected", number>>>>;
  /** One for each new row, with its bands. */
  readonly predictions?: readonly {
    readonly estimate: number;
    readonly confidence: Ends;
    readonly prediction?: Ends;
  }[];
}

/** What `compareModels` returns. */
export interface ModelsResult extends Pick<Result, "seed"> {
  /** Which call made it. */
  readonly kind: "models";
  /** Each model's own result, in the order given. */
  readonly models: readonly [RegressionResult, RegressionResult];
  /** How their out-of-bag errors differ. */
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
  /** Each trial's interval, and where the truth lay. */
  readonly intervals?: () => readonly { readonly lower: number; readonly upper: number; readonly outcome: string }[];
}

/** What `coverage` returns. */
export interface StudyResult extends RunFields, Pick<Result, "level"> {
  /** Which call made it. */
  readonly kind: "coverage";
  /** One for each combination that was studied. */
  readonly rows: readonly StudyRow[];
  /** The trials that were asked for in each. */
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
  /** Which call made it. */
  readonly kind: "power";
  /** The power at each size, the smallest first. */
  readonly rows: readonly { readonly n: number; readonly power: number; readonly method: string }[];
  /** The name of the statistic's term. */
  readonly term: string;
  /** What sizes count: rows or clusters. */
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
  /** The predictor's name. */
  readonly predictor: string;
  /** The predictor's value in each new row. */
  readonly at: ArrayLike<number>;
  /** The observed predictor and target, to draw as dots. */
  readonly data?: {
    /** The predictor in each observed row. */
    readonly x: ArrayLike<number>;
    /** The target in each observed row. */
    readonly y: ArrayLike<number>;
  };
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
