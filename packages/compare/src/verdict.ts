import { checkBoolean, checkOptions, findTerm, RedealError, show } from "@redeal/core";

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

/** Better or worse if the whole interval lies more than `margin` to that side of no change; otherwise inconclusive. */
export function verdict(comparison: Comparison, options: VerdictOptions = {}): Verdict {
  checkOptions("verdict", options, ["margin", "lowerIsBetter", "term"]);
  const { margin = 0, lowerIsBetter = false, term } = options;
  if (typeof comparison?.nullValue !== "number") {
    throw new RedealError("INVALID_OPTION", `verdict takes the result of compare, but was given ${show(comparison)}.`);
  }
  if (!(Number.isFinite(margin) && margin >= 0)) {
    throw new RedealError("INVALID_OPTION", `margin must be a number from 0 up, but was ${show(margin)}.`);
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
