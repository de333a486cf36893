import { unmatchedIds } from "@redeal/compose";
import { labelsOf, RedealError, show, type Text } from "@redeal/core";
import { cellsOf, inPlace, readColumns, type Source } from "@redeal/core/engine";

/** A data set, and what messages call it. */
export interface DataSet {
  readonly name: string;
  readonly source: Source;
}

/** The row of each id. Ids are compared as text, so 7 in one file matches "7" in another. */
function indexOf({ name, source }: DataSet, id: string): Map<string, number> {
  const { codes, levels } = inPlace(show(name), () => labelsOf(readColumns(source, [id]).table, id));
  const rows = new Map<string, number>();
  for (let row = 0; row < codes.length; row++) {
    const key = levels[codes[row]];
    if (rows.has(key)) {
      throw new RedealError("DUPLICATE_ID", [
        `In ${show(name)}: the id ${show(key)} is at `,
        { row: rows.get(key) as number },
        " and again at ",
        { row },
        ` of column ${show(id)}. Pairing needs one row for each id: average the repeats, or give each an id of its own.`,
      ]);
    }
    rows.set(key, row);
  }
  return rows;
}

/** For each data set, its rows in the order of the first one's ids. Every id must be in each, once. */
export function joinById(sets: readonly DataSet[], id: string): Int32Array[] {
  const indexes = sets.map((set) => indexOf(set, id));
  const ids = [...indexes[0].keys()];
  if (indexes.every((index) => index.size === ids.length && ids.every((key) => index.has(key))))
    return indexes.map((index) => Int32Array.from(ids, (key) => index.get(key) as number));
  const all = [...new Set(indexes.flatMap((index) => [...index.keys()]))];
  const lacking = indexes.map((index) => all.filter((key) => !index.has(key)));
  throw unmatchedIds(
    sets.map(({ name }) => name),
    lacking,
  );
}

/** A column's cells in the given order of rows. */
export function cellsAt(source: Source, column: string, rows?: Int32Array): ArrayLike<unknown> {
  const cells = cellsOf(source.cells(column));
  return rows ? Array.from(rows, (row) => cells[row]) : cells;
}

const asText = (cell: unknown): string =>
  cell === null || cell === undefined || Number.isNaN(cell) ? "" : String(cell);

/** A column that describes pairs, such as their cluster. One data set may hold it for all; those that do must agree. */
export function sharedCells(
  sets: readonly DataSet[],
  orders: readonly Int32Array[] | undefined,
  column: string,
  describe: (pair: number) => Text,
): ArrayLike<unknown> {
  const [first, ...rest] = sets.flatMap(({ name, source }, k) =>
    source.names.includes(column) ? [{ name, cells: cellsAt(source, column, orders?.[k]) }] : [],
  );
  for (const { name, cells } of rest) {
    for (let i = 0; i < cells.length; i++) {
      if (cells[i] === first.cells[i] || asText(cells[i]) === asText(first.cells[i])) continue;
      throw new RedealError("CONFLICTING_LABELS", [
        "For ",
        describe(i),
        `, column ${show(column)} is ${show(first.cells[i])} in ${show(first.name)} but `,
        `${show(cells[i])} in ${show(name)}. A pair has one cluster, stratum and weight: correct one of them.`,
      ]);
    }
  }
  return first.cells;
}
