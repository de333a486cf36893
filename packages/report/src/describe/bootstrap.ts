import { count } from "../digits.js";
import type { Block, Summary } from "../document.js";
import type { BootstrapResult } from "../results.js";
import { distributions } from "./figures.js";
import { forestOf, intervalOf, linesOf, numbers, recordsOf, termTable, type View } from "./terms.js";
import { methodSentences, verdictBlock, verdictOnGroups, verdictOnOne, verdictOnSeveral } from "./verdicts.js";
import { capital, detailsOf, some, weighed } from "./words.js";

/** What was resampled, how, and how often. */
function runOf({ n, weight, resamples, statistic, scheme }: BootstrapResult): string {
  const { name, units, ...settled } = scheme;
  const { name: _, ...details } = statistic;
  const how = [...(units === n ? [] : [some(units, "unit")]), ...detailsOf(settled)].join(", ");
  const design = name === "iid" ? [] : [`${name} resampling${how && ` (${how})`}`];
  return [weighed(some(n, "row"), weight), ...detailsOf(details), ...design, some(resamples, "resample")].join(", ");
}

/** A summary of a run, given its own blocks. The diagnostics follow them. */
export function summaryOf(result: BootstrapResult, view: View, title: string, blocks: readonly Block[]): Summary {
  const { lines, first } = linesOf(result, view);
  const forests = lines.length > 0 ? [forestOf(result, lines, view)] : [];
  const figures = blocks.flatMap((block) => (block.kind === "figure" ? block.figure : []));
  return {
    plots: first.length > 1 ? [...forests, ...figures] : [...figures, ...forests],
    title: capital(title),
    subtitle: runOf(result),
    seed: String(result.seed),
    blocks: [...blocks, { kind: "notes", notes: result.diagnostics }],
    records: recordsOf(result),
  };
}

/** A statistic's intervals: for the whole data, or for each group. */
export function describeBootstrap(result: BootstrapResult): Summary {
  const { terms, statistic } = result;
  const groups = new Set(terms.map(({ group }) => group));
  const byGroup = !groups.has(undefined) && groups.size === new Set(terms.map(({ term }) => term)).size;
  const view: View = { reference: 0, oneUnit: byGroup };
  const { lines, first } = linesOf(result, view);
  const rows = numbers(
    "rows",
    terms.map(({ n }) => (n === undefined ? n : count(n))),
  );
  const several = byGroup ? verdictOnGroups : verdictOnSeveral;
  const verdict = first.length === 1 ? verdictOnOne(result, first[0], view) : several(first, view);
  const title = `${intervalOf(result)}${lines.length > 1 ? "s" : ""}: ${first.length > 1 ? statistic.name : first[0].name}`;
  return summaryOf(result, view, byGroup ? `${title}, by group` : title, [
    termTable(result, lines, view, rows),
    ...distributions(result, view),
    verdictBlock(verdict, lines),
    ...methodSentences(lines, view),
  ]);
}
