import { parse } from "node:path";
import type { DesignOptions } from "@redeal/compare";
import { type Data, type Diagnostic, list, RedealError, type Scheme } from "@redeal/core";
import { prefixed } from "@redeal/core/engine";
import { type ColumnRequest, type FileTable, labelKey } from "@redeal/io";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { pairsWithGaps, type Read, withGaps } from "./gaps.js";
import {
  asked,
  checkFormats,
  designOf,
  fold,
  nameOf,
  numberLabels,
  read,
  readAnother,
  Spellings,
  valueColumns,
  type Wanted,
} from "./input.js";
import type { Measures } from "./statistics.js";

/** The flags that say which rows are compared with which. */
export interface GroupFlags extends Flags {
  group?: string;
  id?: string;
  paired?: true;
  names?: string[];
  by?: string[];
  adjust?: string;
  margin?: number;
  failIfWorseThan?: number | Record<string, number>;
}

/** The files of a comparison, as the library takes them. */
export interface Groups {
  readonly data: Data;
  readonly design: DesignOptions;
  /** What reading the files found. */
  readonly notes: readonly Diagnostic[];
  /** Where the values came from, in words. */
  readonly source: string;
}

/** The columns that go with each row: those of the design, the keys and the covariate. */
function besideOf(scheme: Scheme, flags: GroupFlags): ColumnRequest[] {
  const keys = (flags.by ?? []).flatMap((name) => asked(name, "label"));
  return [...designOf([scheme], flags), ...keys, ...asked(flags.adjust, "number")];
}

/** The group that `--baseline` names, in whatever letter case. */
function baselineIn(levels: Iterable<unknown>, baseline: string | undefined): string | undefined {
  if (baseline === undefined) return undefined;
  const names = [...new Set(levels)].map(String);
  const alike = names.filter((name) => fold(labelKey(name)) === fold(labelKey(baseline)));
  return alike.length === 1 ? alike[0] : baseline;
}

/** The shortest names that tell the files apart. */
function namesOf(paths: readonly string[]): string[] | undefined {
  const forms = [(path: string) => parse(nameOf(path)).name, nameOf, (path: string) => path];
  return forms.map((form) => paths.map(form)).find((names) => new Set(names).size === names.length);
}

/** The columns of one file that a comparison reads, and the names of the statistic's. */
async function readOne(path: string, measures: Measures, scheme: Scheme, flags: GroupFlags) {
  const { group, id } = flags;
  const columns = [...measures.columns, ...besideOf(scheme, flags), ...asked(group, "label"), ...asked(id, "id")];
  const table = await read(path, { columns, rest: measures.rest }, flags);
  const values = valueColumns(measures, table.names);
  const data = new Spellings(flags.positive).apply(table.columns, values);
  const sample: Groups = {
    data: table.data(),
    design: {},
    notes: table.diagnostics,
    source: `${values.join(", ")} in ${nameOf(path)}`,
  };
  return { sample, values, data };
}

/** Reads one file as a single sample. */
export const readSample: typeof readGroups = async ([path], ...rest) => (await readOne(path, ...rest)).sample;

async function fromOneFile(path: string, measures: Measures, scheme: Scheme, flags: GroupFlags): Promise<Groups> {
  const { group, id, names } = flags;
  if (group === undefined && measures.sets.length < 2) {
    throw usage("--paired needs the columns of at least two groups, as in --column before --column after.");
  }
  const { sample, values, data } = await readOne(path, measures, scheme, flags);
  const baseline = baselineIn(group === undefined ? (names ?? values) : data[group], flags.baseline);
  if (group !== undefined && (flags.margin ?? flags.failIfWorseThan) !== undefined && baseline === undefined) {
    const levels = list([...new Set<unknown>(data[group])].map(String));
    const problem = `A verdict depends on which group is the baseline, and their order does not tell: ${levels}.`;
    throw new RedealError("BASELINE_REQUIRED", `${problem} Name it with --baseline.`);
  }
  const design = group === undefined ? { paired: measures.sets, names, baseline } : { group, id, baseline };
  return { ...sample, design };
}

async function fromFiles(
  paths: readonly string[],
  measures: Measures,
  scheme: Scheme,
  flags: GroupFlags,
): Promise<Groups> {
  const { id, paired } = flags;
  // Under --by, the library pairs ids within each key, and every file has its own keys.
  const pairs = (id !== undefined && flags.by === undefined) || paired === true;
  const design = besideOf(scheme, flags);
  const spellings = new Spellings(flags.positive);
  const tables: (FileTable & Read)[] = [];
  for (const [k, path] of paths.entries()) {
    // The first file may hold the pairs' clusters, strata and weights for all.
    const optional = pairs && k > 0;
    const columns = [...measures.columns, ...asked(id, "id"), ...design.map((column) => ({ ...column, optional }))];
    const gaps = new Map<number, string | undefined>();
    const onDrop: Wanted["onDrop"] = (position, ids) => void gaps.set(position, ids.get(id as string));
    const table = await readAnother(path, { columns, rest: measures.rest, onDrop }, flags);
    spellings.apply(table.columns, [
      ...valueColumns(measures, table.names),
      ...(flags.strata === undefined ? [] : [flags.strata]),
      ...(flags.by ?? []),
    ]);
    tables.push({ ...table, gaps });
  }
  numberLabels(
    tables,
    [...measures.columns, ...design].filter(({ name }) => name !== id),
    flags,
  );
  checkFormats(tables, flags);
  const names = flags.names ?? namesOf(paths);
  const baseline = names?.[paths.indexOf(flags.baseline as string)] ?? baselineIn(names ?? [], flags.baseline);
  const notes = tables.flatMap(({ diagnostics }, k) =>
    diagnostics.map((found) => prefixed(`${nameOf(paths[k])}: `, found)),
  );
  const shared = design.map(({ name }) => name);
  const values = new Set(tables.flatMap((table) => valueColumns(measures, table.names)));
  return {
    data: pairs
      ? pairsWithGaps(tables, id, shared)
      : tables.map(({ columns, gaps }) => withGaps(columns, [...gaps.keys()])),
    design: { id, paired, names, baseline },
    notes,
    source: `${[...values].join(", ")} in ${paths.map(nameOf).join(", ")}`,
  };
}

/** Reads what `redeal compare` is to compare. */
export function readGroups(
  paths: readonly string[],
  measures: Measures,
  scheme: Scheme,
  flags: GroupFlags,
): Promise<Groups> {
  return paths.length === 1
    ? fromOneFile(paths[0], measures, scheme, flags)
    : fromFiles(paths, measures, scheme, flags);
}
