import type { TermResult } from "@redeal/core";
import type { ResultOf } from "./combined.js";
import type { Contrast } from "./contrasts.js";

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
export interface Comparison extends ResultOf<ComparisonTerm> {
  readonly contrast: Contrast;
  /** What the contrast is when the groups are equal: 1 for a ratio, and otherwise 0. */
  readonly nullValue: number;
  readonly paired: boolean;
  readonly baseline: string;
  /** The baseline first. */
  readonly groups: readonly GroupSummary[];
}
