// The words that every kind of finding is made of, and the findings on a plain statistic.
import type { Level } from "@redeal/core/engine";
import { levelOf } from "../digits.js";
import { hasRivals, type Line, nameOf } from "./terms.js";
import { brief, briefs, gloss, groupBy, listOf } from "./words.js";

/** A finding gives the size of this many terms, and only names the rest. */
export const MOST_TOLD = 3;

/** One sentence on what an interval at this level means. */
export function meaningOf({ level, alternative }: Level): string {
  const often = `in ${levelOf(level)} of samples like this one.`;
  if (alternative === "two-sided")
    return `A ${levelOf(level)} interval is a range made to hold the true value ${often}`;
  return `A one-sided ${levelOf(level)} interval is a bound, made to lie ${alternative === "less" ? "above" : "below"} the true value ${often}`;
}

/** A finding, which is by the first method if there are several. */
export const byFirstMethod = (text: string, lines: readonly Line[]): string =>
  hasRivals(lines) ? `${text} That is by the first method in the table.` : text;

/** Where an interval runs, open ends included. A ratio's end at 0 is open too. */
export function extentOf({ lower, upper, text, reference }: Line): string {
  const bottomless = lower === -Infinity || (reference === 1 && lower === 0);
  if (bottomless) return upper === Infinity ? "any value" : `at most ${text.upper}`;
  if (upper === Infinity) return `at least ${text.lower}`;
  return lower === upper ? text.lower : `${text.lower} to ${text.upper}`;
}

/** How far a marked interval lies from zero, with no signs. */
export function sizeOf(line: Line): string {
  if (line.side === "above") return extentOf(line);
  const [lower, upper] = [line.text.upper, line.text.lower].map((end) => end.replace(/^-/, ""));
  return extentOf({ ...line, lower: -line.upper, upper: -line.lower, text: { ...line.text, lower, upper } });
}

/** What is added where another seed could undo a finding. */
export const onlyJust = ({ borderline }: Line): string => (borderline ? " (a close call)" : "");

/** The lines that exclude their reference, the surest first. */
export function surest(lines: readonly Line[]): Line[] {
  const distance = ({ estimate, reference = 0, term }: Line): number =>
    Math.abs(reference === 1 && estimate > 0 ? estimate * Math.log(estimate) : estimate - reference) /
    term.standardError;
  return lines.filter(({ marked }) => marked).sort((a, b) => distance(b) - distance(a) || 0);
}

/** What a sentence calls a term, without its group. */
const statisticIn = ({ name, term }: Line): string => gloss(name.replace(`[${term.group}]`, ""));

/** An estimate, and what the data allows. */
function estimateOf(line: Line): string {
  const { lower, upper, text } = line;
  if (lower === upper) return `${text.estimate}, and the data varies too little to say how far off that may be`;
  if (lower === -Infinity && upper === Infinity) return `${text.estimate}, but the data sets no bound on it`;
  const start = `${text.estimate}, and the data puts it`;
  if (lower === -Infinity) return `${start} at ${text.upper} or less`;
  return upper === Infinity ? `${start} at ${text.lower} or more` : `${start} between ${text.lower} and ${text.upper}`;
}

/** Which side of its reference a term lies on. A bound can show only one. */
function standingOf(line: Line, { alternative }: Level): string {
  if (line.reference === undefined || line.lower === line.upper) return "";
  const zero = nameOf(line.reference);
  if (line.marked) return ` That is ${line.side} ${zero}${onlyJust(line)}.`;
  const side = { "two-sided": "whether it is above or below", less: "that it is below", greater: "that it is above" };
  return ` The data does not show ${side[alternative]} ${zero}.`;
}

/** Which of several terms lie on each side of their references. */
function sidesOf(lines: readonly Line[], names: readonly string[]): string {
  const named = lines.flatMap(({ reference, marked, side }, i) =>
    reference === undefined ? [] : { name: names[i], marked, place: `${marked ? side : "from"} ${nameOf(reference)}` },
  );
  const sentences = groupBy(named, ({ place }) => place).map(([place, group]) => {
    const listed = listOf(group.map(({ name }) => name));
    return group[0].marked
      ? ` The interval lies ${place} for ${listed}.`
      : ` The data does not show a difference ${place} for ${listed}.`;
  });
  return sentences.join("");
}

/** The finding on one term or several. */
export function findingOnTerms(lines: readonly Line[], level: Level): string {
  const told = lines.slice(0, lines.length > MOST_TOLD + 1 ? MOST_TOLD : lines.length);
  const glosses = lines.map((line) =>
    line.term.group === undefined ? gloss(line.name) : `${statisticIn(line)} for ${line.term.group}`,
  );
  const names = new Set(glosses).size === lines.length ? glosses : lines.map(({ name }) => name);
  const sentences = briefs(names.slice(0, told.length)).map(
    (name, i) => `The estimated ${name} is ${estimateOf(told[i])}.${standingOf(told[i], level)}`,
  );
  if (told.length === lines.length) return sentences.join(" ");
  const rest = sidesOf(lines.slice(told.length), names.slice(told.length));
  return `${sentences.join(" ")} The table has ${lines.length - told.length} more.${rest}`;
}

/** The finding on one statistic in several groups. */
export function findingOnGroups(lines: readonly Line[]): string {
  const groups = briefs(lines.map(({ term, name }) => term.group ?? name));
  const order = [...lines.keys()].sort((a, b) => lines[a].estimate - lines[b].estimate);
  const [least, most] = [order[0], order[order.length - 1]];
  const [{ text }] = lines;
  const subject = `estimated ${brief(statisticIn(lines[0]))}`;
  const at = (i: number): string =>
    `${lines[i].text.estimate} for ${groups[i]} (the data allows ${extentOf(lines[i])})`;
  const range =
    lines[least].estimate === lines[most].estimate
      ? `The ${subject} is ${text.estimate} in each of the ${lines.length} groups.`
      : `Over the ${lines.length} groups, the ${subject} runs from ${at(least)} to ${at(most)}.`;
  return `${range}${sidesOf(lines, groups)} Whether groups differ takes a comparison.`;
}
