import { conflictIn, groupsOfUnits, SHARED } from "@redeal/compose";
import { iid, labelsOf, list, RedealError, type Scheme, show, type Table, withColumn } from "@redeal/core";
import { counting, eachRow, ITEM, sortByLabel, takeRows } from "@redeal/core/engine";
import { cluster } from "@redeal/schemes";
import type { Groups, Side } from "./groups.js";
import { combined } from "./keys.js";
import { stack, unstack } from "./tables.js";

/** How many rows each group has of each item. */
function countsOf(sides: readonly Side[], items: number): Int32Array[] {
  return sides.map(({ table }) => {
    const counts = new Int32Array(items);
    for (const code of labelsOf(table, ITEM).codes) counts[code]++;
    return counts;
  });
}

function unmatched(sides: readonly Side[], counts: readonly Int32Array[], levels: readonly string[]): RedealError {
  const k = counts.findIndex((own) => own.includes(0));
  const lacking = levels.filter((_, item) => counts[k][item] === 0);
  const found = `${show(sides[k].name)} lacks ${lacking.length === 1 ? "1 id" : `${lacking.length} ids`} that another group has: ${list(lacking)}.`;
  const remedy =
    "Add the missing rows, or remove those ids: leaving out items that one side failed on biases the result.";
  return new RedealError("UNMATCHED_ID", `${found} ${remedy}`);
}

/** Throws unless all the rows of an item have one value of each of the scheme's columns. */
function checkWhole(table: Table, scheme: Scheme): void {
  const items = labelsOf(table, ITEM);
  for (const column of scheme.columns ?? []) {
    const labels = labelsOf(table, column);
    const rows = conflictIn(items, labels);
    if (!rows) continue;
    const [first, other] = rows.map((row) => show(labels.levels[labels.codes[row]]));
    const found = `For the id ${show(items.levels[items.codes[rows[0]]])}, column ${show(column)} is both ${first} and ${other}.`;
    throw new RedealError("CONFLICTING_LABELS", `${found} An item has one cluster and stratum: correct one of them.`);
  }
}

/** The scheme that keeps the rows of each item together. */
function byItem(table: Table, scheme: Scheme): Scheme {
  const sampler = scheme.fit(table, []);
  const { sample } = sampler;
  const plain = !sampler.draw && !sampler.pool;
  if (plain && !sample.units) return cluster(ITEM, { strata: scheme.columns?.[0] });
  const units = new Int32Array(table.n);
  eachRow(sample, (row, unit) => {
    units[row] = unit;
  });
  const items = cluster(ITEM).fit(table, []).sample;
  if (!sampler.pool && !groupsOfUnits(items, units).includes(SHARED)) return scheme;
  throw new RedealError("UNSUPPORTED", [
    `The ${scheme.name} scheme would part the samples of one item. Give it the id as its `,
    { option: "cluster" },
    ", or use the default scheme.",
  ]);
}

/**
 * Groups of rows, paired by the item that `columns` name. With one row of each item in each group, they become pairs of
 * rows. Otherwise an item's samples are drawn together, as a cluster.
 */
export function pairedByItem(found: Groups, columns: readonly string[], scheme: Scheme = iid()): Groups {
  const whole = stack(found.groups);
  const { codes, levels } = combined(whole, columns);
  const table = withColumn(whole, ITEM, { codes, levels });
  checkWhole(table, scheme);
  let [groups, dropped] = [unstack(table, found.groups), found.dropped];
  const counts = countsOf(groups, levels.length);
  const holes = counts.reduce((sum, own) => sum + own.filter((count) => count === 0).length, 0);
  // An item that lost one group's rows to missing values goes from all of them.
  if (holes > dropped) throw unmatched(groups, counts, levels);
  const isWhole = levels.map((_, item) => counts.every((own) => own[item] > 0));
  groups = groups.map(({ name, table: own }) => {
    const items = labelsOf(own, ITEM);
    const rows = (holes > 0 ? counting(own.n) : undefined)?.filter((row) => isWhole[items.codes[row]]);
    dropped += own.n - (rows?.length ?? own.n);
    return { name, table: rows ? takeRows(own, rows) : own };
  });
  const ordered = groups.map(({ name, table: own }) => ({
    name,
    table: takeRows(own, sortByLabel(labelsOf(own, ITEM)).rows),
  }));
  const single = counts.every((own) => own.every((count, item) => count === 1 || !isWhole[item]));
  const { weights } = ordered[0].table;
  if (
    single &&
    ordered.every(({ table: own }) => own.weights?.every((weight, row) => weight === weights?.[row]) ?? true)
  )
    return { ...found, groups: ordered, dropped, paired: true };
  return { ...found, groups, dropped, items: byItem(stack(groups), scheme) };
}
