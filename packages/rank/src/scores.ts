import { byGroup, checkWhole, fixedGroups, matchItems, wholeItems, widened } from "@redeal/compose";
import {
  type BootstrapOptions,
  type Data,
  iid,
  labelsOf,
  RedealError,
  type Statistic,
  show,
  withColumn,
} from "@redeal/core";
import {
  checkLimit,
  checkScheme,
  ITEM,
  type Job,
  type Key,
  readColumns,
  rowIn,
  select,
  sourceOf,
  takeRows,
} from "@redeal/core/engine";
import { overItems } from "./item-sums.js";

/** Every pair is looked at in every resample, so the work grows with the square of this. */
export const MOST_RANKED = 1000;

/** The data as one job, whose terms are the groups' scores. */
export interface Field {
  readonly job: Job;
  readonly dropped: number;
  readonly rows: number;
  /** The groups, in the order of the terms. */
  readonly names: readonly string[];
  readonly items?: number;
}

/** How a call reads its data. */
export type Reading = Pick<BootstrapOptions, "scheme" | "missing" | "weight">;

function checkGroups(names: readonly string[], group: string): void {
  checkLimit("groups", names.length, MOST_RANKED, `Check that ${show(group)} holds groups, not ids or measurements.`);
  if (names.length > 1) return;
  throw new RedealError(
    "TOO_FEW_GROUPS",
    `Column ${show(group)} holds only ${show(names[0])}, and a ranking needs at least two groups.`,
  );
}

/** Reads long data: a row for each group, or for each group, item and sample. */
export function readScores(
  data: Data,
  statistic: Statistic,
  { group, id, scheme = iid(), missing, weight }: Reading & { group: string; id?: string },
  key: Key,
): Field {
  const source = sourceOf(data);
  const design = checkScheme(scheme).columns ?? [];
  const labels = id === undefined ? [group] : [group, id];
  const available = source.names.filter((name) => name !== weight && ![...design, ...labels].includes(name));
  const columns = statistic.columns?.(available) ?? available;
  const read = columns.filter((name) => name !== ITEM || id === undefined);
  const { table, dropped } = readColumns(source, [...read, ...labels, ...design], { missing, weight });
  const groups = labelsOf(table, group);
  const names = groups.levels;
  checkGroups(names, group);
  const field = { dropped, rows: table.n, names };
  const long = { statistic: byGroup(group, statistic), scheme, table, columns: [...columns, group], key };
  if (id === undefined)
    return { ...field, job: weight === undefined ? { ...long, scheme: fixedGroups(scheme) } : long };

  const items = labelsOf(table, id);
  const keyed = withColumn(table, ITEM, items);
  const { each, aligned, single } = matchItems(keyed, groups);
  checkWhole(keyed, scheme, "SPLIT_ITEM", (row) => ["at ", rowIn(table, row)]);
  const job = { ...long, table: keyed, scheme: single ? scheme : wholeItems(scheme) };
  if (!aligned) return { ...field, items: items.levels.length, job: overItems(job, scheme) };
  const sides = names.map((name, g) => ({ name, table: takeRows(select(keyed, columns), each[g]) }));
  const wide = widened(takeRows(select(keyed, [...design, ITEM]), each[0]), sides, { statistic, columns });
  return { ...field, items: items.levels.length, job: { ...job, ...wide } };
}
