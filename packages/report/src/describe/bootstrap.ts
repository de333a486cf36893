import { count } from "../digits.js";
import type { Block, Summary } from "../document.js";
import type { BootstrapResult } from "../results.js";
import { distributions } from "./figures.js";
import { byFirstMethod, findingOnGroups, findingOnTerms, meaningOf } from "./findings.js";
import { methodSentences } from "./method-sentences.js";
import { forestOf, intervalOf, linesOf, numbers, recordsOf, termTable, type View } from "./terms.js";
import { capital, detailsOf, some, unitOf, weighed } from "./words.js";

/** What was resampled, how, and how often. */
function runOf({ n, weight, resamples, statistic, scheme }: BootstrapResult): string {
  const { name, units, clusteredBy, ...settled } = scheme;
  const { name: _, ...details } = statistic;
  // A stream's units are its buckets, which are among the details.
  const counted =
    (units === n && clusteredBy === undefined) || "buckets" in settled ? [] : [some(units, unitOf(scheme))];
  const named = counted.map((text) => (clusteredBy === undefined ? text : `${text} by ${clusteredBy}`));
  const how = [...named, ...detailsOf(settled)].join(", ");
  const design = name === "iid" ? [] : [`${name} resampling${how && ` (${how})`}`];
  return [weighed(some(n, "row"), weight), ...detailsOf(details), ...design, some(resamples, "resample")].join(", ");
}

/** A summary of a run, given its own findings and blocks. The diagnostics follow them. */
export function summaryOf(
  result: BootstrapResult,
  view: View,
  title: string,
  [finding, ...others]: readonly string[],
  blocks: readonly Block[],
): Summary {
  const { lines, first } = linesOf(result, view);
  const forests = lines.length > 0 ? [forestOf(result, lines, view)] : [];
  const figures = blocks.flatMap((block) => (block.kind === "figure" ? block.figure : []));
  return {
    plots: first.length > 1 ? [...forests, ...figures] : [...figures, ...forests],
    title: capital(title),
    subtitle: runOf(result),
    findings: [byFirstMethod(finding, lines), ...others],
    meaning: meaningOf(result),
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
  // Zero means nothing to a waiting time. A term that has a value of no effect says so.
  const shared = terms.every(({ nullValue }) => nullValue === terms[0].nullValue);
  const view: View = { reference: shared ? terms[0].nullValue : undefined, ownReferences: true, oneUnit: byGroup };
  const { lines, first } = linesOf(result, view);
  const rows = numbers(
    "rows",
    terms.map(({ n }) => (n === undefined ? n : count(n))),
  );
  const finding = byGroup && first.length > 1 ? findingOnGroups(first) : findingOnTerms(first, result);
  const title = `${intervalOf(result)}${lines.length > 1 ? "s" : ""}: ${first.length > 1 ? statistic.name : first[0].name}`;
  return summaryOf(
    result,
    view,
    byGroup ? `${title}, by group` : title,
    [finding],
    [termTable(result, lines, view, rows), ...distributions(result, view), ...methodSentences(lines, view)],
  );
}
