import { checkWhole, matchItems, wholeItems } from "@redeal/compose";
import { labelsOf, type Scheme, show, withColumn } from "@redeal/core";
import { ITEM, select, takeRows } from "@redeal/core/engine";
import type { Groups } from "./groups.js";
import { combined } from "./keys.js";
import { GROUP, stack } from "./tables.js";

/**
 * Groups of rows, paired by the item that `columns` name. With one row of each item in each group, they become pairs of
 * rows. Otherwise an item's samples are drawn together, as a cluster.
 */
export function pairedByItem(found: Groups, columns: readonly string[], scheme: Scheme): Groups {
  const whole = stack(found.groups);
  const [sides, { codes, levels }] = [labelsOf(whole, GROUP), combined(whole, columns)];
  const table = withColumn(select(whole, [...found.groups[0].table.columns.keys()]), ITEM, { codes, levels });
  checkWhole(table, scheme, "CONFLICTING_LABELS", (row) => `in ${show(sides.levels[sides.codes[row]])}`);
  const { each, single } = matchItems(table, sides, found.dropped);
  const groups = each.map((rows, g) => ({ name: sides.levels[g], table: takeRows(table, rows) }));
  const dropped = each.reduce((left, rows) => left - rows.length, found.dropped + table.n);
  if (single) return { ...found, groups, dropped, paired: true };
  const name = scheme.fit(table, []).sample.units ? scheme.name : "cluster";
  return { ...found, groups, dropped, items: wholeItems(scheme, name) };
}
