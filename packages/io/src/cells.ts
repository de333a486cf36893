import { readPlain, readWritten } from "./numbers.js";

/** One row. A cell is text in a CSV file, and may be any value in the other formats. */
export type Row = readonly unknown[];

/** A length of time, which each format stores in a unit of its own. */
export class Duration {
  constructor(readonly seconds: number) {}
}

const INVISIBLE = /[\u200b\u200e\u200f\u202a-\u202e\u2060]/;

/** A cell as trimmed text, the same from every format. Invisible marks that come with pasted text are left out. */
export function textOf(cell: unknown): string {
  if (typeof cell === "string") return (INVISIBLE.test(cell) ? cell.split(INVISIBLE).join("") : cell).trim();
  if (cell === null || cell === undefined) return "";
  if (cell instanceof Duration) return String(cell.seconds);
  if (typeof cell === "object") return Array.isArray(cell) ? "[…]" : "{…}";
  return String(cell);
}

/** Whether a cell holds anything. */
export const isFilled = (cell: unknown): boolean => textOf(cell) !== "";

/** What is left of a name without letter case, Unicode form and extra spaces. */
export const fold = (name: string): string => textOf(name).normalize("NFKC").replace(/\s+/g, " ").toLowerCase();

/** Returns a search for the positions of a name: of its exact matches if there are any, else of those that fold alike. */
export function finder(names: readonly string[]): (wanted: string) => number[] {
  const forms = [(name: string): string => name, (name: string): string => name.trim().normalize(), fold];
  const positions = forms.map((form) => {
    const byForm = new Map<string, number[]>();
    for (const [i, name] of names.map(form).entries()) {
      if (byForm.has(name)) byForm.get(name)?.push(i);
      else byForm.set(name, [i]);
    }
    return byForm;
  });
  return (wanted) => forms.map((form, k) => positions[k].get(form(wanted))).find(Boolean) ?? [];
}

const TRUTH = new Map([
  ..."true yes t y wahr ja vrai oui verdadero sí si sim".split(" ").map((word) => [word, 1] as const),
  ..."false no f n falsch nein faux non falso não".split(" ").map((word) => [word, 0] as const),
]);

/** 1 or 0 for true/false and yes/no, as spreadsheets in several languages write them. */
export const truthOf = (text: string): number | undefined => TRUTH.get(text.toLowerCase());

const NO_LABEL = /^(|""|NA|<NA>|NaT|\\N|[Nn]\/[Aa]|#N\/A|null|NULL|nan|NaN|#(DIV\/0|VALUE|NUM|REF|NULL)!|#NAME\?)$/;
const NO_NUMBER =
  /^(|""|[-–—?.]|--+|\.\.\.?|<?na>?|#?n[./]a\.?|\\N|-?nan|nat|null|nil|none|missing|undefined|#(div\/0|value|num|ref|null)!|#name\?)$/i;

/** Whether trimmed text means "missing". Words such as `None` and `-` do among numbers, but are ordinary labels. */
export function isMissing(text: string, amongNumbers: boolean, na?: readonly string[]): boolean {
  if (na) return text === "" || text === '""' || na.includes(text);
  return (amongNumbers ? NO_NUMBER : NO_LABEL).test(text);
}

/** Whether text spells infinity. */
export const isInfinite = (text: string): boolean => /^[-+]?(inf|infinity|∞)$/i.test(text);

/** `letter` is y, n, t or f: a truth value, but also a common header. */
export type Kind = "missing" | "number" | "truth" | "letter" | "word";

/** What a cell looks like. */
export function kindOf(cell: unknown, na?: readonly string[]): Kind {
  const text = textOf(cell);
  if (!na && !Number.isNaN(readPlain(text, 46))) return "number";
  if (isMissing(text, true, na)) return "missing";
  if (truthOf(text) !== undefined) return text.length === 1 ? "letter" : "truth";
  return readWritten(text) || isInfinite(text) ? "number" : "word";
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
