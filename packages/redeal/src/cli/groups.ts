import { statSync } from "node:fs";
import { parse } from "node:path";
import type { DesignOptions } from "@redeal/compare";
import { type Data, isRedealError, type Missing, type Scheme } from "@redeal/core";
import { type ColumnRequest, type Columns, type FileTable, labelKey } from "@redeal/io";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import {
  asked,
  checkFormats,
  designOf,
  fold,
  nameOf,
  type Reading,
  read,
  readAnother,
  Spellings,
  valueColumns,
} from "./input.js";
import type { Measures } from "./statistics.js";

/** The flags that say which rows are compared with which. */
export interface GroupFlags extends Flags {
  group?: string;
  id?: string;
  paired?: true;
  names?: string[];
}

/** The files of a comparison, as the library takes them. */
export interface Groups {
  readonly data: Data;
  readonly design: DesignOptions & { readonly missing?: Missing };
  readonly readings: readonly Reading[];
  /** Where the values came from, in words. */
  readonly source: string;
}

const canReread = (path: string): boolean => path !== "-" && statSync(path).isFile();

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

async function fromOneFile(path: string, measures: Measures, scheme: Scheme, flags: GroupFlags): Promise<Groups> {
  const { group, names } = flags;
  if (group === undefined && measures.sets.length < 2) {
    throw usage("--paired needs the columns of at least two groups, as in --column before --column after.");
  }
  const columns = [...measures.columns, ...designOf([scheme], flags), ...asked(group, "label")];
  const table = await read(path, { columns, rest: measures.rest }, flags);
  const values = valueColumns(measures, table.names);
  const data = new Spellings(flags.positive).apply(table.columns, values);
  const baseline = baselineIn(group === undefined ? (names ?? values) : data[group], flags.baseline);
  const design = group === undefined ? { paired: measures.sets, names, baseline } : { group, baseline };
  return { data, design, readings: [table], source: `${values.join(", ")} in ${nameOf(path)}` };
}

/** Puts back, with no values, the ids whose rows were dropped: their partners must be dropped too, and not be orphans. */
async function withDroppedIds(path: string, table: FileTable, id: string, flags: Flags): Promise<FileTable> {
  if (table.dropped === 0 || !canReread(path)) return table;
  const all = await readAnother(path, { columns: asked(id, "id") }, { ...flags, categorical: undefined });
  const kept = new Map<unknown, number>();
  for (const key of table.columns[id]) kept.set(key, (kept.get(key) ?? 0) + 1);
  // Counted off one by one, so that a repeated id is still found out.
  const lost = (all.columns[id] as string[]).filter(
    (key) => (kept.set(key, (kept.get(key) ?? 0) - 1).get(key) ?? 0) < 0,
  );
  const padded = Object.entries(table.columns).map(([name, cells]) => [
    name,
    [...cells, ...lost.map((key) => (name === id ? key : null))],
  ]);
  return { ...table, columns: Object.fromEntries(padded), dropped: table.dropped - lost.length };
}

async function fromFiles(
  paths: readonly string[],
  measures: Measures,
  scheme: Scheme,
  flags: GroupFlags,
): Promise<Groups> {
  const { id, paired } = flags;
  const design = designOf([scheme], flags);
  const spellings = new Spellings(flags.positive);
  const tables: FileTable[] = [];
  for (const path of paths) {
    const wanted = (more: readonly ColumnRequest[]) => ({
      columns: [...measures.columns, ...asked(id, "id"), ...more],
      rest: measures.rest,
    });
    const table = await readAnother(path, wanted(design), flags).catch((error) => {
      // The first file may hold the pairs' clusters and strata for all.
      const shared = tables.length > 0 && (id !== undefined || paired) && design.length > 0;
      if (!(shared && isRedealError(error) && error.code === "UNKNOWN_COLUMN" && canReread(path))) throw error;
      return readAnother(path, wanted([]), flags);
    });
    if (paired && table.dropped > 0) {
      throw usage(
        `--missing drop would shift the rows of ${nameOf(path)} against their partners. Pair them with --id.`,
      );
    }
    spellings.apply(table.columns, [
      ...valueColumns(measures, table.names),
      ...(flags.strata === undefined ? [] : [flags.strata]),
    ]);
    tables.push(id === undefined ? table : await withDroppedIds(path, table, id, flags));
  }
  checkFormats(tables, flags);
  const names = flags.names ?? namesOf(paths);
  const baseline = names?.[paths.indexOf(flags.baseline as string)] ?? baselineIn(names ?? [], flags.baseline);
  const readings = tables.map(({ dropped, diagnostics }, k) => ({
    dropped,
    diagnostics: diagnostics.map(({ code, message }) => ({ code, message: `${nameOf(paths[k])}: ${message}` })),
  }));
  const values = new Set(tables.flatMap((table) => valueColumns(measures, table.names)));
  return {
    data: tables.map((table): Columns => table.columns),
    design: { id, paired, names, baseline, missing: flags.missing },
    readings,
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
