import { list, RedealError } from "@redeal/core";
import { columnKind, commonest, fold, isFilled, type Kind, kindOf, type Row, textOf } from "./cells.js";
import type { Context } from "./context.js";
import { HEADER, SKIP } from "./remedies.js";

/** A row with something in it, and where it stands. */
export interface Placed {
  row: Row;
  line: number;
  /** Whether an empty row comes before it. */
  gap: boolean;
}

/** How far down the header may be, without `--skip`. */
const SEARCHED = 200;

/** The number of cells up to the last that is filled. */
export const extent = (row: Row): number => row.findLastIndex(isFilled) + 1;

/** The number of cells that are filled. */
export const filled = (row: Row): number => row.filter(isFilled).length;

/** Whether text has three words or more. */
export const isSentence = (text: string): boolean => /\S\s+\S+\s+\S/.test(text.slice(0, 200));

/** Whether a row begins as a comment does. */
export const isComment = (row: Row): boolean => /^#(\s+\S|#)/.test(textOf(row[0]));

/** Whether a cell could be a year. */
export const isYear = (cell: unknown): boolean => /^(1[89]|20)\d\d$/.test(textOf(cell));

/** What the rows at the top look like, beside the columns below them. */
class Profile {
  readonly width: number;
  private readonly usual: number;
  private readonly kinds: Kind[];

  constructor(rows: Row[]) {
    const lower = rows.filter((row) => !isComment(row)).slice(rows.length > 3 ? Math.floor(rows.length / 4) : 1);
    const body = lower.length > 0 ? lower : rows;
    this.width = commonest(body.map(extent)) ?? 0;
    this.usual = commonest(body.map(filled)) ?? 0;
    const widest = Math.max(...body.map(extent));
    this.kinds = Array.from({ length: widest }, (_, j) => columnKind(body, j));
    // A lone row of words is a header, even with a column named y.
    if (lower.length === 0) this.kinds = this.kinds.map((kind) => (kind === "letter" ? "word" : kind));
  }

  /** Whether the row spans the table, as no title does. */
  isFull(row: Row): boolean {
    // An index column has no name.
    const cells = filled(row) + Number(this.width === 2 && this.usual === 2 && !isFilled(row[0]));
    return extent(row) >= this.width && cells >= Math.max(Math.min(2, this.usual), 0.6 * this.usual);
  }

  /** The cells that stand over columns of numbers or truth values: those that fit, and the words. */
  split(row: Row): { values: unknown[]; words: number } {
    const values = [];
    let words = 0;
    for (const [j, expected] of this.kinds.entries()) {
      if (expected === "word" || expected === "missing") continue;
      const kind = kindOf(row[j]);
      if (kind === expected) values.push(row[j]);
      else if (kind !== "missing") words++;
    }
    return { values, words };
  }

  isData(row: Row): boolean {
    const { values, words } = this.split(row);
    return values.length > 0 && words === 0 && !isComment(row);
  }

  /** Whether the row has only names. One with nothing but `NA` over the numbers is data. */
  isNames(row: Row): boolean {
    const { values, words } = this.split(row);
    return values.length === 0 && (words > 0 || this.kinds.every((kind) => kind === "word" || kind === "missing"));
  }
}

/** Headers that are numbers: a run of years, or the 0, 1, 2 that pandas writes after an index. */
function isNumbered(row: Row, next: Row | undefined, profile: Profile): boolean {
  const { values, words } = profile.split(row);
  if (values.length === 0) return false;
  if (!isFilled(row[0]) && values.every((cell, j) => textOf(cell) === String(j))) return row.length > values.length;
  if (!values.every(isYear)) return false;
  const rising = values.every((cell, j) => j === 0 || Number(cell) > Number(values[j - 1]));
  return words > 0 || (values.length > 1 && rising && !(next && profile.split(next).values.some(isYear)));
}

