import {
  checkLimit,
  checkScheme,
  type Data,
  iid,
  type Job,
  jobOf,
  type Key,
  labelsOf,
  type Missing,
  RedealError,
  type Scheme,
  type Statistic,
  show,
  takeRows,
} from "@redeal/core";
import { select } from "./tables.js";

/** More groups than this are more likely a column of ids, named by mistake. */
export const MOST_GROUPS = 10_000;

/** One group, as the bootstrap that it would be alone. */
export interface Group {
  readonly name: string;
  readonly job: Job;
}

/** The data as groups whose tables have the same columns. */
export interface Groups {
  readonly groups: readonly Group[];
  /** Whether row i of each group is the same item. */
  readonly paired: boolean;
  readonly dropped: number;
}

/** What every way of reading groups needs. */
export interface Reading {
  readonly statistic: Statistic;
  readonly scheme: Scheme;
  readonly missing: Missing | undefined;
  readonly key: Key;
}

/** The scheme of some options, checked. */
export function schemeOf({ scheme = iid() }: { readonly scheme?: Scheme }): Scheme {
  return checkScheme(scheme);
}

/** A group for each value of `column`, in alphabetical or numeric order. Rows keep their order. */
export function splitBy(data: Data, column: string, { statistic, scheme, missing, key }: Reading): Groups {
  const design = scheme.columns ?? [];
  const { job, dropped } = jobOf(
    data,
    statistic,
    { scheme: { ...scheme, columns: [...design, column] }, missing },
    key,
  );
  const { codes, levels } = labelsOf(job.table, column);
  checkLimit("groups", levels.length, MOST_GROUPS, `Check that ${show(column)} holds groups, not ids or measurements.`);
  const sizes = new Int32Array(levels.length);
  for (let row = 0; row < codes.length; row++) sizes[codes[row]]++;
  const rows = Array.from(sizes, (size) => new Int32Array(size));
  for (let row = codes.length - 1; row >= 0; row--) rows[codes[row]][--sizes[codes[row]]] = row;
  const used = select(job.table, [...job.columns, ...design]);
  const groups = levels.flatMap((name, g) => {
    if (rows[g].length === 1) {
      const remedy = "Resampling needs at least two: merge that group with another, or leave it out.";
      throw new RedealError("TOO_FEW_ROWS", `Group ${show(name)} of column ${show(column)} has one row. ${remedy}`);
    }
    return rows[g].length > 0 ? [{ name, job: { ...job, scheme, table: takeRows(used, rows[g]) } }] : [];
  });
  return { groups, paired: false, dropped };
}
