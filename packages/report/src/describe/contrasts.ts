// The finding of a comparison.
import type { ComparisonResult } from "../results.js";
import { extentOf, MOST_TOLD, onlyJust, sizeOf, surest } from "./findings.js";
import type { Line } from "./terms.js";
import { brief, briefs, gloss, listOf } from "./words.js";

/** What a line compares: "the mean", and "for B than for A". `short` names the groups and keys. */
function partsOf(result: ComparisonResult, { term, name }: Line, short: (name: string) => string): [string, string] {
  const metric = brief(gloss(term.metric ?? result.groups[0].term ?? result.statistic.name));
  const [other, baseline] = [term.group ?? name, term.baseline ?? result.baseline].map(short);
  const within = term.key === undefined ? "" : ` in ${short(term.key)}`;
  const overall = term.overall ? " overall" : within;
  return [`${metric}${overall}`, `for ${other} than for ${baseline}`];
}

function sentenceOn(result: ComparisonResult, line: Line, short: (name: string) => string): string {
  const { contrast, alternative } = result;
  const [subject, pair] = partsOf(result, line, short);
  // Over a negative baseline, a larger ratio means a lower value.
  const turned = contrast === "ratio" && (line.term.baselineEstimate ?? 0) < 0;
  const way = (above: boolean): string => (above !== turned ? "higher" : "lower");
  const allowed = `the ${contrast.replace("-", " ")} is ${line.text.estimate}, and may be ${extentOf(line)}`;
  if (!line.marked) {
    const claim =
      alternative === "two-sided"
        ? `whether the ${subject} is higher or lower`
        : `that the ${subject} is ${way(alternative === "greater")}`;
    return `The data does not show ${claim} ${pair}: ${line.lower === line.upper ? "it varies too little" : allowed}.`;
  }
  const sizes: Record<string, string> = {
    ratio: turned || (line.lower < 0 && line.lower > -Infinity) ? `: ${allowed}` : `: ${extentOf(line)} times as high`,
    "odds-ratio": `: ${extentOf(line)} times the odds`,
  };
  return `The ${subject} is ${way(line.side === "above")} ${pair}${sizes[contrast] ?? `, by ${sizeOf(line)}`}${onlyJust(line)}.`;
}

/** Which groups the data shows to differ, and by how much. Any overall term comes first. */
export function findingOnContrasts(result: ComparisonResult, lines: readonly Line[]): string {
  const names = [
    ...new Set(
      lines.flatMap(({ term, name }) => [term.group ?? name, term.baseline ?? result.baseline, term.key ?? []].flat()),
    ),
  ];
  const labels = new Map(briefs(names).map((label, i) => [names[i], label]));
  const short = (name: string): string => labels.get(name) ?? name;
  const overall = lines.filter(({ term }) => term.overall);
  const ranked = lines.length <= 2 ? lines : [...overall, ...surest(lines.filter(({ term }) => !term.overall))];
  const told = ranked.slice(0, MOST_TOLD);
  const rest = lines.filter((line) => !told.includes(line));
  const [clear, unclear] = [true, false].map((wanted) => rest.filter(({ marked }) => marked === wanted));
  // With one pair and one metric, a key says all that a name does.
  const byKey = new Set(lines.map(({ term }) => term.key)).size === lines.length;
  const listed = (some: Line[], word: string): string =>
    listOf(
      some.map(({ name, term }) => (byKey ? (term.key ?? name) : name)),
      word,
    );
  const difference = { "two-sided": "a difference", less: "a fall", greater: "a rise" }[result.alternative];
  return [
    ...told.map((line) => sentenceOn(result, line, short)),
    ...(clear.length > 0 ? [`The data also shows ${difference} in ${listed(clear, "and")}.`] : []),
    ...(unclear.length > 0 ? [`The data does not show ${difference} in ${listed(unclear, "or")}.`] : []),
  ].join(" ");
}