/** The names in a header row. NumPy writes them after "# ". */
export function namesIn(row: Row): string[] {
  return row.map((cell, j) => (j === 0 ? textOf(cell).replace(/^#\s+(?!of\b)/, "") : textOf(cell)));
}

function ambiguous({ row, line }: Placed, context: Context, fault = "has both words and numbers"): RedealError {
  return new RedealError("AMBIGUOUS_HEADER", [
    `${context.at(line)} ${fault}: ${list(namesIn(row))}. Pass `,
    [HEADER, " if these are the names of the columns, ", { option: "header", value: false }, " if they are data, "],
    ["or ", SKIP, " to pass over them."],
  ]);
}

/**
 * Throws if a first row of numbers may be names: the 0, 1, 2 that pandas gives to columns, or rising whole numbers over
 * columns that have no others. A lone 0 over small whole numbers is too common in data to be refused.
 */
function checkUnnamed([first, ...below]: Placed[], context: Context): void {
  const names = namesIn(first.row).slice(0, extent(first.row));
  const cells = below.flatMap(({ row }) => row.map(textOf));
  const counted = names.every((name, j) => name === String(j));
  if (counted && names.length === 1 && cells.some((cell) => /^-?\d$/.test(cell))) {
    const read = `${context.at(first.line)} was read as the value 0.`;
    context.note("HEADER_ASSUMED", [read, " If it is the name that pandas gives a column, pass ", HEADER, "."]);
    return;
  }
  const isWhole = (text: string): boolean => /^\d+$/.test(text);
  const rising = names.every((name, j) => isWhole(name) && (j === 0 || Number(name) > Number(names[j - 1])));
  const unlike = rising && names.length > 1 && below.length >= 5 && !cells.some(isWhole);
  if (counted || unlike) throw ambiguous(first, context, "could be columns that are named by numbers");
}

/** The position of the header in `head`, and that of the first row of data. Rows above both are titles. */
export function findHeader(head: Placed[], context: Context): { header?: number; start: number } {
  const { header: declared, columns, where } = context.settings;
  if (declared !== undefined) return declared ? { header: 0, start: 1 } : { start: 0 };
  const rows = head.slice(0, SEARCHED).map(({ row }) => row);
  const profile = new Profile(rows);
  const at = (header: number): { header: number; start: number } => ({ header, start: header + 1 });

  // The body has begun once three rows running are data; "Year, 2024" among the titles is not yet that.
  const data: boolean[] = [];
  let run = 0;
  while (run < 3 && data.length < rows.length) {
    data.push(profile.isData(rows[data.length]));
    run = data.at(-1) ? run + 1 : 0;
  }
  const body = run > 0 ? data.length - run : -1;
  const top = [...rows.keys()].slice(0, body < 0 ? rows.length : body + 1);
  const full = top.filter((i) => profile.isFull(rows[i]) && !isComment(rows[i]));

  const wanted = new Set([...columns.map(({ name }) => name), ...where.map(({ field }) => field)].map(fold));
  const scores = top.map((i) => {
    const names = namesIn(rows[i]);
    const counted = i === 0 && names.length > 0 && names.every((name, j) => name === String(j));
    if (!counted && names.every((name) => name === "" || (kindOf(name) === "number" && !isYear(name)))) return 0;
    // A row of the body is no header, even if a label in it is the name asked for.
    if (data[i] && full.some((above) => above < i && profile.isNames(rows[above]))) return 0;
    const found = new Set(names.map(fold).filter((name) => wanted.has(name))).size;
    const spans = full.includes(i) || (isComment(rows[i]) && extent(rows[i]) === profile.width);
    return found > 0 && spans ? found + 0.5 : found;
  });
  const best = scores.indexOf(Math.max(...scores));
  const candidates = full.filter((i) => profile.isNames(rows[i]) || isNumbered(rows[i], rows[i + 1], profile));
  if (scores[best] > 0 && (full.includes(best) || !candidates.some((i) => i > best))) return at(best);

  if (candidates.length > 0) {
    if (body < 0) return at(candidates[0]);
    const spaced = head.slice(1, 6).every(({ gap }) => gap);
    const afterGap = spaced ? undefined : candidates.findLast((i) => head[i].gap && !data.slice(0, i).some(Boolean));
    const afterTitle = profile.width === 1 ? candidates.find((i) => !isSentence(textOf(rows[i][0]))) : undefined;
    const header = afterGap ?? afterTitle ?? candidates[0];
    // In one column, a mistyped first value has nothing beside it to show that it is no name.
    const mistyped = profile.width === 1 && /^\P{L}*\d|\s\d+[.,]\d+$/u.test(textOf(rows[header][0]).slice(0, 100));
    if (mistyped) throw ambiguous(head[header], context);
    return at(header);
  }

  // No full row of names: a short one may still be the header, or a comment just above the data.
  const start = rows.findIndex((row) => !isComment(row) && !profile.isNames(row));
  if (start < 0) return at(0);
  const above = rows[start - 1];
  if (above && (isComment(above) ? extent(above) === profile.width : filled(above) > 1)) return at(start - 1);
  if (profile.split(rows[start]).words > 0) throw ambiguous(head[start], context);
  if (!context.summary.format.startsWith("json")) checkUnnamed(head.slice(start, SEARCHED), context);
  return { start };
}
