import { type Data, RedealError, show, type Text } from "@redeal/core";
import { inPlace, readColumns, type Source, sourceOf } from "@redeal/core/engine";
import { type Groups, type Reading, sideOf } from "./groups.js";
import { cellsAt, type DataSet, joinById, sharedCells } from "./join.js";

function readPairs(
  source: Source,
  names: readonly string[],
  sets: readonly (readonly string[])[],
  columns: readonly string[],
  reading: Reading,
): Groups {
  const { table, dropped } = readColumns(source, [...sets.flat(), ...(reading.scheme.columns ?? [])], reading);
  return {
    groups: sets.map((set, k) => sideOf(names[k], table, set, columns, reading)),
    columns,
    paired: true,
    dropped,
  };
}

/** Groups that are sets of columns of one data set. They stand in for the statistic's columns, in order. */
export function pairColumns(data: Data, sets: readonly string[][], names: readonly string[], reading: Reading): Groups {
  const [first] = sets;
  const columns = reading.statistic.columns?.(first) ?? first;
  if (sets.some((set) => set.length !== columns.length)) {
    throw new RedealError(
      "INVALID_OPTION",
      `${reading.statistic.name} reads ${columns.length} of the columns, so each entry of paired must name that many.`,
    );
  }
  // A statistic that names the first set's columns may take them in another order.
  const byName = columns.every((column) => first.includes(column));
  const ordered = byName ? sets.map((set) => columns.map((column) => set[first.indexOf(column)])) : sets;
  return readPairs(sourceOf(data), names, ordered, columns, reading);
}

/** Groups that are data sets, paired by the column `id`, or else by position. */
export function pairSets(sets: readonly DataSet[], id: string | undefined, reading: Reading): Groups {
  const design = [...(reading.scheme.columns ?? []), ...(reading.weight === undefined ? [] : [reading.weight])];
  const own = sets.map(({ name, source }) =>
    inPlace(show(name), () => {
      const available = source.names.filter((column) => column !== id && !design.includes(column));
      const columns = reading.statistic.columns?.(available) ?? available;
      // Read alone first, so that an error points into this data set and not into the joined one.
      const all = [...columns, ...design.filter((column) => source.names.includes(column)), ...(id ? [id] : [])];
      const { table, dropped } = readColumns(source, all, { missing: reading.missing });
      return { columns, rows: table.n + dropped };
    }),
  );
  const orders = id === undefined ? undefined : joinById(sets, id);
  const odd = own.findIndex(({ rows }) => rows !== own[0].rows);
  if (odd > 0) {
    throw new RedealError("UNEQUAL_COLUMNS", [
      `${show(sets[0].name)} has ${own[0].rows} rows and ${show(sets[odd].name)} has ${own[odd].rows}, so they cannot `,
      "be paired by position. Pair them by ",
      { option: "id" },
      ", or leave out ",
      { option: "paired" },
      " if the groups are independent.",
    ]);
  }
  const describe = (pair: number): Text =>
    id === undefined ? ["the pair at ", { row: pair }] : `the id ${show(cellsAt(sets[0].source, id)[pair])}`;
  const joined = new Map<string, ArrayLike<unknown>>();
  for (const column of design) {
    if (sets.some(({ source }) => source.names.includes(column))) {
      joined.set(column, sharedCells(sets, orders, column, describe));
    } else readColumns(sets[0].source, [column]);
  }
  const renamed = own.map(({ columns }, k) =>
    columns.map((column) => {
      const name = `${column} of ${show(k)}`;
      joined.set(name, cellsAt(sets[k].source, column, orders?.[k]));
      return name;
    }),
  );
  const source = { names: [...joined.keys()], cells: (name: string) => joined.get(name) as ArrayLike<unknown> };
  const names = sets.map(({ name }) => name);
  return readPairs(source, names, renamed, own[0].columns, reading);
}
