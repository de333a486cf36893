import { checkColumn, type Labels, labelsOf, RedealError, type Table } from "@redeal/core";
import { encode } from "@redeal/core/engine";

/** The column that holds each row's key: its values of the columns that `by` names. No column of a user's has such a name. */
export const KEY = "\0key";

/** Which values of the columns that `by` names a term is about. */
export interface Keyed {
  /** Those values, in one text. */
  readonly key: string;
  /** The same, by column. */
  readonly keys: Readonly<Record<string, string>>;
}

/** The columns that the option `by` names. */
export function byColumns(by: string | readonly string[]): string[] {
  const columns = [by].flat().map((column) => checkColumn({ option: "by" }, column));
  if (columns.length > 0 && new Set(columns).size === columns.length) return columns;
  throw new RedealError("INVALID_OPTION", [{ option: "by" }, " must name one or more columns, each once."]);
}

/** The combinations of some columns' values that occur, in order, with the values that make up each. */
export function combined(table: Table, columns: readonly string[]): Labels & { readonly parts: readonly string[][] } {
  let [codes, parts]: [Int32Array, string[][]] = [new Int32Array(table.n), [[]]];
  for (const { codes: own, levels } of columns.map((column) => labelsOf(table, column))) {
    const both = encode(
      Float64Array.from(own, (code, row) => codes[row] * levels.length + code),
      (a, b) => a - b,
    );
    const before = parts;
    parts = both.levels
      .map(Number)
      .map((code) => [...before[Math.floor(code / levels.length)], levels[code % levels.length]]);
    codes = both.codes;
  }
  // Quotes keep two combinations from having one name.
  const written = (part: string): string => (columns.length > 1 && /[,"]/.test(part) ? JSON.stringify(part) : part);
  return { codes, parts, levels: parts.map((values) => values.map(written).join(", ")) };
}

/** The fields of each key of a table, by its name. */
export function keysOf({ levels, parts }: ReturnType<typeof combined>, columns: readonly string[]): Map<string, Keyed> {
  return new Map(
    levels.map((key, k) => [key, { key, keys: Object.fromEntries(columns.map((column, j) => [column, parts[k][j]])) }]),
  );
}
