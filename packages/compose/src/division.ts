// Whether the groups of a column are samples of their own, or domains of one design.

import {
  iid,
  isRedealError,
  type ModelSpec,
  portable,
  RedealError,
  type Sample,
  type Sampler,
  type Scheme,
  type Statistic,
  strataOf,
  type Table,
} from "@redeal/core";
import { eachRow, keyOf, lazy, prepare, tooLittle } from "@redeal/core/engine";
import { domainsOf, hasDomains, isPartial, withPlaces } from "./domain.js";
import { ORIGIN } from "./origin.js";
import { type Group, groupsOfUnits, SHARED, type Split, splitBy, strataSeparate } from "./split.js";

/** What a statistic of groups asks of a scheme. */
export interface Asked {
  readonly column: string;
  /** What is computed in each group. */
  readonly statistics: readonly Statistic[];
}

/** A table in groups, and how they lie in a design. */
export interface Division extends Split {
  /** The scheme on the whole table, if it could tie groups together. */
  readonly whole: Sampler | undefined;
  /** Whether each stratum of `whole` holds only one group. */
  readonly separate: boolean;
  /** Whether groups must be drawn together: they share units, or the design leaves their sizes to chance. */
  readonly across: boolean;
  /** The scheme of each group's own run. */
  readonly scheme: Scheme;
}

const FIXED = Symbol.for("redeal.fixedGroups");

/** A scheme under which each group's size in each stratum was fixed, as it is in an experiment or in separate samples. @internal */
export function fixedGroups(scheme: Scheme): Scheme {
  const fit: Scheme["fit"] = (table, columns, model) => scheme.fit(table, columns, model);
  return portable(ORIGIN, "fixedGroups", [scheme], { ...scheme, fit, [FIXED]: true });
}

/** What `action` gives for a group, or why the group has too little data for it. */
export function attempt<T>({ name, table }: Group, action: () => T): T | RedealError {
  if (table.n < 2) return new RedealError("TOO_FEW_ROWS", "It has one row, and resampling needs at least two.");
  try {
    return action();
  } catch (error) {
    return tooLittle(name, error);
  }
}

/** Whether a statistic has a term that grows with its group. To any other, the group's size matters only to second order. */
function hasTotal(statistic: Statistic, groups: readonly Group[], available: readonly string[]): boolean {
  const columns = statistic.columns?.(available) ?? available;
  for (const group of statistic.model ? [] : groups) {
    const part = attempt(group, () =>
      prepare({ statistic, scheme: iid(), table: group.table, columns, key: keyOf(0) }),
    );
    if (!isRedealError(part)) return part.evaluator.terms.some(({ total }) => total);
  }
  return false;
}

/** Whether every stratum has the groups' units in the same proportions, two or more of each, which chance does not arrange. */
function isBalanced(sample: Sample, owners: Int32Array, count: number): boolean {
  const [bounds, sizes, cells] = [strataOf(sample), new Float64Array(count), new Float64Array(count)];
  for (const g of owners) sizes[g]++;
  return bounds.subarray(1).every((end, h) => {
    cells.fill(0);
    for (let unit = bounds[h]; unit < end; unit++) cells[owners[unit]]++;
    return cells.every((cell, g) => cell > 1 && cell * owners.length === sizes[g] * (end - bounds[h]));
  });
}

/** Whether every unit holds rows of every group. Each group alone then has the whole design. */
function isCrossed(sample: Sample, { groups, codes }: Split, units: number): boolean {
  const [lasts, owners] = [new Int32Array(groups.length).fill(-1), codes()];
  let cells = 0;
  eachRow(sample, (row, unit) => {
    cells += Number(lasts[owners[row]] !== unit);
    lasts[owners[row]] = unit;
  });
  return cells === units * groups.length;
}

/** Divides a table by a column. Groups keep the scheme itself, and so their quick runs, wherever that has a domain's law. */
export function divide(
  scheme: Scheme,
  table: Table,
  { column, statistics }: Asked,
  columns: readonly string[],
  model: ModelSpec | undefined,
): Division {
  const split = splitBy(table, column);
  const { groups } = split;
  const fixed = FIXED in scheme;
  const totals = lazy(() => statistics.some((statistic) => hasTotal(statistic, groups, columns)));
  const estimatesSizes = (): boolean => !fixed && table.weights !== undefined && totals();
  // Only a column, such as a cluster id, or the population's size can tie the rows of one group to those of another.
  const whole = scheme.columns?.length || estimatesSizes() ? scheme.fit(table, columns, model) : undefined;
  if (!whole) return { ...split, whole, separate: false, across: false, scheme };
  const { sample } = whole;
  const owners = groupsOfUnits(sample, split.codes());
  const [shared, separate] = [owners.includes(SHARED), strataSeparate(sample, owners)];
  const stratified = strataOf(sample).length > 2;
  const byChance = (): boolean =>
    stratified
      ? !fixed && (table.weights !== undefined || !isBalanced(sample, owners, groups.length))
      : estimatesSizes();
  const across = shared || (!separate && hasDomains(whole) && byChance());
  const division = { ...split, whole, separate, across, scheme };
  if (!across || isPartial(scheme) || !hasDomains(whole)) return division;
  if (isCrossed(sample, split, owners.length) || !(stratified || totals())) return division;
  const placed = groups.map((group) => ({ ...group, table: withPlaces(group.table, group.rows) }));
  return { ...division, groups: placed, scheme: domainsOf(scheme, table, columns, whole) };
}
