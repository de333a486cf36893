import { basename } from "node:path";
import { isatty } from "node:tty";
import { isRedealError, RedealError, type Scheme, show } from "@redeal/core";
import { type ColumnRequest, type Columns, type FileTable, labelKey, type ReadOptions, readTable } from "@redeal/io";
import { refuse, usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { type Gapped, withGaps } from "./gaps.js";
import { showStatus } from "./progress.js";
import { noteRows } from "./rows.js";
import { isNumber, numberOrText } from "./values.js";

/** The columns to read, besides those of the design. */
export interface Wanted {
  readonly columns: readonly ColumnRequest[];
  readonly rest?: ReadOptions["rest"];
  readonly onDrop?: ReadOptions["onDrop"];
  readonly whereNamed?: ReadOptions["whereNamed"];
}

/** A command's only file. */
export interface Input extends FileTable {
  /** The columns as the library is given them, with the rows that were dropped. */
  data(): Gapped;
}

/** The flags that go to the reader as they are. */
const READING = [
  ...(["missing", "na", "delimiter", "quotes", "decimal", "skip"] as const),
  ...(["header", "units", "totals", "sheet", "encoding"] as const),
  ...(["path", "explode", "where", "map"] as const),
];

/** The flags that say how to read a file. */
export const INPUT_FLAGS = [...READING, ...(["inputFormat", "spellings", "categorical"] as const)];

/** The file to read: standard input, if none is named and something is piped in. */
export function pathOf(file: string | undefined): string {
  if (file === undefined && isatty(0)) throw usage("Name a file, or pipe data in. For examples, add --help.");
  return file ?? "-";
}

/** What headings call a file. */
export const nameOf = (path: string): string => (path === "-" ? "standard input" : basename(path));

/** A request for the column that a flag names, if it was given. */
export const asked = (name: string | undefined, type: ColumnRequest["type"]): ColumnRequest[] =>
  name === undefined ? [] : [{ name, type }];

/** The columns that some schemes read, and that of the weights. */
export function designOf(schemes: readonly Scheme[], { strata, weight }: Flags): ColumnRequest[] {
  const names = schemes.flatMap((scheme) => scheme.columns ?? []);
  return [...names.flatMap((name) => asked(name, name === strata ? "label" : "id")), ...asked(weight, "number")];
}

/** The options for reading `wanted`. A column that is wanted twice is read as it was first wanted. */
export function readOptions({ columns, rest = 0, onDrop, whereNamed }: Wanted, flags: Flags): ReadOptions {
  const { positive } = flags;
  const requests = new Map<string, ColumnRequest>();
  // Left to themselves, yes and no would become 1 and 0, and lose the class that was named.
  const asText = positive !== undefined && !isNumber(positive);
  for (const request of columns) {
    if (!requests.has(request.name))
      requests.set(request.name, request.type === "class" ? { ...request, asText } : request);
  }
  for (const name of flags.categorical ?? []) {
    const known = [...requests.keys()].find((other) => fold(other) === fold(name));
    if (known === undefined && rest !== "all") {
      throw usage(`--categorical names ${show(name)}, which is not among the columns that are read.`);
    }
    const request = requests.get(known ?? name) ?? { name };
    requests.set(request.name, request.type === "class" ? { ...request, asText: true } : { ...request, type: "label" });
  }
  // A module's statistic may be a score, so it gets its labels as they were written.
  const byModule = flags.stat !== undefined && columns.some(({ type }) => type === "infer");
  const spellings = flags.spellings ?? (byModule ? "keep" : undefined);
  const how = Object.fromEntries(READING.map((name) => [name, flags[name]]));
  return { ...how, format: flags.inputFormat, spellings, columns: [...requests.values()], rest, onDrop, whereNamed };
}

/** What is left of a name without its letter case. */
export const fold = (text: string): string => text.trim().normalize().toLowerCase();

/** Gives a label the same spelling in two files and in a flag. Labels that one table keeps apart stay apart. */
export class Spellings {
  readonly #first = new Map<string, string>();

  constructor(...preferred: (string | undefined)[]) {
    for (const label of preferred) if (label !== undefined) this.of(label);
  }

  /** The spelling that was seen first. */
  of(label: string): string {
    const key = labelKey(label);
    if (!this.#first.has(key)) this.#first.set(key, label);
    return this.#first.get(key) as string;
  }

  /** Respells the labels of the columns `names` in place. */
  apply(columns: Columns, names: readonly string[]): Columns {
    const texts = [...new Set(names)].map((name) => columns[name]).filter((column) => Array.isArray(column));
    const labels = [...new Set(texts.flatMap((column) => [...new Set(column)]))];
    const counts = new Map<string, number>();
    for (const key of labels.map(labelKey)) counts.set(key, (counts.get(key) ?? 0) + 1);
    const spelt = new Map(labels.map((label) => [label, counts.get(labelKey(label)) === 1 ? this.of(label) : label]));
    for (const column of texts) {
      for (let i = 0; i < column.length; i++) column[i] = spelt.get(column[i]) as string;
    }
    return columns;
  }
}

/** The formats that have no use for a flag. */
const USELESS = {
  sheet: /csv|tsv|json|parquet|arrow/,
  delimiter: /json|parquet|arrow|xlsx/,
  quotes: /json|parquet|arrow|xlsx/,
  encoding: /parquet|arrow|xlsx/,
  skip: /parquet|arrow/,
  header: /parquet|arrow/,
  units: /parquet|arrow/,
};

/** Refuses a flag that none of the files can use. Their formats are known only once they are open. */
export function checkFormats(files: readonly Pick<FileTable, "format">[], flags: Flags): void {
  const names = Object.keys(USELESS) as (keyof typeof USELESS)[];
  const unused = names.filter((name) => files.every(({ format }) => USELESS[name].test(format)));
  refuse(flags, unused, `on ${files[0].format} input`);
}

/**
 * Turns groups and clusters that are all numbers into numbers, in place, so that 5 comes before 10 as it does in the
 * library. A column stays text if that would respell a label, such as 007, or if `--categorical` names it.
 */
export function numberLabels(tables: readonly FileTable[], requests: readonly ColumnRequest[], flags: Flags): void {
  const categorical = flags.categorical?.map(fold) ?? [];
  const isNumeral = (label: string): boolean => typeof numberOrText(label) === "number";
  for (const { name, type } of requests) {
    if ((type !== "label" && type !== "id") || categorical.includes(fold(name))) continue;
    const holders = tables.map(({ columns }) => columns).filter((columns) => Array.isArray(columns[name]));
    if (!holders.every((columns) => [...new Set(columns[name] as string[])].every(isNumeral))) continue;
    for (const columns of holders) columns[name] = new Float64Array(columns[name] as never);
  }
}

/** Reads a command's only file, as the flags say. */
export async function read(path: string, wanted: Wanted, flags: Flags): Promise<Input> {
  const gaps: number[] = [];
  const table = await readAnother(path, { ...wanted, onDrop: (position) => void gaps.push(position) }, flags);
  checkFormats([table], flags);
  numberLabels([table], wanted.columns, flags);
  return { ...table, data: () => withGaps(table.columns, gaps) };
}

/** Reads one of several files, which need not all have a use for each flag. */
export async function readAnother(path: string, wanted: Wanted, flags: Flags): Promise<FileTable> {
  try {
    showStatus("reading…");
    const table = await readTable(path, readOptions(wanted, flags));
    noteRows(table);
    return table;
  } catch (error) {
    const listed = flags.column?.some((name) => name.includes(","));
    if (!(listed && isRedealError(error) && error.code === "UNKNOWN_COLUMN")) throw error;
    throw new RedealError(error.code, [error.parts, " For several columns, repeat --column."]);
  } finally {
    showStatus("");
  }
}

/** The columns that the statistics read, once the file has said which those are. */
export function valueColumns({ columns, rest }: Wanted, names: readonly string[]): string[] {
  const found = typeof rest === "number" && rest > 0 ? names.slice(-rest) : [];
  return [...new Set([...columns.map(({ name }) => name), ...found])];
}
