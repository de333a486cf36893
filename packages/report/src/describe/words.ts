import type { SchemeSummary } from "@redeal/core";
import { count, exact } from "../digits.js";
import { labelsOf } from "../labels.js";
import { shorten } from "../text.js";

/** A sentence names this many things, and counts the rest. */
const MOST_NAMED = 6;
const LONGEST_NAME = 48;

/** A name short enough for a sentence. The table has all of it. */
export const brief = (name: string): string => shorten(name, LONGEST_NAME);

/** Names short enough for a sentence, and all different. */
export const briefs = (names: readonly string[]): string[] => labelsOf(names, brief);

/** "a, b and c". */
export function listOf(names: readonly string[], word = "and"): string {
  const shown = briefs(names.slice(0, names.length > MOST_NAMED + 1 ? MOST_NAMED : names.length));
  const last = shown.length < names.length ? `${count(names.length - shown.length)} more` : shown.pop();
  return shown.length > 0 ? `${shown.join(", ")} ${word} ${last}` : (last ?? "");
}

/** "1 row", "2 rows". */
export const some = (size: number, noun: string): string => `${count(size)} ${noun}${size === 1 ? "" : "s"}`;

/** "12 rows", and what they are weighted by. */
export const weighed = (things: string, weight: string | undefined): string =>
  weight === undefined ? things : `${things} weighted by ${weight}`;

/** A field's name as words: "blockLength" gives "block length". */
export const spelled = (name: string): string =>
  name.replace(/(?<=[a-z])[A-Z]/g, (capital) => ` ${capital.toLowerCase()}`);

/** Text that starts with a capital, unless its first word is a name such as "cohensD". */
export const capital = (text: string): string => text.replace(/^[a-z](?=[a-z-]*\b)/, (letter) => letter.toUpperCase());

/** Text with one full stop. */
export const stopped = (text: string): string => (/[.!?]$/.test(text) ? text : `${text}.`);

/** The numbers and words that a plugin settled on the data, such as "block length 5". */
export function detailsOf(details: object): string[] {
  return Object.entries(details).flatMap(([name, value]) => {
    if (typeof value === "number") return [`${spelled(name)} ${Number.isInteger(value) ? count(value) : exact(value)}`];
    if (typeof value === "string") return [`${spelled(name)} ${value}`];
    return value === true ? [spelled(name)] : [];
  });
}

/** Items by a key, in order of first appearance. */
export function groupBy<T>(items: readonly T[], keyOf: (item: T) => string): [string, T[]][] {
  const groups = new Map<string, T[]>();
  for (const item of items) {
    const key = keyOf(item);
    if (!groups.has(key)) groups.set(key, []);
    groups.get(key)?.push(item);
  }
  return [...groups];
}

/** What a scheme's units are. */
export function unitOf({ name, clusteredBy, blockLength }: SchemeSummary): string {
  if (clusteredBy !== undefined || name === "cluster") return "cluster";
  return blockLength === undefined ? "independent unit" : "block";
}

/** The terms whose names are not plain words. */
const GLOSSES: readonly (readonly [RegExp, string])[] = [
  [/^pearson$/, "correlation"],
  [/^(spearman|kendall)$/, "rank correlation"],
  [/^sd$/, "standard deviation"],
  [/^iqr$/, "interquartile range"],
  [/^auc$/, "AUC"],
  [/^(min|max)$/, "$1imum"],
  [/^cohensD$/, "standardized difference"],
  [/^(trimmed|winsorized|geometric|weighted)Mean$/, "$1 mean"],
  [/^coefficientOfVariation$/, "coefficient of variation"],
  [/^quantile\(([\d.e-]+)\)$/, "$1 quantile"],
  [/^survival\(([\d.e+-]+)\)$/, "share with no event by time $1"],
  [/^survivalMedian$/, "median time to the event"],
];

/** What a sentence calls a term. */
export function gloss(name: string): string {
  const found = GLOSSES.find(([pattern]) => pattern.test(name));
  return found ? name.replace(...found) : name;
}
