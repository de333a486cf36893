import { RedealError, show, suggest } from "../messages/errors.js";
import type { Mention } from "../messages/wording.js";
import { surveyOf } from "../numbers/survey.js";

/** A column of text: each row's code indexes `levels`, which are in alphabetical order. */
export interface Labels {
  /** Each row's position in `levels`. */
  readonly codes: Int32Array;
  /** The distinct labels. */
  readonly levels: readonly string[];
}

/** Finite numbers, or text. */
export type Column = Float64Array | Labels;

/** The run's own checked copy of the columns it uses. Nothing in it is missing. Plugins only read it. */
export interface Table {
  /** How many rows it has. */
  readonly n: number;
  /** Its columns, by name. */
  readonly columns: ReadonlyMap<string, Column>;
  /** Each row's sampling weight, if the call named any. Core applies them to every statistic. */
  readonly weights?: Float64Array;
  /** Each row's index in the data as it was passed, if rows have since been left out or divided into groups. */
  readonly origins?: Int32Array;
  /** Set on a table of the data's distinct rows, which is given to a statistic's `on`: how many rows each stands for. */
  readonly copies?: Int32Array;
}

/** The column that holds each row's item, in a call that was given an `id`. No column of a user's has such a name. */
export const ITEM = "\0item";

/** A table's row, as a message should mention it. */
export function rowIn({ origins }: Table, row: number): Mention {
  return { row: origins ? origins[row] : row };
}

/** The error for a column that is not among `known`. */
export function unknownColumn(name: string, known: readonly string[]): RedealError {
  return new RedealError("UNKNOWN_COLUMN", `The data has no column ${show(name)}. ${suggest(String(name), known)}`);
}

/** A column as it is stored. */
export function columnOf(table: Table, name: string): Column {
  const column = table.columns.get(name);
  if (column === undefined) throw unknownColumn(name, [...table.columns.keys()]);
  return column;
}

/** A column of numbers. Throws `NOT_NUMERIC` if it holds text. */
export function numbersOf(table: Table, name: string): Float64Array {
  const column = columnOf(table, name);
  if (column instanceof Float64Array) return column;
  throw new RedealError("NOT_NUMERIC", [
    `Column ${show(name)} must hold numbers, but holds text, starting with ${show(column.levels[column.codes[0]])} at `,
    rowIn(table, 0),
    ". Text is never read as a number: convert it first",
    { forPrograms: `, or give fromFunction the column as { text: ${show(name)} }` },
    ".",
  ]);
}

/** Codes `values` by their distinct members, in the order that `compare` gives. */
export function encode<T>(values: ArrayLike<T>, compare: (a: T, b: T) => number): Labels {
  const seen = new Map<T, number>();
  const codes = new Int32Array(values.length);
  let i = 0;
  // Two arms or classes are the usual case, and two comparisons cost far less than a look-up.
  const first = values[0];
  while (i < codes.length && values[i] === first) i++;
  const second = values[i];
  if (i > 0) seen.set(first, 0);
  if (i < codes.length) seen.set(second, 1);
  for (; i < codes.length; i++) {
    const later = Number(values[i] === second);
    if (later + Number(values[i] === first) === 0) break;
    codes[i] = later;
  }
  for (; i < codes.length; i++) {
    let code = seen.get(values[i]);
    if (code === undefined) {
      code = seen.size;
      seen.set(values[i], code);
    }
    codes[i] = code;
  }
  const distinct = [...seen.keys()].sort(compare);
  const rank = new Int32Array(distinct.length);
  for (let k = 0; k < distinct.length; k++) rank[seen.get(distinct[k]) as number] = k;
  return { codes: rank.every((to, k) => to === k) ? codes : gather(rank, codes, codes), levels: distinct.map(String) };
}

/** Whole numbers from 0 up are coded through a list rather than a map, unless they are spread thinly. */
function encodeNumbers(values: Float64Array): Labels {
  const { whole, least, most } = surveyOf(values);
  if (!(whole && least >= 0 && most < 4 * values.length)) return encode(values, (a, b) => a - b);
  const [codes, seen] = [new Int32Array(values), new Int32Array(most + 1)];
  let found = 0;
  for (let i = 0; i < codes.length && found <= most; i++) {
    found += 1 - seen[codes[i]];
    seen[codes[i]] = 1;
  }
  const levels: string[] = [];
  for (let value = 0; value <= most; value++) if (seen[value]) seen[value] = levels.push(String(value)) - 1;
  return { codes: found > most ? codes : gather(seen, codes, codes), levels };
}

