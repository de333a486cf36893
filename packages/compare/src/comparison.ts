import type { Contrast } from "@redeal/compose";
import type { Result, TermResult } from "@redeal/core";

/** One group against the baseline, on one term of the statistic. It is named like `B - A`, `B / A` or `B vs A`. */
export interface ComparisonTerm extends TermResult {
  readonly group: string;
  readonly baselineEstimate: number;
  readonly groupEstimate: number;
  /** For the groups being equal. It is below 1 − level just when the interval excludes `nullValue`, and never 0. */
  readonly pValue: number;
}

/** One group's own value of one term of the statistic. */
export interface GroupSummary {
  readonly group: string;
  readonly term: string;
  readonly estimate: number;
  /** Its rows. */
  readonly n: number;
  /** Its independent units: rows, clusters or blocks. */
  readonly units: number;
}

/** What {@link compare} returns. Its `pValue()` tests `nullValue` unless it is given another. */
export interface Comparison extends Result<ComparisonTerm> {
  readonly kind: "comparison";
  readonly contrast: Contrast;
  /** What the contrast is when the groups are equal: 1 for a ratio, and otherwise 0. */
  readonly nullValue: number;
  readonly paired: boolean;
  readonly baseline: string;
  /** Set if the baseline was not named, and is only the first level in order. There is then no verdict. */
  readonly baselineGuessed?: true;
  /** The baseline first. */
  readonly groups: readonly GroupSummary[];
}
