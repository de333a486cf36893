import { readColumns } from "./read.js";
import { type Column, cellsOf, columnOf, type Table } from "./table.js";

/** Arrays end to end, each with any of `shifts` added to its entries. */
export function concatenated<T extends Int32Array | Float64Array>(
  parts: readonly T[],
  kind: new (length: number) => T,
  shifts?: readonly number[],
): T {
  const out = new kind(parts.reduce((length, part) => length + part.length, 0));
  for (let k = 0, at = 0; k < parts.length; at += parts[k++].length) {
    out.set(parts[k], at);
    for (let i = at, shift = shifts?.[k] ?? 0; shift !== 0 && i < at + parts[k].length; i++) out[i] += shift;
  }
  return out;
}

function stackColumn(name: string, parts: readonly Column[]): Column {
  if (parts.every((part) => part instanceof Float64Array)) return concatenated(parts, Float64Array);
  const labels = parts.filter((part) => "codes" in part);
  const [{ levels }] = labels;
  if (labels.length === parts.length && labels.every((part) => part.levels === levels)) {
    return {
      codes: concatenated(
        labels.map(({ codes }) => codes),
        Int32Array,
      ),
      levels,
    };
  }
  const source = { names: [name], cells: () => parts.flatMap((part) => Array.from<unknown>(cellsOf(part))) };
  return columnOf(readColumns(source, [name]).table, name);
}

/** The rows of some tables with the same columns, one table after another. */
export function stackTables(tables: readonly Table[]): Table {
  const names = [...tables[0].columns.keys()];
  const origins = new Int32Array(tables.reduce((rows, { n }) => rows + n, 0));
  for (let k = 0, at = 0; k < tables.length; at += tables[k++].n) {
    const { n, origins: own } = tables[k];
    if (own) origins.set(own, at);
    else for (let row = 0; row < n; row++) origins[at + row] = row;
  }
  return {
    n: origins.length,
    columns: new Map(
      names.map((name) => [
        name,
        stackColumn(
          name,
          tables.map((table) => columnOf(table, name)),
        ),
      ]),
    ),
    weights:
      tables[0].weights &&
      concatenated(
        tables.map(({ weights }) => weights as Float64Array),
        Float64Array,
      ),
    origins,
  };
}
