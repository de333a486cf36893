import { byGroup, bySet, fixedGroups } from "@redeal/compose";
import {
  type BootstrapOptions,
  type Data,
  iid,
  type Labels,
  labelsOf,
  RedealError,
  type Statistic,
  show,
  type Table,
  withColumn,
} from "@redeal/core";
import {
  checkLimit,
  checkScheme,
  ITEM,
  type Job,
  type Key,
  readColumns,
  select,
  sortByLabel,
  sourceOf,
  takeRows,
} from "@redeal/core/engine";
import { overItems } from "./item-sums.js";
import { checkMatched, checkWhole, wholeItems } from "./items.js";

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

/** Whether the groups' rows match one for one, in item and in weight. */
function matches({ weights }: Table, { codes }: Labels, each: readonly Int32Array[]): boolean {
  const [first] = each;
  return each.every((rows) => {
    if (rows.length !== first.length) return false;
    for (let i = 0; i < rows.length; i++) {
      if (codes[rows[i]] !== codes[first[i]] || (weights && weights[rows[i]] !== weights[first[i]])) return false;
    }
    return true;
  });
}

/** The job with a set of columns for each group, so that one pass over the items scores them all. */
function widened(job: Job, names: readonly string[], each: readonly Int32Array[]): Job {
  const { statistic, scheme, table: long, columns } = job;
  const sets = names.map((_, g) => columns.map((column) => `${column} of group ${g + 1}`));
  const shared = takeRows(select(long, [...(scheme.columns ?? []), ITEM]), each[0]);
  const own = sets.flatMap((set, g) => [...takeRows(select(long, columns, set), each[g]).columns]);
  const table = { ...shared, columns: new Map([...shared.columns, ...own]) };
  return { ...job, statistic: bySet(statistic, columns, sets, names), table, columns: sets.flat() };
}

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
  const { rows, bounds } = sortByLabel(groups, sortByLabel(items).rows);
  const each = names.map((_, g) => rows.subarray(bounds[g], bounds[g + 1]));
  checkMatched(
    items,
    names.map((name, g) => ({ name, rows: each[g] })),
    id,
  );
  for (const column of design) checkWhole(table, items, column);
  const wide = matches(table, items, each);
  const single = wide && each[0].length === items.levels.length;
  const job = { ...long, table: withColumn(table, ITEM, items), scheme: single ? scheme : wholeItems(scheme) };
  return {
    ...field,
    items: items.levels.length,
    job: wide ? widened({ ...job, statistic, columns }, names, each) : overItems(job, scheme),
  };
}
