import { conflictIn } from "@redeal/compose";
import {
  type Labels,
  labelsOf,
  list,
  portable,
  RedealError,
  rowsOf,
  type Scheme,
  show,
  strataOf,
  type Table,
} from "@redeal/core";
import { gather, ITEM, rowIn, sortByLabel, unitsBetween } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";

/** Refuses an item that some group lacks, given each group's rows. */
export function checkMatched(items: Labels, groups: readonly { name: string; rows: Int32Array }[], id: string): void {
  const { codes, levels } = items;
  const lacking = groups.flatMap(({ name, rows }) => {
    const seen = new Uint8Array(levels.length);
    for (let i = 0; i < rows.length; i++) seen[codes[rows[i]]] = 1;
    return seen.includes(0) ? `${show(name)} lacks ${list(levels.filter((_, code) => !seen[code]))}.` : [];
  });
  if (lacking.length === 0) return;
  const more = lacking.length > 3 ? ` ${lacking.length - 3} more of the groups lack some.` : "";
  throw new RedealError("UNMATCHED_ID", [
    `Every group needs a score for each id of column ${show(id)}. ${lacking.slice(0, 3).join(" ")}${more} `,
    "Add those rows, or remove those ids from every group. If the groups have different items, leave out ",
    { option: "id" },
    ".",
  ]);
}

/** Refuses an item whose rows lie in different clusters or strata. */
export function checkWhole(table: Table, items: Labels, column: string): void {
  const labels = labelsOf(table, column);
  const rows = conflictIn(items, labels);
  if (!rows) return;
  const [first, other] = rows.map((row) => [show(labels.levels[labels.codes[row]]), " at ", rowIn(table, row)]);
  throw new RedealError("SPLIT_ITEM", [
    [`The item ${show(items.levels[items.codes[rows[0]]])} has two values in column ${show(column)}: `, first],
    [" and ", other, ". A cluster or stratum must hold whole items. If ids start again in each, make them unique."],
  ]);
}

/** A scheme that keeps the rows of an item together. Its columns must be constant within an item. @internal */
export function wholeItems(scheme: Scheme): Scheme {
  return portable<Scheme>(ORIGIN, "wholeItems", [scheme], {
    name: scheme.name,
    columns: [...(scheme.columns ?? []), ITEM],
    fit(table, columns, model) {
      const sampler = scheme.fit(table, columns, model);
      const { sample, kind, draw, pool } = sampler;
      if (sample.units && scheme.columns?.length && kind !== "serial") return sampler;
      if (sample.units || draw || pool) {
        throw new RedealError(
          "UNSUPPORTED",
          `The ${scheme.name} scheme would part the rows of an item. Give it the items as its clusters, or use a ` +
            "scheme that draws rows or clusters.",
        );
      }
      const { codes, levels } = labelsOf(table, ITEM);
      // Items are numbered as the scheme's order meets them, which keeps each stratum's together.
      const [order, numbers, names] = [rowsOf(sample), new Int32Array(levels.length).fill(-1), [] as string[]];
      for (const row of order) if (numbers[codes[row]] < 0) numbers[codes[row]] = names.push(levels[codes[row]]) - 1;
      const { rows, bounds } = sortByLabel({ codes: gather(numbers, codes, codes.slice()), levels: names });
      const strata = strataOf(sample).map((start) => (start < table.n ? numbers[codes[order[start]]] : names.length));
      const label = (unit: number): string => `the item ${show(names[unit])}`;
      const lone = strata.findIndex((start, h) => strata[h + 1] === start + 1);
      if (lone < 0) return { ...sampler, sample: { table, rows, units: unitsBetween(bounds), strata }, label };
      throw new RedealError(
        "TOO_FEW_UNITS",
        `Nothing shows how items differ, as ${label(strata[lone])} is the only one${strata.length > 2 ? " in its stratum. Merge small strata" : ". Add items"}.`,
      );
    },
  });
}
