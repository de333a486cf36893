// Groups that were measured on the same items, as a comparison and a ranking both read them.

import {
  type Labels,
  labelsOf,
  list,
  portable,
  RedealError,
  rowsOf,
  type Scheme,
  type Statistic,
  show,
  type Table,
  type Text,
} from "@redeal/core";
import { gather, ITEM, type Job, select, sortByLabel, takeRows, unitsBetween } from "@redeal/core/engine";
import { bySet } from "./contrasts.js";
import { ORIGIN } from "./origin.js";
import type { Group } from "./split.js";

/** The error for groups that each lack the ids in their entry of `lacking`. @internal */
export function unmatchedIds(names: readonly string[], lacking: readonly (readonly string[])[]): RedealError {
  const found = lacking.flatMap((ids, g) =>
    ids.length > 0 ? `${show(names[g])} lacks ${ids.length === 1 ? "1 id" : `${ids.length} ids`}: ${list(ids)}. ` : [],
  );
  return new RedealError("UNMATCHED_ID", [
    ["Every group needs each id. ", found.slice(0, 3), found.length > 3 ? `${found.length - 3} more lack some. ` : ""],
    "Add those rows, or remove those ids from every group, though leaving out items that one failed on biases the result. ",
    ["If the groups have different items, leave out ", { option: "id" }, "."],
  ]);
}

/** How the groups' rows line up. @internal */
export interface Matched {
  /** Each group's rows, in the order of their items. */
  readonly each: readonly Int32Array[];
  /** Whether they match one for one, in item and in weight. */
  readonly aligned: boolean;
  /** Whether they do so with one row for each item. */
  readonly single: boolean;
}

/**
 * Lines up the groups of a table by its column `ITEM`. Each needs every item, but up to `excused` gaps may come from rows that
 * were dropped, and those items then go from all. @internal
 */
export function matchItems(table: Table, groups: Labels, excused = 0): Matched {
  const [items, { weights }] = [labelsOf(table, ITEM), table];
  const { codes, levels } = items;
  const { rows, bounds } = sortByLabel(groups, sortByLabel(items).rows);
  const all = groups.levels.map((_, g) => rows.subarray(bounds[g], bounds[g + 1]));
  const lacking = all.map((own) => {
    const seen = new Uint8Array(levels.length);
    for (let i = 0; i < own.length; i++) seen[codes[own[i]]] = 1;
    return seen.includes(0) ? levels.filter((_, code) => !seen[code]) : [];
  });
  if (lacking.reduce((gaps, ids) => gaps + ids.length, 0) > excused) throw unmatchedIds(groups.levels, lacking);
  const lost = new Set(lacking.flat());
  const each = lost.size > 0 ? all.map((own) => own.filter((row) => !lost.has(levels[codes[row]]))) : all;
  const [first] = each;
  const aligned = each.every((own) => {
    if (own.length !== first.length) return false;
    for (let i = 0; i < own.length; i++)
      if (codes[own[i]] !== codes[first[i]] || (weights && weights[own[i]] !== weights[first[i]])) return false;
    return true;
  });
  return { each, aligned, single: aligned && first.length === levels.length - lost.size };
}

/** Throws `code` if an item's rows lie in different clusters or strata. `where` says where a row is. @internal */
export function checkWhole(table: Table, scheme: Scheme, code: string, where: (row: number) => Text): void {
  const items = labelsOf(table, ITEM);
  for (const column of scheme.columns ?? []) {
    const [{ codes, levels }, firsts] = [labelsOf(table, column), new Int32Array(items.levels.length).fill(-1)];
    for (let row = 0; row < codes.length; row++) {
      const item = items.codes[row];
      if (firsts[item] < 0) firsts[item] = row;
      if (codes[firsts[item]] === codes[row]) continue;
      const [first, other] = [firsts[item], row].map((at) => [show(levels[codes[at]]), " ", where(at)]);
      throw new RedealError(code, [
        [`The item ${show(items.levels[item])} has two values in column ${show(column)}: `, first, " and ", other],
        ". A cluster or stratum must hold whole items. Correct one, or if ids start again in each, make them unique.",
      ]);
    }
  }
}

/** A scheme that keeps the rows of an item together, reported as `name`. Its columns must be constant within an item. @internal */
export function wholeItems(scheme: Scheme, name = scheme.name): Scheme {
  return portable<Scheme>(ORIGIN, "wholeItems", [scheme, name], {
    name,
    columns: [...(scheme.columns ?? []), ITEM],
    fit(table, columns, model) {
      const sampler = scheme.fit(table, columns, model);
      const { sample, kind, draw, pool } = sampler;
      if (sample.units && scheme.columns?.length && kind !== "serial") return sampler;
      if (sample.units || draw || pool) {
        throw new RedealError("UNSUPPORTED", [
          [`The ${scheme.name} scheme would part the rows of an item. Give it the id as its `, { option: "cluster" }],
          ", or use the default scheme.",
        ]);
      }
      // The scheme orders one row of each item, in its strata, and the other rows follow theirs.
      const { codes, levels } = labelsOf(table, ITEM);
      const places = new Int32Array(levels.length).fill(-1);
      for (let row = 0; row < codes.length; row++) places[codes[row]] = row;
      const ones = places.filter((row) => row >= 0);
      const over = scheme.fit(takeRows(table, ones), columns, model);
      const items = rowsOf(over.sample).map((k) => codes[ones[k]]);
      for (let unit = 0; unit < items.length; unit++) places[items[unit]] = unit;
      const { rows, bounds } = sortByLabel({ codes: gather(places, codes, codes.slice()), levels: items });
      const label = (unit: number): string => `the item ${show(levels[items[unit]])}`;
      return { ...over, sample: { table, rows, units: unitsBetween(bounds), strata: over.sample.strata }, label };
    },
  });
}

/** Groups whose rows are aligned, as a set of columns for each beside those of `shared`. One pass then scores them all. @internal */
export function widened(
  shared: Table,
  groups: readonly Pick<Group, "name" | "table">[],
  { statistic, columns }: Pick<Job, "statistic" | "columns">,
): { statistic: Statistic; table: Table; columns: string[] } {
  const sets = groups.map((_, g) => columns.map((column) => `${column} of group ${g + 1}`));
  const own = groups.flatMap(({ table }, g) => [...select(table, columns, sets[g]).columns]);
  const names = groups.map(({ name }) => name);
  const table = { ...shared, columns: new Map([...shared.columns, ...own]) };
  return { statistic: bySet(statistic, columns, sets, names), table, columns: sets.flat() };
}
