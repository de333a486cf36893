import { type Table, withColumn } from "@redeal/core";
import { stackTables } from "@redeal/core/engine";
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
