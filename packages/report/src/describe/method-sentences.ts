import type { Block } from "../document.js";
import { hasRivals, type Line, nameOf, type View } from "./terms.js";
import { capital, groupBy, listOf, stopped } from "./words.js";

const MOST_METHODS = 6;
const NUMBER = /\d+(?:\.\d+)?/g;

/** The reason of terms whose reasons differ only in their numbers, each of which becomes a range. */
function reasonOf(group: readonly Line[]): string {
  const found = group.map(({ term }) => term.reason?.match(NUMBER) ?? []);
  let at = 0;
  const reason = group[0].term.reason?.replace(NUMBER, () => {
    const values = [...new Set(found.map((numbers) => numbers[at]))].sort((a, b) => Number(a) - Number(b));
    at++;
    return values.length > 1 ? `${values[0]} to ${values[values.length - 1]}` : values[0];
  });
  return reason ? stopped(capital(reason)) : "";
}

/** Says which method made the ends and why, and what the table's marks mean. */
export function methodSentences(lines: readonly Line[], { reference, band }: View): Block[] {
  // Where the rows name their methods, only a reason is left to give.
  const told = hasRivals(lines) ? lines.filter(({ term }) => term.reason) : lines;
  const groups = groupBy(told, ({ term }) => `${term.method} ${term.reason?.replace(NUMBER, "#")}`);
  const texts = groups.slice(0, MOST_METHODS).map(([, group]) => {
    const names = listOf(group.map(({ name }) => name));
    if (hasRivals(group)) return `For ${names}: ${reasonOf(group)}`;
    return `Method${groups.length > 1 ? ` for ${names}` : ""}: ${group[0].term.method}. ${reasonOf(group)}`.trim();
  });
  if (groups.length > texts.length) texts.push("The JSON and CSV formats give the method for each other term.");
  if (!band && lines.some(({ borderline }) => borderline))
    texts.push(
      `A "?" marks an end that another seed could move past ${reference === undefined ? "that value" : nameOf(reference)}.`,
    );
  return texts.length > 0 ? [{ kind: "sentence", text: texts.join(" ") }] : [];
}
