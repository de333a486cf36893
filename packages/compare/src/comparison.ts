import type { Contrast } from "@redeal/compose";
import type { Result, TermResult } from "@redeal/core";
import type { Keyed } from "./keys.js";
import type { Overall } from "./overall.js";

/** One group against the baseline, on one term of the statistic. It is named like `B - A`, `B / A` or `B vs A`. */
export interface ComparisonTerm extends TermResult, Partial<Keyed> {
  readonly group: string;
  /** The group that it is set against. */
  readonly baseline: string;
  /** The statistic's own name for the term. */
  readonly metric: string;
  /** The columns that the metric reads. */
  readonly columns: readonly string[];
  /** Set if it is an average over the keys. Its two groups' estimates are then averages too. */
  readonly overall?: Overall;
  /** The statistic in the baseline. */
  readonly baselineEstimate: number;
  /** The statistic in the group that is set against it. */
  readonly groupEstimate: number;
  /** For the groups being equal. It is below 1 − level just when the interval excludes `nullValue`, and never 0. */
  readonly pValue: number;
}

/** One group's own value of one term of the statistic. */
export interface GroupSummary extends Partial<Keyed> {
  /** The group's name. */
  readonly group: string;
  /** The metric. */
  readonly term: string;
  /** The statistic in this group. */
  readonly estimate: number;
  /** The lower end of its own interval, which no correction widens. */
  readonly lower: number;
  /** The upper end of that interval. */
  readonly upper: number;
  /** Its rows. */
  readonly n: number;
  /** Its independent units: rows, clusters or blocks. */
  readonly units: number;
}

/** What {@link compare} returns. Its `pValue()` tests `nullValue` unless it is given another. */
export interface Comparison extends Result<ComparisonTerm> {
  readonly kind: "comparison";
  /** How each group is set against the baseline. */
  readonly contrast: Contrast;
  /** What the contrast is when the groups are equal: 1 for a ratio or an odds ratio, and otherwise 0. */
  readonly nullValue: number;
  /** Whether the groups were measured on the same items, and resampled together. */
  readonly paired: boolean;
  /** The name of the group that the others are set against. */
  readonly baseline: string;
  /** Set if the baseline was not named, and is only the first level in order. There is then no verdict. */
  readonly baselineGuessed?: true;
  /** Set if the groups were weighted to one mix of strata. */
  readonly standardized?: true;
  /** The baseline first. */
  readonly groups: readonly GroupSummary[];
}
