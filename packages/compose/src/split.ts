import {
  type Column,
  type Labels,
  labelsOf,
  type Sample,
  show,
  strataOf,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import {
  checkLimit,
  counting,
  eachRow,
  gather,
  lazy,
  select,
  sortByLabel,
  stackTables,
  takeRows,
  UnitPicker,
  unitsBetween,
} from "@redeal/core/engine";
import { startsOf } from "./join.js";

/** More groups than this are more likely a column of ids, named by mistake. */
export const MOST_GROUPS = 10_000;

/** The rows that share one value of a column. */
export interface Group {
  /** That value, as text. */
  readonly name: string;
  /** Its rows in the whole table, ascending. */
  readonly rows: Int32Array;
  /** The first of them, if they have no gaps. */
  readonly first: number | undefined;
  /** Those rows, as a table of their own. */
  readonly table: Table;
}

/** A table in groups. */
export interface Split {
  /** One for each value of the column. */
  readonly groups: readonly Group[];
  /** For each row, its group. */
  codes(): Int32Array;
  /** For each row, its place in its group. */
  places(): Int32Array;
}

/** Whether ascending rows have no gaps. */
const isRange = (rows: Int32Array): boolean => rows[rows.length - 1] - rows[0] === rows.length - 1;

/** A table of some ascending rows. Where they lie together, it shares the columns' memory. */
export function tableAt(table: Table, rows: Int32Array): Table {
  if (!isRange(rows)) return takeRows(table, rows);
  const cut = <T extends Float64Array | Int32Array>(values: T): T =>
    values.subarray(rows[0], rows[0] + rows.length) as T;
  const part = (column: Column): Column => ("codes" in column ? { ...column, codes: cut(column.codes) } : cut(column));
  return {
    n: rows.length,
    columns: new Map([...table.columns].map(([name, column]) => [name, part(column)])),
    weights: table.weights && cut(table.weights),
    origins: table.origins ? cut(table.origins) : rows,
  };
}

function splitOf(groups: readonly Group[], n: number, codes?: Int32Array): Split {
  const byRow = (value: (g: number, place: number) => number): Int32Array => {
    const values = new Int32Array(n);
    for (const [g, { rows }] of groups.entries()) for (let i = 0; i < rows.length; i++) values[rows[i]] = value(g, i);
    return values;
  };
  return { groups, codes: lazy(() => codes ?? byRow((g) => g)), places: lazy(() => byRow((_, place) => place)) };
}

/** The tables that {@link stacked} made, with the column that names their groups. */
const stacks = new WeakMap<Table, Split & { readonly column: string }>();

/**
 * The rows of some groups with the same columns, one group after another, and a `column` that names them. Groups that run
 * apart never read the whole, so it is put together only when something does.
 */
export function stacked(parts: readonly Pick<Group, "name" | "table">[], column: string): Table {
  const starts = startsOf(parts.map(({ table }) => table.n));
  const groups = parts.map(({ name, table }, g): Group => {
    const rows = lazy(() => counting(table.n).map((row) => starts[g] + row));
    return {
      name,
      table,
      first: starts[g],
      get rows() {
        return rows();
      },
    };
  });
  const split = splitOf(groups, starts[parts.length]);
  const whole = lazy(() =>
    withColumn(stackTables(parts.map(({ table }) => table)), column, {
      codes: split.codes(),
      levels: parts.map(({ name }) => name),
    }),
  );
  const table: Table = {
    n: starts[parts.length],
    weights: parts[0].table.weights && whole().weights,
    get columns() {
      return whole().columns;
    },
    get origins() {
      return whole().origins;
    },
  };
  // Text that each group coded for itself gets one set of levels from the whole.
  const levelsOf = ({ columns }: Table, name: string): unknown =>
    (columns.get(name) as Partial<Labels> | undefined)?.levels;
  const agree = [...parts[0].table.columns.keys()].every((name) =>
    parts.every((part) => levelsOf(part.table, name) === levelsOf(parts[0].table, name)),
  );
  if (agree) stacks.set(table, { ...split, column });
  return table;
}

/** A group for each value of `column` that occurs, in alphabetical or numeric order. Each has the columns `kept`, or all. */
export function splitBy(table: Table, column: string, kept?: readonly string[]): Split {
  const known = stacks.get(table);
  if (known?.column === column) return known;
  const labels = labelsOf(table, column);
  const { rows, bounds } = sortByLabel(labels);
  const present = [...labels.levels.keys()].filter((code) => bounds[code] < bounds[code + 1]);
  checkLimit(
    "groups",
    present.length,
    MOST_GROUPS,
    `Check that ${show(column)} holds groups, not ids or measurements.`,
  );
  const groups = present.map((code) => {
    const own = rows.subarray(bounds[code], bounds[code + 1]);
    return {
      name: labels.levels[code],
      rows: own,
      first: isRange(own) ? own[0] : undefined,
      table: tableAt(kept ? select(table, kept) : table, own),
    };
  });
  return splitOf(groups, table.n, present.length === labels.levels.length ? labels.codes : undefined);
}

/** The units of a sample of the whole table, with only the rows of group `g`, numbered as they are there. Some may be empty. */
export function restrict(sample: Sample, split: Split, g: number): Sample & Required<Pick<Sample, "units">> {
  const [{ groups }, codes, places] = [split, split.codes(), split.places()];
  const count = sample.rows?.length ?? sample.table.n;
  const [kept, before] = [new Int32Array(count), new Int32Array(count + 1)];
  for (let i = 0; i < count; i++) {
    const row = sample.rows ? sample.rows[i] : i;
    kept[before[i]] = places[row];
    before[i + 1] = before[i] + Number(codes[row] === g);
  }
  const at = (positions: Int32Array): Int32Array => gather(before, positions, new Int32Array(positions.length));
  const units = sample.units ? { starts: at(sample.units.starts), ends: at(sample.units.ends) } : unitsBetween(before);
  return { ...sample, table: groups[g].table, rows: kept.slice(0, before[count]), units };
}

/** The part of a sample that lies in group `g`. Empty units and strata go. */
export function partOf(sample: Sample, split: Split, g: number): Sample {
  const { table, rows, units } = restrict(sample, split, g);
  const filled = counting(units.starts.length).filter((u) => units.starts[u] < units.ends[u]);
  const strata = [0];
  for (let h = 1, i = 0, bounds = strataOf(sample); h < bounds.length; h++) {
    while (filled[i] < bounds[h]) i++;
    if (i > strata[strata.length - 1]) strata.push(i);
  }
  const picked = new UnitPicker().pick({ table, rows, units }, filled, Int32Array.from(strata));
  const weights = sample.weights && gather(sample.weights, filled, new Float64Array(filled.length));
  return { ...picked, units: sample.units && picked.units, weights };
}

/** Stands for a unit with rows of several groups. */
export const SHARED = -1;

/** The group of each unit, or {@link SHARED}, given the group of each row. */
export function groupsOfUnits(sample: Sample, codes: Int32Array): Int32Array {
  const owners = new Int32Array(unitCount(sample));
  let last = -1;
  eachRow(sample, (row, unit) => {
    owners[unit] = unit !== last || owners[unit] === codes[row] ? codes[row] : SHARED;
    last = unit;
  });
  return owners;
}

/** Whether each stratum holds rows of only one group, given that of each unit. */
export function strataSeparate(sample: Sample, owners: Int32Array): boolean {
  const strata = strataOf(sample);
  return strata
    .subarray(1)
    .every((end, h) => owners.subarray(strata[h], end).every((g) => g !== SHARED && g === owners[strata[h]]));
}
