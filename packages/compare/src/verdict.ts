import { checkBoolean, checkOptions, list, parseResult, RedealError, type Stored, show, suggest } from "@redeal/core";
import { findTerm, invalidOption } from "@redeal/core/engine";
import type { Comparison, ComparisonTerm } from "./comparison.js";

/** What a comparison shows about a group, set against the baseline. With a budget, it is `pass`, `worse` or `inconclusive`. */
export type Verdict = "better" | "pass" | "worse" | "inconclusive";

/** The options of {@link verdict}. */
export interface VerdictOptions {
  /** The smallest change that matters, in the contrast's units: 0.02 is 2% for a lift or a ratio. Default: 0. */
  readonly margin?: number;
  /**
   * In place of `margin`: the largest loss that is acceptable, in the same units. Give one for all the metrics, or one for each by
   * its name or its column's.
   */
  readonly failIfWorseThan?: number | Readonly<Record<string, number>>;
  /** Set for losses, errors and latencies; or list the metrics, or their columns, that are such. */
  readonly lowerIsBetter?: boolean | readonly string[];
  /** Default: all of them. One that is worse then makes the verdict worse, and to be better or to pass takes every one. */
  readonly term?: string | number;
}

/** What a term may be called. Those that were stored by format version 1 have only their own names. */
const namesOf = ({ term, metric = term, columns = [] }: ComparisonTerm): string[] => [metric, ...columns];

function checkNames(option: string, names: readonly string[], terms: readonly ComparisonTerm[]): void {
  const known = [...new Set(terms.flatMap(namesOf))];
  const unknown = names.find((name) => !known.includes(name));
  if (unknown === undefined) return;
  const problem = ` names ${show(unknown)}, which is no metric or column of this comparison. ${suggest(String(unknown), known)}`;
  throw new RedealError("INVALID_OPTION", [{ option }, problem]);
}

function sizeOf(option: string, size: unknown): number {
  if (typeof size === "number" && size >= 0 && size < Infinity) return size;
  throw invalidOption({ option }, "be a number from 0 up", size);
}

/** The budget of each term. */
function budgetsOf(given: NonNullable<VerdictOptions["failIfWorseThan"]>, terms: readonly ComparisonTerm[]): number[] {
  const option = "failIfWorseThan";
  if (typeof given !== "object") return terms.map(() => sizeOf(option, given));
  checkNames(option, Object.keys(given), terms);
  return terms.map((term) => {
    const name = namesOf(term).find((each) => Object.hasOwn(given, each));
    if (name !== undefined) return sizeOf(option, given[name]);
    throw new RedealError("INVALID_OPTION", [
      { option },
      ` has no budget for ${show(namesOf(term)[0])}. Give each metric one.`,
    ]);
  });
}

/**
 * Better or worse if the whole interval lies more than `margin` to that side of no change; otherwise inconclusive. With
 * `failIfWorseThan`: a pass if the interval rules out a loss that large, and worse if it lies wholly past it. The
 * comparison may have been stored as JSON. Throws `BASELINE_REQUIRED` for one by `group` whose baseline was not named.
 */
export function verdict(given: Stored<Comparison>, options: VerdictOptions = {}): Verdict {
  checkOptions("verdict", options, ["margin", "failIfWorseThan", "lowerIsBetter", "term"]);
  const { margin, failIfWorseThan, lowerIsBetter = false, term } = options;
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
  if (margin !== undefined && failIfWorseThan !== undefined) {
    throw new RedealError("INVALID_OPTION", [
      { option: "margin" },
      " asks for a gain, and ",
      { option: "failIfWorseThan" },
      " allows a loss. Give one.",
    ]);
  }
  const { terms, nullValue, contrast } = comparison;
  const least = sizeOf("margin", margin ?? 0);
  const budgets = failIfWorseThan === undefined ? undefined : budgetsOf(failIfWorseThan, terms);
  const listed: readonly string[] | undefined = Array.isArray(lowerIsBetter) ? lowerIsBetter : undefined;
  if (listed) checkNames("lowerIsBetter", listed, terms);
  else checkBoolean("lowerIsBetter", lowerIsBetter as boolean);
  const judge = (t: number): Verdict => {
    const { lower, upper, baselineEstimate } = terms[t];
    const falls = listed ? namesOf(terms[t]).some((name) => listed.includes(name)) : lowerIsBetter;
    // Over a negative baseline, a larger ratio means a lower value.
    const gains =
      falls === (contrast === "ratio" && baselineEstimate < 0)
        ? [lower - nullValue, upper - nullValue]
        : [nullValue - upper, nullValue - lower];
    const [above, below] = budgets ? [-budgets[t], -budgets[t]] : [least, -least];
    if (gains[0] > above) return budgets ? "pass" : "better";
    return gains[1] < below ? "worse" : "inconclusive";
  };
  const names = terms.map((each) => each.term);
  const verdicts = (term === undefined ? [...terms.keys()] : [findTerm(names, term)]).map(judge);
  return verdicts.find((each) => each === "worse") ?? verdicts.find((each) => each === "inconclusive") ?? verdicts[0];
}
