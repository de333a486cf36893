import { checkChoice, checkColumn } from "../messages/checks.js";
import { RedealError, show } from "../messages/errors.js";
import type { Text } from "../messages/wording.js";
import { surveyOf } from "../numbers/survey.js";
import { type Source, VALUE } from "./source.js";
import {
  type Column,
  counting,
  encode,
  gather,
  type Labels,
  numbersOf,
  rowIn,
  type Table,
  unknownColumn,
} from "./table.js";

/** What to do with a row that has a missing value in a column that is used. */
export type Missing = "error" | "drop";

const isMissing = (cell: unknown): boolean => cell === null || cell === undefined || cell === "" || Number.isNaN(cell);

/** One column's cells, with what is needed to report on them. */
interface Reading {
  readonly name: string;
  readonly cells: ArrayLike<unknown>;
  /** The index in the whole data of the first cell. */
  readonly start: number;
  /** Called for each missing cell. */
  gap(reading: Reading, row: number): void;
}

const place = ({ name, start }: Reading, row: number): Text => [
  " at ",
  { row: start + row },
  name === VALUE ? "" : ` of column ${show(name)}`,
];

/** A date as a label that sorts in time order: in UTC, and without the time if it is midnight. */
export function labelOfDate(date: Date): string {
  return Number.isNaN(date.getTime()) ? "" : date.toISOString().replace("T00:00:00.000Z", "");
}

/** Alphabetical, and the same in every locale. */
function alphabetical(a: string, b: string): number {
  const [x, y] = [a.toLowerCase(), b.toLowerCase()];
  if (x === y) return a < b ? -1 : 1;
  return x < y ? -1 : 1;
}

function unusable(reading: Reading, index: number, first: number): RedealError {
  const { cells, start } = reading;
  const found = [`Found ${show(cells[index])}`, place(reading, index)];
  if (typeof cells[index] === "object" || typeof cells[index] === "function" || typeof cells[index] === "symbol") {
    return new RedealError("INVALID_DATA", [found, ". Convert it to a number or a string, or pass rows as objects."]);
  }
  return new RedealError("NOT_NUMERIC", [
    [found, `, but ${show(cells[first])} at `, { row: start + first }],
    ". A column is all numbers or all text, and text is never read as a number: convert it, or set it to null if it is missing.",
  ]);
}

function toNumbers(reading: Reading, first: number): Float64Array {
  const { cells, gap } = reading;
  const copy = cells instanceof Float64Array && cells.slice();
  if (copy && surveyOf(copy, true).finite) return copy;
  const values = new Float64Array(cells.length);
  for (let i = 0; i < values.length; i++) {
    const cell = cells[i];
    if (typeof cell === "number" && Number.isFinite(cell)) values[i] = cell;
    else if (isMissing(cell)) gap(reading, i);
    else if (typeof cell === "boolean" || typeof cell === "bigint") values[i] = Number(cell);
    else if (typeof cell !== "number") throw unusable(reading, i, first);
    else
      throw new RedealError("NOT_FINITE", [
        `Found ${cell}`,
        place(reading, i),
        ". Remove that row, or use a finite value.",
      ]);
  }
  surveyOf(values, true);
  return values;
}

function toText(reading: Reading, first: number): Labels {
  const { cells, gap } = reading;
  const textOf = (given: unknown, row: number): string => {
    const cell = given instanceof Date ? labelOfDate(given) : given;
    if (isMissing(cell)) gap(reading, row);
    else if (typeof cell !== "string" && typeof cell !== "bigint") throw unusable(reading, row, first);
    return String(cell);
  };
  let plain = 0;
  while (plain < cells.length && typeof cells[plain] === "string" && cells[plain] !== "") plain++;
  return encode(plain < cells.length ? Array.from(cells, textOf) : (cells as ArrayLike<string>), alphabetical);
}

function convert(reading: Reading): Column {
  const { cells } = reading;
  let first = 0;
  while (first < cells.length - 1 && isMissing(cells[first])) first++;
  // 64-bit ids that a double would round, and so merge, stay text.
  const text =
    typeof cells[first] === "bigint"
      ? Array.prototype.some.call(cells, (cell) => typeof cell === "bigint" && !Number.isSafeInteger(Number(cell)))
      : typeof cells[first] === "string" || cells[first] instanceof Date;
  return (text ? toText : toNumbers)(reading, first);
}

