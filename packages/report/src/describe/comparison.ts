import { count, exact, round } from "../digits.js";
import type { Block, Column, Summary, Table } from "../document.js";
import type { ComparisonResult } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { findingOnContrasts } from "./contrasts.js";
import { distributions } from "./figures.js";
import { extentOf } from "./findings.js";
import { methodSentences } from "./method-sentences.js";
import { flat, intervalOf, type Line, linesOf, numbers, pValueOf, termTable, type View } from "./terms.js";
import { brief, groupBy, listOf, unitOf } from "./words.js";

/** Each group's own estimate and interval, with enough digits to tell the groups apart. */
function groupTable({ groups: all, baseline, statistic, scheme }: ComparisonResult): Table {
  const groups = groupBy(all, ({ key = "" }) => key).flatMap(([, own]) => own);
  const terms = new Set(groups.map(({ term }) => term));
  const rivals = new Map(groupBy(groups, ({ key, term }) => `${key}\0${term}`));
  const texts = groups.map(({ key, term, estimate, lower = estimate, upper = estimate }) => {
    const [base, next = base] = (rivals.get(`${key}\0${term}`) ?? []).map((group) => group.estimate);
    const gap = Math.min(Math.abs(next - base), Math.abs(base)) || Math.abs(next - base);
    const monteCarloError = { lower: gap / 10, upper: gap / 10 };
    const near = round({ estimate, lower: estimate - gap / 2, upper: estimate + gap / 2, monteCarloError });
    const own = round({ estimate, lower, upper, monteCarloError: { lower: 0, upper: 0 } });
    return {
      ...own,
      estimate: lower === upper || (gap > (upper - lower) / 50 && gap < upper - lower) ? near.estimate : own.estimate,
    };
  });
  // Results of format version 1 have no ends for their groups.
  const ends = (end: "lower" | "upper"): Column[] =>
    end in groups[0]
      ? numbers(
          end,
          texts.map((text) => text[end]),
          true,
        )
      : [];
  const columns: Column[] = [
    ...(groups[0].key === undefined ? [] : [{ title: "key", cells: groups.map(({ key = "" }) => key) }]),
    {
      title: "group",
      naming: true,
      cells: groups.map(({ group }) => (group === baseline ? `${group} (baseline)` : group)),
    },
    ...(terms.size > 1 ? [{ title: "term", naming: true, cells: groups.map(({ term }) => term) }] : []),
    ...numbers(
      terms.size > 1 ? "estimate" : (groups[0].term ?? statistic.name),
      texts.map(({ estimate }) => estimate),
    ),
    ...ends("lower"),
    ...ends("upper"),
    { title: "rows", cells: groups.map(({ n }) => count(n)), numeric: true },
  ];
  const units = groups.some(({ n, units }) => units !== n) ? groups.map(({ units }) => count(units)) : [];
  return { kind: "table", columns: [...columns, ...numbers(`${unitOf(scheme)}s`, units)] };
}

const contrastOf = ({ contrast, paired, statistic, groups }: ComparisonResult): string => {
  const name = groups.every(({ term }) => term === groups[0].term) ? groups[0].term : statistic.name;
  return `${paired ? "paired " : ""}${contrast.replace("-", " ")} ${contrast.endsWith("ratio") ? "of" : "in"} ${brief(name)}`;
};

function decided(
  { verdict, margin = 0, failIfWorseThan, lowerIsBetter = false }: ComparisonResult,
  view: View,
): string {
  const sized = (size: number): string => (view.percent ? `${exact(100 * size)}%` : exact(size));
  const budget =
    typeof failIfWorseThan === "object"
      ? listOf(Object.entries(failIfWorseThan).map(([name, size]) => `${sized(size)} in ${name}`))
      : undefined;
  const rule =
    failIfWorseThan === undefined
      ? `margin ${sized(margin)}`
      : `a loss of up to ${budget ?? sized(failIfWorseThan as number)} is allowed`;
  const direction =
    typeof lowerIsBetter === "boolean"
      ? `${lowerIsBetter ? "lower" : "higher"} is better`
      : `lower is better for ${listOf(lowerIsBetter)}, and otherwise higher`;
  return `Verdict: ${verdict} (${rule}, ${direction}).`;
}

/** What sets a comparison apart from one of two plain groups. */
function remarksOn({ terms, standardized }: ComparisonResult, lines: readonly Line[]): Block[] {
  const overall = lines.filter(({ term }) => term.overall);
  const texts = [
    ...overall.map(
      (line) =>
        `${brief(line.name)} is ${line.text.estimate} (${extentOf(line)}): the ${line.term.overall?.replace("-", " ")} over the keys, in which each counts once.`,
    ),
    ...(terms.some(({ key }) => key !== undefined) && terms.length > overall.length + 1
      ? ["The keys' intervals hold all at once."]
      : []),
    ...(standardized ? ["The groups differ in their mix of strata, so each is weighted to the mix of them all."] : []),
  ];
  return texts.length > 0 ? [{ kind: "sentence", text: texts.join(" ") }] : [];
}

/** Groups against a baseline. */
export function describeComparison(result: ComparisonResult): Summary {
  const { contrast, nullValue, terms, groups, verdict, verdicts, margin, failIfWorseThan, lowerIsBetter } = result;
  const oneUnit = contrast !== "difference" || groups.every(({ term }) => term === groups[0].term);
  const view: View = { reference: nullValue, percent: contrast === "lift", oneUnit };
  const { lines, first } = linesOf(result, view);
  const pValues = terms.map(({ pValue }) => (pValue === undefined ? pValue : pValueOf(pValue, 1 - result.level)));
  const finding = findingOnContrasts(result, first);
  const title = `${intervalOf(result)}${lines.length > 1 ? "s" : ""} for the ${contrastOf(result)}`;
  const summary = summaryOf(
    result,
    view,
    title,
    [finding, ...(verdict ? [decided(result, view)] : [])],
    [
      groupTable(result),
      termTable(result, lines, view, [
        ...numbers("p-value", pValues),
        ...(verdicts ? [{ title: "verdict", cells: verdicts }] : []),
      ]),
      ...distributions(result, view),
      ...remarksOn(result, first),
      ...methodSentences(lines, view),
    ],
  );
  const decision = flat({ verdict, margin, failIfWorseThan, lowerIsBetter });
  return {
    ...summary,
    records: summary.records.map((record, t) => ({ ...record, ...decision, termVerdict: verdicts?.[t] })),
  };
}
