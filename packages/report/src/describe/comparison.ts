import { count, exact, round } from "../digits.js";
import type { Column, Summary, Table } from "../document.js";
import type { ComparisonResult } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { distributions } from "./figures.js";
import { intervalOf, type Line, linesOf, numbers, pValueOf, termTable, type View } from "./terms.js";
import { extentOf, methodSentences, verdictBlock, verdictOnSeveral } from "./verdicts.js";
import { brief, groupBy } from "./words.js";

/** Each group's own estimate, with enough digits to tell the groups apart. */
function groupTable({ groups, baseline, statistic }: ComparisonResult): Table {
  const terms = new Map(groupBy(groups, ({ term }) => term));
  const estimates = groups.map(({ term, estimate }) => {
    const [base, next = base] = (terms.get(term) ?? []).map((group) => group.estimate);
    const gap = Math.min(Math.abs(next - base), Math.abs(base)) || Math.abs(next - base);
    return round({
      estimate,
      lower: estimate - gap / 2,
      upper: estimate + gap / 2,
      monteCarloError: { lower: gap / 10, upper: gap / 10 },
    }).estimate;
  });
  const columns: Column[] = [
    { title: "group", cells: groups.map(({ group }) => (group === baseline ? `${group} (baseline)` : group)) },
    ...(terms.size > 1 ? [{ title: "term", cells: groups.map(({ term }) => term) }] : []),
    ...numbers(terms.size > 1 ? "estimate" : (groups[0].term ?? statistic.name), estimates),
    { title: "rows", cells: groups.map(({ n }) => count(n)), numeric: true },
  ];
  const units = groups.some(({ n, units }) => units !== n) ? groups.map(({ units }) => count(units)) : [];
  return { kind: "table", columns: [...columns, ...numbers("units", units)] };
}

const contrastOf = ({ contrast, paired, statistic, groups }: ComparisonResult): string => {
  const name = groups.every(({ term }) => term === groups[0].term) ? groups[0].term : statistic.name;
  return `${paired ? "paired " : ""}${contrast} ${contrast === "ratio" ? "of" : "in"} ${brief(name)}`;
};

function verdictOnPair(result: ComparisonResult, line: Line): string {
  const [other, baseline] = [line.term.group ?? line.name, result.baseline].map(brief);
  // Over a negative baseline, a larger ratio means a lower value.
  const higher = (line.side === "above") !== (result.contrast === "ratio" && (line.term.baselineEstimate ?? 0) < 0);
  const finding = line.marked
    ? `${other} is ${line.borderline ? "only just " : ""}${higher ? "higher" : "lower"} than ${baseline}`
    : `The data does not show which of ${other} and ${baseline} is higher`;
  const size = `the ${contrastOf(result)} is ${line.text.estimate}`;
  return `${finding}: ${size} (${intervalOf(result)}: ${extentOf(line)}).`;
}

function decided({ verdict, margin = 0, lowerIsBetter }: ComparisonResult, view: View): string {
  const size = view.percent ? `${exact(100 * margin)}%` : exact(margin);
  return `Verdict: ${verdict} (margin ${size}, ${lowerIsBetter ? "lower" : "higher"} is better).`;
}

/** Groups against a baseline. */
export function describeComparison(result: ComparisonResult): Summary {
  const { contrast, nullValue, terms, groups, verdict, margin, lowerIsBetter } = result;
  const oneUnit = contrast !== "difference" || groups.every(({ term }) => term === groups[0].term);
  const view: View = { reference: nullValue, percent: contrast === "lift", oneUnit };
  const { lines, first } = linesOf(result, view);
  const pValues = terms.map(({ pValue }) => (pValue === undefined ? pValue : pValueOf(pValue, 1 - result.level)));
  const finding = first.length === 1 ? verdictOnPair(result, first[0]) : verdictOnSeveral(first, view, "comparisons");
  const title = `${intervalOf(result)}${lines.length > 1 ? "s" : ""} for the ${contrastOf(result)}`;
  const summary = summaryOf(result, view, title, [
    groupTable(result),
    termTable(result, lines, view, numbers("p-value", pValues)),
    ...distributions(result, view),
    verdictBlock(verdict ? `${finding} ${decided(result, view)}` : finding, lines),
    ...methodSentences(lines, view),
  ]);
  return { ...summary, records: summary.records.map((record) => ({ ...record, verdict, margin, lowerIsBetter })) };
}
