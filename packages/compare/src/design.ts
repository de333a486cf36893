import { MOST_GROUPS } from "@redeal/compose";
import { checkColumn, type Data, LIMITS, list, RedealError, show, suggest, type Text } from "@redeal/core";
import { checkLimit, inPlace, jobOf, labelOfDate, sourceOf } from "@redeal/core/engine";
import { type Groups, groupsBy, keeping, type Reading, type Side, sideOf } from "./groups.js";
import { pairedByItem } from "./items.js";
import { pairColumns, pairSets } from "./pairs.js";

/** Which rows are compared with which. With none of `group`, `paired` and `id`, the data is a list of independent groups. */
export interface DesignOptions<C extends string = string> {
  /** The column that divides one data set into groups, which are independent unless `id` pairs them. */
  readonly group?: C;
  /**
   * Columns of one data set to compare row by row, such as `["before", "after"]`, or lists of them for a statistic
   * that reads several. `true` pairs a list of data sets by position.
   */
  readonly paired?: boolean | readonly (C | readonly C[])[];
  /**
   * The column that pairs rows by their item. Each id must be in every group: once in each of a list of data sets, and with
   * `group` any number of times.
   */
  readonly id?: C;
  /** Names for the listed data sets or paired columns. Default: A, B and so on, or the columns' own. */
  readonly names?: readonly string[];
  /** The group that the others are set against. Default: the first listed, or else the first level in order, on which no verdict may rest. */
  readonly baseline?: string | number | boolean | Date;
}

/** The keys of {@link DesignOptions}. */
export const DESIGN_OPTIONS: readonly string[] = ["group", "paired", "id", "names", "baseline"];

const invalid = (message: Text): RedealError => new RedealError("INVALID_OPTION", message);

const letter = (k: number): string => (k < 26 ? String.fromCharCode(65 + k) : String(k + 1));

function namesOf(given: DesignOptions["names"], fallback: string[]): readonly string[] {
  const names = given ?? fallback;
  const valid = Array.isArray(names) && names.every((name) => typeof name === "string");
  if (valid && names.length === fallback.length && new Set(names).size === names.length) return names;
  throw invalid([{ option: "names" }, ` must be ${fallback.length} different strings, one for each group.`]);
}

/** Whether a value is a data set, and not a number or a row of one. */
function isDataSet(value: unknown): boolean {
  if (typeof value !== "object" || value === null) return false;
  if (Array.isArray(value) || ArrayBuffer.isView(value) || value instanceof Map) return true;
  return Object.values(value).some((part) => typeof part === "object" && part !== null && !(part instanceof Date));
}

function fromList(data: Data, { paired, id, names: given }: DesignOptions, reading: Reading): Groups {
  if (!Array.isArray(data) || !data.every(isDataSet)) {
    throw invalid(
      'Say what to compare: { group: "arm" } for groups of rows, { paired: ["before", "after"] } for columns of the ' +
        "same rows, or a list of data sets such as [a, b], with { id } to pair them.",
    );
  }
  checkLimit("groups", data.length, MOST_GROUPS, "Pass rows as objects, and name their group column.");
  const names = namesOf(
    given,
    data.map((_, k) => letter(k)),
  );
  if (data.length < 2) return { groups: [], columns: [], paired: false, dropped: 0 };
  if (id !== undefined || paired) {
    const sets = names.map((name, k) => ({ name, source: inPlace(show(name), () => sourceOf(data[k])) }));
    return pairSets(sets, id === undefined ? id : checkColumn("id", id), reading);
  }
  const read = names.map((name, k) =>
    inPlace(show(name), () => jobOf(data[k], reading.statistic, reading, reading.key)),
  );
  return {
    groups: read.map(({ job }, k) => sideOf(names[k], job.table, job.columns, read[0].job.columns, reading)),
    columns: read[0].job.columns,
    paired: false,
    dropped: read.reduce((sum, { dropped }) => sum + dropped, 0),
  };
}

function fromColumns(data: Data, paired: readonly unknown[], given: DesignOptions["names"], reading: Reading): Groups {
  const sets = paired.map((set) => [set].flat().map((column) => checkColumn("Each entry of paired", column)));
  if (sets.length < 2) return { groups: [], columns: [], paired: true, dropped: 0 };
  // A set goes by the column that the others do not have, as a score does beside a shared label.
  const own = sets.map(
    (set, k) => set.find((column) => sets.every((other) => other === set || !other.includes(column))) ?? letter(k),
  );
  return pairColumns(data, sets, namesOf(given, own), reading);
}

function read(data: Data, options: DesignOptions, given: Reading): Groups {
  const { group, paired, id, names } = options;
  const { by = [], adjust, scheme } = given;
  const reading = keeping(given, [...by, ...(adjust === undefined ? [] : [adjust])]);
  if (paired !== undefined && typeof paired !== "boolean" && !Array.isArray(paired)) {
    throw invalid(`paired must be true, or columns such as ["before", "after"], but was ${show(paired)}.`);
  }
  if (group !== undefined && (paired || names !== undefined)) {
    throw invalid(
      "group makes groups named by their levels, so it cannot go with paired or names. To pair their rows, name the id.",
    );
  }
  // Under `by`, an id may come again with each key.
  if (id !== undefined && (group !== undefined || by.length > 0)) {
    const withId = keeping(reading, [checkColumn({ option: "id" }, id)]);
    const found =
      group === undefined ? fromList(data, { names }, withId) : groupsBy(data, checkColumn("group", group), withId);
    return found.groups.length < 2 ? found : pairedByItem(found, [...by, id], scheme);
  }
  if (group !== undefined) return groupsBy(data, checkColumn("group", group), reading);
  if (id !== undefined && paired !== undefined && paired !== true) {
    throw invalid("id pairs a list of data sets, so paired must be left out.");
  }
  return Array.isArray(paired) ? fromColumns(data, paired, names, reading) : fromList(data, options, reading);
}

function baselineFirst(groups: readonly Side[], baseline: DesignOptions["baseline"]): readonly Side[] {
  if (baseline === undefined) return groups;
  const names = groups.map(({ name }) => name);
  // A column of booleans is held as 0s and 1s.
  const wanted = typeof baseline === "boolean" && !names.includes(String(baseline)) ? Number(baseline) : baseline;
  const at = names.indexOf(wanted instanceof Date ? labelOfDate(wanted) : String(wanted));
  if (at >= 0) return [groups[at], ...groups.filter((_, k) => k !== at)];
  throw new RedealError("UNKNOWN_GROUP", `There is no group ${show(baseline)}. ${suggest(String(baseline), names)}`);
}

/** Reads the groups that `options` describe, the baseline first. */
export function readDesign(data: Data, options: DesignOptions, reading: Reading): Groups {
  const found = read(data, options, reading);
  if (found.groups.length < 2) {
    const only = found.groups.length === 1 ? `, but there is only ${list([found.groups[0].name])}` : "";
    throw new RedealError("TOO_FEW_GROUPS", `A comparison needs at least two groups${only}.`);
  }
  const groups = baselineFirst(found.groups, options.baseline);
  const repeated = groups[0].table.n * (groups.length - 1);
  checkLimit("copies of the baseline's rows", repeated, LIMITS.rows, "Compare fewer groups in each call.");
  return { ...found, groups };
}

/** The rows that groups were read from. */
export function rowsIn({ groups, paired }: Groups): number {
  return paired ? groups[0].table.n : groups.reduce((sum, { table }) => sum + table.n, 0);
}