/** Labels with only the levels that occur. */
function relevel({ codes, levels }: Labels): Labels {
  const [places, used] = [new Int32Array(levels.length), [] as string[]];
  for (let i = 0; i < codes.length; i++) places[codes[i]] = 1;
  for (let code = 0; code < levels.length; code++) if (places[code]) places[code] = used.push(levels[code]) - 1;
  return { codes: gather(places, codes, new Int32Array(codes.length)), levels: used };
}

/** The table with one of its columns as the rows' sampling weights. */
export function weighted(table: Table, name: string): Table {
  const weights = numbersOf(table, name);
  const negative = weights.findIndex((weight) => weight < 0);
  if (negative < 0) return { ...table, weights };
  const found = [`The weight at `, rowIn(table, negative), ` of column ${show(name)} is ${weights[negative]}`];
  throw new RedealError("INVALID_WEIGHT", [
    found,
    ". A sampling weight is 0 or more: correct it, or leave the row out.",
  ]);
}

/** How to read columns. */
export interface ReadingOptions {
  /** Default: `"error"`. Only the columns that are used count. */
  readonly missing?: Missing;
  /** The column of sampling weights. */
  readonly weight?: string;
  /** Makes the source the part of a stream from this index, which may have fewer than two rows. */
  readonly start?: number;
}

/**
 * Checks and copies the named columns. Rows with a missing value are an error, or are dropped and counted.
 */
export function readColumns(
  source: Source,
  wanted: readonly string[],
  { missing = "error", weight, start }: ReadingOptions = {},
): { table: Table; dropped: number } {
  checkChoice({ option: "missing" }, missing, ["error", "drop"]);
  const names = weight === undefined ? wanted : [...wanted, checkColumn({ option: "weight" }, weight)];
  let length = 0;
  let incomplete: Uint8Array | undefined;
  const gap = (reading: Reading, row: number): void => {
    if (missing === "error") {
      const remedy = [", or pass ", { option: "missing", value: "drop" }, " to leave such rows out"];
      const found = [`Found a missing value (${show(reading.cells[row])})`, place(reading, row)];
      throw new RedealError("MISSING_VALUE", [found, ". Fill it in", remedy, "."]);
    }
    incomplete ??= new Uint8Array(length);
    incomplete[row] = 1;
  };
  const read = [...new Set(names)].map((name, j) => {
    if (!source.names.includes(name)) throw unknownColumn(name, source.names);
    const cells = source.cells(name);
    const count = "codes" in cells ? cells.codes.length : cells.length;
    if (j > 0 && count !== length) {
      throw new RedealError(
        "UNEQUAL_COLUMNS",
        `Column ${show(name)} has ${count} values, but ${show(names[0])} has ${length}. Columns are read as ` +
          "rows and need one length. For independent groups, use one column of values and one of group labels.",
      );
    }
    length = count;
    return [name, "codes" in cells ? relevel(cells) : convert({ name, cells, start: start ?? 0, gap })] as const;
  });

  const complete = (_: unknown, row: number): boolean => !incomplete?.[row];
  const n = incomplete ? incomplete.filter(complete).length : length;
  if (n < 2 && start === undefined) {
    const left = n < length ? " left after dropping those with missing values" : "";
    const code = n === 0 ? "EMPTY_DATA" : "TOO_FEW_ROWS";
    throw new RedealError(
      code,
      `The data has ${n === 0 ? "no rows" : "one row"}${left}. Resampling needs at least two.`,
    );
  }
  const finish = (column: Column): Column => {
    if (!incomplete) return column;
    return "codes" in column ? relevel({ ...column, codes: column.codes.filter(complete) }) : column.filter(complete);
  };
  const origins =
    incomplete || start
      ? counting(length)
          .filter(complete)
          .map((row) => row + (start ?? 0))
      : undefined;
  const table = { n, columns: new Map(read.map(([name, cells]) => [name, finish(cells)])), origins };
  return { table: weight === undefined ? table : weighted(table, weight), dropped: length - n };
}
