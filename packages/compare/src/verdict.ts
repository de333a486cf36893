import { checkBoolean, checkOptions, list, parseResult, RedealError, type Stored } from "@redeal/core";
import { findTerm, invalidOption } from "@redeal/core/engine";
import type { Comparison, ComparisonTerm } from "./comparison.js";

/** What a comparison shows about a group, set against the baseline. */
export type Verdict = "better" | "worse" | "inconclusive";

/** The options of {@link verdict}. */
export interface VerdictOptions {
  /** The smallest change that matters, in the contrast's units: 0.02 is 2% for a lift or a ratio. Default: 0. */
  readonly margin?: number;
  /** Set for losses, errors and latencies. */
  readonly lowerIsBetter?: boolean;
  /** Default: all of them. One that is worse then makes the verdict worse, and better takes every one. */
  readonly term?: string | number;
}

/**
 * Better or worse if the whole interval lies more than `margin` to that side of no change; otherwise inconclusive. The
 * comparison may have been stored as JSON. Throws `BASELINE_REQUIRED` for one by `group` whose baseline was not named.
 */
export function verdict(given: Stored<Comparison>, options: VerdictOptions = {}): Verdict {
  checkOptions("verdict", options, ["margin", "lowerIsBetter", "term"]);
  const { margin = 0, lowerIsBetter = false, term } = options;
  const comparison = parseResult<Comparison>(given);
  if (comparison.kind !== "comparison") {
    throw new RedealError(
      "INVALID_OPTION",
      `verdict takes the result of compare, but was given that of a ${comparison.kind}.`,
    );
  }
  if (comparison.baselineGuessed) {
    const levels = [...new Set(comparison.groups.map(({ group }) => group))];
    throw new RedealError("BASELINE_REQUIRED", [
      `A verdict depends on which group is the baseline, and their order does not tell: ${list(levels)}. Name it with `,
      { option: "baseline" },
      ".",
    ]);
  }
  if (!(Number.isFinite(margin) && margin >= 0)) {
    throw invalidOption({ option: "margin" }, "be a number from 0 up", margin);
  }
  checkBoolean("lowerIsBetter", lowerIsBetter);
  const { terms, nullValue, contrast } = comparison;
  const judge = ({ lower, upper, baselineEstimate }: ComparisonTerm): Verdict => {
    if (lower <= nullValue + margin && upper >= nullValue - margin) return "inconclusive";
    // Over a negative baseline, a larger ratio means a lower value.
    const higher = lower > nullValue !== (contrast === "ratio" && baselineEstimate < 0);
    return higher === lowerIsBetter ? "worse" : "better";
  };
  const names = terms.map((each) => each.term);
  const verdicts = (term === undefined ? terms : [terms[findTerm(names, term)]]).map(judge);
  if (verdicts.includes("worse")) return "worse";
  return verdicts.includes("inconclusive") ? "inconclusive" : "better";
}