/** Any column as labels. The levels of a numeric column are in numeric order. */
export function labelsOf(table: Table, name: string): Labels {
  const column = columnOf(table, name);
  return column instanceof Float64Array ? encodeNumbers(column) : column;
}

/** Sets `out[i]` to `values[rows[i]]`, and returns `out`. */
export function gather<T extends Float64Array | Int32Array>(values: T, rows: Int32Array, out: T): T {
  const count = rows.length;
  let i = 0;
  // Four at a time runs twice as fast, since V8 reloads each array's address on every turn.
  for (; i + 3 < count; i += 4) {
    out[i] = values[rows[i]];
    out[i + 1] = values[rows[i + 1]];
    out[i + 2] = values[rows[i + 2]];
    out[i + 3] = values[rows[i + 3]];
  }
  for (; i < count; i++) out[i] = values[rows[i]];
  return out;
}

/** A new table of the given rows. Text columns keep all their levels, so codes mean what they did. */
export function takeRows(table: Table, rows: Int32Array): Table {
  const take = (column: Column): Column =>
    column instanceof Float64Array
      ? gather(column, rows, new Float64Array(rows.length))
      : { codes: gather(column.codes, rows, new Int32Array(rows.length)), levels: column.levels };
  return {
    n: rows.length,
    columns: new Map([...table.columns].map(([name, column]) => [name, take(column)])),
    weights: table.weights && gather(table.weights, rows, new Float64Array(rows.length)),
    origins: table.origins ? gather(table.origins, rows, new Int32Array(rows.length)) : rows,
  };
}

/** The table with one column added or replaced. The other columns are shared, not copied. */
export function withColumn(table: Table, name: string, column: Column): Table {
  return { ...table, columns: new Map(table.columns).set(name, column) };
}

/** A column as its values, with coded labels written out. Anything else is returned as it is. */
export function cellsOf<T extends ArrayLike<unknown>>(column: T | Labels): T | string[] {
  return "codes" in column ? Array.from(column.codes, (code) => column.levels[code]) : column;
}

/** The columns `from` of a table, under the names `to`. They are shared, not copied. */
export function select(table: Table, from: readonly string[], to = from): Table {
  return { ...table, columns: new Map(from.map((name, j) => [to[j], columnOf(table, name)])) };
}

/** 0, 1, … up to `length`. */
export function counting(length: number): Int32Array {
  const numbers = new Int32Array(length);
  for (let i = 0; i < length; i++) numbers[i] = i;
  return numbers;
}

/** {@link sortByLabel} for two labels. With its counts in registers, no row waits for the one before. */
function partition(codes: Int32Array): { rows: Int32Array; bounds: Int32Array } {
  const n = codes.length;
  const rows = new Int32Array(n);
  let end = n;
  for (let i = 0; i < n; i++) end = (end - codes[i]) | 0;
  for (let i = 0, ones = 0; i < n; i++) {
    const code = codes[i];
    rows[(i - ones + (-code & (end + ones + ones - i))) | 0] = i;
    ones = (ones + code) | 0;
  }
  return { rows, bounds: Int32Array.of(0, end, n) };
}

/** `rows` (default: all) in the order of their labels, and otherwise as they were, with where each level starts and ends. */
export function sortByLabel(
  { codes, levels }: { codes: Int32Array; levels: ArrayLike<unknown> },
  rows?: Int32Array,
): { rows: Int32Array; bounds: Int32Array } {
  const bounds = new Int32Array(levels.length + 1);
  let rising = rows ? 0 : 1;
  for (; rising > 0 && rising < codes.length && codes[rising] >= codes[rising - 1]; rising++)
    if (codes[rising] > codes[rising - 1]) bounds.fill(rising, codes[rising - 1] + 1, codes[rising] + 1);
  if (rising === codes.length) return { rows: counting(rising), bounds: bounds.fill(rising, codes[rising - 1] + 1) };
  if (levels.length === 2 && !rows) return partition(codes);
  bounds.fill(0);
  for (let i = 0; i < codes.length; i++) bounds[codes[i] + 1]++;
  for (let code = 0; code < levels.length; code++) bounds[code + 1] += bounds[code];
  const [next, sorted] = [bounds.slice(), new Int32Array(codes.length)];
  for (let i = 0; i < sorted.length; i++) {
    const row = rows ? rows[i] : i;
    sorted[next[codes[row]]++] = row;
  }
  return { rows: sorted, bounds };
}
