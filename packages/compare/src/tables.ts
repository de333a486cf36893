import { stacked } from "@redeal/compose";
import type { Table } from "@redeal/core";
import { counting, takeRows } from "@redeal/core/engine";
import type { Side } from "./groups.js";

/** The column that names each row's group in a stacked table. No column of a user's has such a name. */
export const GROUP = "\0group";

/** The rows of some groups with the same columns, one group after another, and a column {@link GROUP} that names them. */
export const stack = (sides: readonly Side[]): Table => stacked(sides, GROUP);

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
