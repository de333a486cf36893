import { type Column, cellsOf, columnOf, readColumns, type Table } from "@redeal/core";

/** The columns `from` of a table, under the names `to`. They are shared, not copied. */
export function select(table: Table, from: readonly string[], to = from): Table {
  return { n: table.n, columns: new Map(from.map((name, j) => [to[j], columnOf(table, name)])) };
}

/** A view of the rows from `start` up to `end`. */
export function slice(table: Table, start: number, end: number): Table {
  const part = (column: Column): Column =>
    column instanceof Float64Array
      ? column.subarray(start, end)
      : { codes: column.codes.subarray(start, end), levels: column.levels };
  return { n: end - start, columns: new Map([...table.columns].map(([name, column]) => [name, part(column)])) };
}

/** Writes `first` and then `second` to `out`, and returns it. */
export function append<T extends Float64Array | Int32Array>(first: T, second: T, out: T): T {
  out.set(first);
  out.set(second, first.length);
  return out;
}

function stackColumn(name: string, a: Column, b: Column, n: number): Column {
  if (a instanceof Float64Array && b instanceof Float64Array) return append(a, b, new Float64Array(n));
  if ("levels" in a && "levels" in b && a.levels === b.levels) {
    return { codes: append(a.codes, b.codes, new Int32Array(n)), levels: a.levels };
  }
  const source = { names: [name], cells: () => [...cellsOf(a), ...cellsOf(b)] };
  return columnOf(readColumns(source, [name], "error").table, name);
}

/** The rows of one table and then those of another with the same columns. */
export function stack(first: Table, second: Table): Table {
  const n = first.n + second.n;
  const columns = new Map<string, Column>();
  for (const [name, column] of first.columns) columns.set(name, stackColumn(name, column, columnOf(second, name), n));
  return { n, columns };
}
