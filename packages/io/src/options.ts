import { checkChoice, checkInteger, checkOptions, RedealError, show } from "@redeal/core";

/** The formats that can be read. */
export const FORMATS = ["csv", "tsv", "json", "jsonl", "parquet", "xlsx"] as const;

/** Sizes past which a file is refused with `TOO_LARGE`. */
export const LIMITS = {
  cellLength: 1_000_000,
  lineLength: 32_000_000,
  columns: 20_000,
  categories: 1_000,
  jsonLength: 256_000_000,
  workbookBytes: 500_000_000,
  sheetCells: 50_000_000,
} as const;

/** How many rows are looked at to find the header and the kind of each column. */
export const SAMPLE_ROWS = 1000;

/** One column to read. */
export interface ColumnRequest {
  /** The header. Letter case, surrounding spaces and Unicode normal form count only where two headers need them. */
  name: string;
  /**
   * - `number` (the default): true/false and yes/no become 1/0.
   * - `label`: a group's name. `Yes`, `yes` and `YES` are one label.
   * - `id`: a key, in which letter case counts. It is the same text from every format.
   * - `infer`: numbers or labels, whichever the column holds.
   */
  type?: "number" | "label" | "id" | "infer";
  /** The key in the result, `name` by default. It lets one column be read in two ways. */
  key?: string;
  /** If the file has no such column, the result lacks it too, and that is no error. */
  optional?: boolean;
}

/** What to read, and how to settle what the file leaves open. Messages name each option by its CLI flag. */
export interface ReadOptions {
  /** The columns to keep. A bare name is read as numbers. */
  columns?: readonly (string | ColumnRequest)[];
  /**
   * Columns to keep without naming them: `"all"` infers every other column, and a count takes that many numeric
   * columns if the file has exactly that many others. The default is 1 when no column is named.
   */
  rest?: "all" | number;
  /** `--missing`: refuse a row that lacks a value (the default), or drop and count it. */
  missing?: "error" | "drop";
  /** Called for each dropped row, with its position among the rows of data, from 0, and those of its ids that it has. */
  onDrop?: (position: number, ids: ReadonlyMap<string, string>) => void;
  /** `--na`: the texts that mean "missing", in place of the usual ones. An empty cell always does. */
  na?: readonly string[];
  /** `--input-format`. */
  format?: (typeof FORMATS)[number];
  /** `--delimiter`: one character, or `tab`, `space`, or `none` for one column. */
  delimiter?: string;
  /** `--decimal`: `.` or `,` (also spelled `point` and `comma`). */
  decimal?: string;
  /** `--skip`: how many lines to pass over at the top. */
  skip?: number;
  /** `--header` or `--no-header`: whether the first row holds the names. Without them, they are `column1`, and so on. */
  header?: boolean;
  /** `--totals`: what to do with rows that look like totals or notes. */
  totals?: "drop" | "keep";
  /** `--sheet`: a sheet's name, or its position from 1. */
  sheet?: string | number;
  /** `--encoding`: a `TextDecoder` label, `utf-8` by default. */
  encoding?: string;
}

/** Checked options. */
export interface Settings extends Omit<ReadOptions, "columns" | "decimal"> {
  columns: Required<ColumnRequest>[];
  decimal?: "." | ",";
}

/** Stands for the delimiter of a one-column file: decoded text never holds it. */
export const NO_DELIMITER = "\0";

const KNOWN = "columns rest missing onDrop na format delimiter decimal skip header totals sheet encoding".split(" ");
const SPELLED = new Map(
  Object.entries({ tab: "\t", "\\t": "\t", space: " ", comma: ",", semicolon: ";", point: ".", none: NO_DELIMITER }),
);

const invalid = (message: string): RedealError => new RedealError("INVALID_OPTION", message);

function checkColumns(columns: ReadOptions["columns"] = []): Settings["columns"] {
  if (!Array.isArray(columns)) throw invalid(`columns must be an array, but was ${show(columns)}.`);
  const byKey = new Map<string, Required<ColumnRequest>>();
  for (const column of columns) {
    const request: ColumnRequest = typeof column === "string" ? { name: column } : column;
    checkOptions("a column", request, ["name", "type", "key", "optional"]);
    const { name, type = "number", key = name, optional = false } = request;
    if (typeof name !== "string") throw invalid(`A column's name must be text, but was ${show(name)}.`);
    checkChoice("A column's type", type, ["number", "label", "id", "infer"]);
    const earlier = byKey.get(key);
    if (earlier && (earlier.type !== type || earlier.name !== name)) {
      throw invalid(`Column ${show(key)} is asked for as ${earlier.type} and as ${type}. Give one of them a key.`);
    }
    byKey.set(key, { name, type, key, optional: optional && earlier?.optional !== false });
  }
  return [...byKey.values()];
}

/** Checks the options and fills in their defaults. */
export function checkSettings(owner: string, options: ReadOptions): Settings {
  checkOptions(owner, options, KNOWN);
  const { missing, onDrop, na, format, skip, header, totals } = options;
  const columns = checkColumns(options.columns);
  const rest = options.rest ?? (columns.length === 0 ? 1 : 0);
  const [delimiter, decimal] = [options.delimiter, options.decimal].map((text) => SPELLED.get(text ?? "") ?? text);
  if (rest !== "all") checkInteger("rest", rest, columns.length === 0 ? 1 : 0);
  if (missing !== undefined) checkChoice("--missing", missing, ["error", "drop"]);
  if (onDrop !== undefined && typeof onDrop !== "function") throw invalid("onDrop must be a function.");
  if (format !== undefined) checkChoice("--input-format", format, FORMATS);
  if (totals !== undefined) checkChoice("--totals", totals, ["drop", "keep"]);
  if (skip !== undefined) checkInteger("--skip", skip, 0);
  if (header !== undefined && typeof header !== "boolean") throw invalid("header must be true or false.");
  if (na !== undefined && !(Array.isArray(na) && na.every((text) => typeof text === "string"))) {
    throw invalid(`--na must be an array of texts, but was ${show(na)}.`);
  }
  if (delimiter !== undefined && !/^[^"\r\n]$/.test(delimiter)) {
    throw invalid(`--delimiter must be one character, tab, space or none, but was ${show(delimiter)}.`);
  }
  return {
    ...options,
    columns,
    rest,
    delimiter,
    decimal: decimal === undefined ? undefined : checkChoice("--decimal", decimal, [".", ","] as const),
  };
}

/** Throws `TOO_LARGE` if `size` is past `limit`. */
export function checkLimit(size: number, limit: number, subject: string, unit: string, remedy: string): void {
  if (size <= limit) return;
  const most = limit.toLocaleString("en-US");
  throw new RedealError("TOO_LARGE", `${subject} has more than the limit of ${most} ${unit}. ${remedy}`);
}
