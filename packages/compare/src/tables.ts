import { type Table, withColumn } from "@redeal/core";
import { counting, stackTables, takeRows } from "@redeal/core/engine";
import type { Side } from "./groups.js";

/** The column that names each row's group in a stacked table. No column of a user's has such a name. */
export const GROUP = "\0group";

/** The rows of some groups with the same columns, one group after another, and a column {@link GROUP} that names them. */
export function stack(sides: readonly Side[]): Table {
  const table = stackTables(sides.map((side) => side.table));
  const codes = new Int32Array(table.n);
  for (let k = 0, at = 0; k < sides.length; at += sides[k++].table.n) codes.fill(k, at, at + sides[k].table.n);
  return withColumn(table, GROUP, { codes, levels: sides.map(({ name }) => name) });
}

/** Undoes {@link stack} of these groups, for a table that may since have gained columns or weights. */
export function unstack(table: Table, sides: readonly Side[]): Side[] {
  const columns = new Map([...table.columns].filter(([name]) => name !== GROUP));
  let start = 0;
  return sides.map(({ name, table: { n } }) => {
    const rows = counting(n).map((row) => start + row);
    start += n;
    return { name, table: takeRows({ ...table, columns }, rows) };
  });
}
