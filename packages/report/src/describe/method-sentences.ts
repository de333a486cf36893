import type { Block } from "../document.js";
import type { BootstrapResult } from "../results.js";
import { hasRivals, intervalOf, type Line, nameOf, type View } from "./terms.js";
import { brief, capital, groupBy, listOf, stopped } from "./words.js";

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
    texts.push(`A "?" marks an end that another seed could move past ${nameOf(reference)}.`);
  return texts.length > 0 ? [{ kind: "sentence", text: texts.join(" ") }] : [];
}

/** A verdict, which is on the first method if there are several. */
export function verdictBlock(text: string, lines: readonly Line[]): Block {
  return { kind: "verdict", text: hasRivals(lines) ? `${text} That is by the first method in the table.` : text };
}

/** Where an interval runs, open ends included. */
export function extentOf({ lower, upper, text }: Line): string {
  if (lower === -Infinity && upper === Infinity) return "open at both ends";
  if (lower === -Infinity) return `${text.upper} or less`;
  return upper === Infinity ? `${text.lower} or more` : `${text.lower} to ${text.upper}`;
}

/** One sentence on one term. */
export function verdictOnOne(result: BootstrapResult, line: Line, view: View): string {
  const start = `The estimated ${brief(line.name)} is ${line.text.estimate}`;
  if (line.lower === line.upper) return `${start}, and the data varies too little to say how far off that may be.`;
  const place = `${line.borderline ? "only just " : ""}${line.marked ? `lies ${line.side}` : "includes"}`;
  return `${start}; its ${intervalOf(result, view)} (${extentOf(line)}) ${place} ${nameOf(view.reference)}.`;
}

/** One sentence on several terms: which exclude the reference, and on which side. */
export function verdictOnSeveral(lines: readonly Line[], view: View, noun = "terms"): string {
  const zero = nameOf(view.reference);
  const clear = lines.filter(({ marked }) => marked);
  if (clear.length === 0) return `The interval includes ${zero} for each of the ${lines.length} ${noun}.`;
  const sides = groupBy(clear, ({ side }) => side).sort(([a], [b]) => (a < b ? -1 : 1));
  if (clear.length === lines.length && sides.length === 1) {
    return `The interval lies ${sides[0][0]} ${zero} for each of the ${lines.length} ${noun}.`;
  }
  const named = sides.map(([side, group]) => `${side} ${zero} for ${listOf(group.map(({ name }) => name))}`);
  const others = lines.length - clear.length;
  const rest = others > 0 ? `; it includes ${zero} for the other ${others === 1 ? "one" : `${others} ${noun}`}` : "";
  return `The interval lies ${named.join(", and ")}${rest}.`;
}

/** One sentence on one statistic in several groups. */
export function verdictOnGroups(lines: readonly Line[], view: View): string {
  const sorted = lines.toSorted((a, b) => a.estimate - b.estimate);
  const [least, most] = [sorted[0], sorted[sorted.length - 1]].map(
    ({ text, term, name }) => `${text.estimate} (${brief(term.group ?? name)})`,
  );
  const clear = lines.filter(({ marked }) => marked).length;
  return `The estimates run from ${least} to ${most}; ${clear} of the ${lines.length} intervals exclude${clear === 1 ? "s" : ""} ${nameOf(view.reference)}.`;
}
