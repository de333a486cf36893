import { byGroup, splitBy } from "@redeal/compose";
import {
  type BootstrapOptions,
  type Data,
  iid,
  type PlainFunction,
  RedealError,
  type Scheme,
  type Seed,
  type Statistic,
  show,
  type Table,
} from "@redeal/core";
import { checkScheme, jobOf, type Key, keyOf, select, toStatistic } from "@redeal/core/engine";

/** One group's rows. */
export interface Side {
  readonly name: string;
  readonly table: Table;
}

/** The data as groups whose tables have the same columns. */
export interface Groups {
  readonly groups: readonly Side[];
  /** The statistic's columns. */
  readonly columns: readonly string[];
  /** Whether row i of each group is the same item. */
  readonly paired: boolean;
  readonly dropped: number;
  /** Set if the groups share items of several rows each: the scheme that draws those whole. */
  readonly items?: Scheme;
}

/** What every way of reading groups needs. */
export interface Reading extends Pick<BootstrapOptions, "missing" | "weight"> {
  readonly statistic: Statistic;
  readonly scheme: Scheme;
  readonly key: Key;
  /** Further columns that go with each row, as the scheme's do. */
  readonly by?: readonly string[];
  readonly adjust?: string;
}

/** How a call's options read its data. */
export function readingOf(
  statistic: Statistic | PlainFunction,
  { scheme: named, missing, weight }: Partial<BootstrapOptions>,
  seed: Seed,
): Reading {
  const ready = toStatistic(statistic);
  const scheme = named === undefined ? (ready.model?.scheme ?? iid()) : named;
  return { statistic: ready, scheme: checkScheme(scheme), missing, weight, key: keyOf(seed) };
}

/** A reading whose scheme also asks for `columns`, so that they are kept, and the statistic does not take them for its own. */
export function keeping(reading: Reading, columns: readonly string[]): Reading {
  const { scheme } = reading;
  return { ...reading, scheme: { ...scheme, columns: [...(scheme.columns ?? []), ...columns] } };
}

/** The group that reads the columns `from` of a table, where the statistic knows them as `columns`. */
export function sideOf(
  name: string,
  table: Table,
  from: readonly string[],
  columns: readonly string[],
  { scheme }: Reading,
): Side {
  const design = scheme.columns ?? [];
  return { name, table: select(table, [...design, ...from], [...design, ...columns]) };
}

/** A group for each value of `column`, in alphabetical or numeric order. Rows keep their order. */
export function groupsBy(data: Data, column: string, reading: Reading): Groups {
  const { job, dropped } = jobOf(data, byGroup(column, reading.statistic), reading, reading.key);
  const columns = job.columns.slice(0, -1);
  const kept = [...(reading.scheme.columns ?? []), ...columns];
  const groups = splitBy(job.table, column, kept).groups.map(({ name, table }) => {
    if (table.n > 1) return sideOf(name, table, columns, columns, reading);
    const remedy = "Resampling needs at least two: merge that group with another, or leave it out.";
    throw new RedealError("TOO_FEW_ROWS", `Group ${show(name)} of column ${show(column)} has one row. ${remedy}`);
  });
  return { groups, columns, paired: false, dropped };
}
