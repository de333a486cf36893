import { parse } from "node:path";
import type { DesignOptions } from "@redeal/compare";
import { type Data, diagnostic, type Missing, type Scheme } from "@redeal/core";
import { type Columns, type FileTable, labelKey } from "@redeal/io";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import {
  asked,
  checkFormats,
  designOf,
  fold,
  nameOf,
  numberLabels,
  type Reading,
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
}

/** The files of a comparison, as the library takes them. */
export interface Groups {
  readonly data: Data;
  readonly design: DesignOptions & { readonly missing?: Missing };
  readonly readings: readonly Reading[];
  /** Where the values came from, in words. */
  readonly source: string;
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

/** The rows that a read dropped: the position of each, and its id if it has one. */
type Gaps = Map<number, string | undefined>;

/** Puts dropped rows back in their places, with no values, so that their partners are dropped too. */
function withGaps(table: FileTable, gaps: Gaps, id: string | undefined): FileTable {
  if (gaps.size === 0) return table;
  const padded = Object.entries(table.columns).map(([name, cells]) => {
    let next = 0;
    const all = Array.from({ length: table.n + table.dropped }, (_, position) => {
      if (!gaps.has(position)) return [cells[next++]];
      const key = gaps.get(position);
      // A row that lacks its id has no partner to drop.
      return id !== undefined && key === undefined ? [] : [name === id ? key : null];
    });
    return [name, all.flat()];
  });
  const columns: Columns = Object.fromEntries(padded);
  return { ...table, columns, dropped: table.n + table.dropped - columns[table.names[0]].length };
}

async function fromFiles(
  paths: readonly string[],
  measures: Measures,
  scheme: Scheme,
  flags: GroupFlags,
): Promise<Groups> {
  const { id, paired } = flags;
  const pairs = id !== undefined || paired === true;
  const design = designOf([scheme], flags);
  const spellings = new Spellings(flags.positive);
  const whole: FileTable[] = [];
  const gaps = paths.map((): Gaps => new Map());
  for (const [k, path] of paths.entries()) {
    // The first file may hold the pairs' clusters and strata for all.
    const optional = pairs && k > 0;
    const columns = [...measures.columns, ...asked(id, "id"), ...design.map((column) => ({ ...column, optional }))];
    const onDrop: Wanted["onDrop"] = (position, ids) => void gaps[k].set(position, ids.get(id as string));
    const table = await readAnother(path, { columns, rest: measures.rest, onDrop: pairs ? onDrop : undefined }, flags);
    spellings.apply(table.columns, [
      ...valueColumns(measures, table.names),
      ...(flags.strata === undefined ? [] : [flags.strata]),
    ]);
    whole.push(table);
  }
  numberLabels(
    whole,
    [...measures.columns, ...design].filter(({ name }) => name !== id),
    flags,
  );
  const tables = whole.map((table, k) => withGaps(table, gaps[k], id));
  checkFormats(tables, flags);
  const names = flags.names ?? namesOf(paths);
  const baseline = names?.[paths.indexOf(flags.baseline as string)] ?? baselineIn(names ?? [], flags.baseline);
  const readings = tables.map(({ dropped, diagnostics }, k) => ({
    dropped,
    diagnostics: diagnostics.map(({ code, message, parts }) =>
      diagnostic(code, [`${nameOf(paths[k])}: `, parts ?? message]),
    ),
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
