import { readWritten } from "./numbers.js";

/** One row. A cell is text in a CSV file, and may be any value in the other formats. */
export type Row = readonly unknown[];

/** A cell as trimmed text, the same from every format. Invisible marks that come with pasted text are left out. */
export function textOf(cell: unknown): string {
  if (typeof cell === "string") return cell.replace(/[\u200b\u200e\u200f\u202a-\u202e\u2060]/g, "").trim();
  if (cell === null || cell === undefined) return "";
  if (cell instanceof Date) return (cell.toJSON() ?? "").replace(/(T00:00:00)?\.000Z$/, "");
  if (typeof cell === "object") return Array.isArray(cell) ? "[…]" : "{…}";
  return String(cell);
}

/** Whether a cell holds anything. */
export const isFilled = (cell: unknown): boolean => textOf(cell) !== "";

/** What is left of a name without letter case, Unicode form and extra spaces. */
export const fold = (name: string): string => textOf(name).normalize("NFKC").replace(/\s+/g, " ").toLowerCase();

/** The names that `wanted` can mean: the exact ones if there are any, and otherwise those that fold alike. */
export function matches(wanted: string, names: readonly string[]): number[] {
  for (const form of [(name: string): string => name, (name: string): string => name.trim().normalize(), fold]) {
    const target = form(wanted);
    const found = names.flatMap((name, i) => (form(name) === target ? [i] : []));
    if (found.length > 0) return found;
  }
  return [];
}

const TRUTH = new Map([
  ..."true yes t y wahr ja vrai oui verdadero sí si sim".split(" ").map((word) => [word, 1] as const),
  ..."false no f n falsch nein faux non falso não".split(" ").map((word) => [word, 0] as const),
]);

/** 1 or 0 for true/false and yes/no, as spreadsheets in several languages write them. */
export const truthOf = (text: string): number | undefined => TRUTH.get(text.toLowerCase());

const NO_LABEL = /^(|""|NA|<NA>|NaT|\\N|[Nn]\/[Aa]|#N\/A|null|NULL|nan|NaN)$/;
const NO_NUMBER =
  /^(|""|[-–—?.]|--+|\.\.\.?|<?na>?|#?n[./]a\.?|\\N|-?nan|nat|null|nil|none|missing|undefined|#(div\/0|value|num|ref|null)!)$/i;

/** Whether trimmed text means "missing". Words such as `None` and `-` do among numbers, but are ordinary labels. */
export function isMissing(text: string, amongNumbers: boolean, na?: readonly string[]): boolean {
  if (na) return text === "" || text === '""' || na.includes(text);
  return (amongNumbers ? NO_NUMBER : NO_LABEL).test(text);
}

/** `letter` is y, n, t or f: a truth value, but also a common header. */
export type Kind = "missing" | "number" | "truth" | "letter" | "word";

/** What a cell looks like. */
export function kindOf(cell: unknown, na?: readonly string[]): Kind {
  const text = textOf(cell);
  if (isMissing(text, true, na)) return "missing";
  if (truthOf(text) !== undefined) return text.length === 1 ? "letter" : "truth";
  return readWritten(text) ? "number" : "word";
}

/** The most frequent value. A tie goes to the one that `prefer` ranks higher. */
export function commonest<T>(values: Iterable<T>, prefer: (value: T) => number = Number): T | undefined {
  const counts = new Map<T, number>();
  for (const value of values) counts.set(value, (counts.get(value) ?? 0) + 1);
  return [...counts].sort(([a, m], [b, n]) => n - m || prefer(b) - prefer(a))[0]?.[0];
}

/** What most of the values in a column look like. */
export function columnKind(rows: readonly Row[], column: number, na?: readonly string[]): Kind {
  const kinds: Kind[] = [];
  for (let i = 0; i < rows.length && kinds.length < 50; i++) {
    const kind = kindOf(rows[i][column], na);
    if (kind !== "missing") kinds.push(kind);
  }
  return commonest(kinds, (kind) => (kind === "word" ? 0 : 1)) ?? "missing";
}
