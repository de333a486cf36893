import { checkBoolean, checkChoice, checkInteger, checkOptions, RedealError, show, type Text } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { type Codes, parseMap } from "./codes.js";
import { type Condition, parseWhere, textsOf } from "./condition.js";

/** The formats that can be read. */
export const FORMATS = ["csv", "tsv", "json", "jsonl", "parquet", "arrow", "xlsx"] as const;

/** A format that can be read. `arrow` is also Feather. */
export type Format = (typeof FORMATS)[number];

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

/** Wide rows are fewer: they stop at this many cells. */
export const SAMPLE_CELLS = 200_000;

/** One column to read. */
export interface ColumnRequest {
  /** The header. Letter case, surrounding spaces and Unicode normal form count only where two headers need them. */
  name: string;
  /**
   * - `number` (the default): true/false and yes/no become 1/0.
   * - `label`: a group's name. `Yes`, `yes` and `YES` are one label.
   * - `id`: a key, in which letter case counts. It is the same text from every format.
   * - `class`: a prediction or its truth. All such columns are numbers or all are text, and no spellings are merged.
   * - `infer`: numbers or labels, whichever the column holds.
   */
  type?: "number" | "label" | "id" | "class" | "infer";
  /** Keeps the classes as text, even if they are all numbers, or yes and no. It holds for every `class` column. */
  asText?: boolean;
  /** The key in the result, `name` by default. It lets one column be read in two ways. */
  key?: string;
  /** If the file has no such column, the result lacks it too, and that is no error. */
  optional?: boolean;
}

/** The columns to read by name. */
export type Requests = readonly (string | ColumnRequest)[];

/** The columns to read without naming them. */
export type Rest = "all" | number | undefined;

/** What to read, and how to settle what the file leaves open. */
export interface ReadOptions<Asked extends Requests = Requests, Others extends Rest = Rest> {
  /** The columns to keep. A bare name is read as numbers. */
  columns?: Asked;
  /**
   * Columns to keep without naming them: `"all"` infers every other column, and a count takes that many numeric
   * columns if the file has exactly that many others. The default is 1 when no column is named.
   */
  rest?: Others;
  /** Where the records are in a JSON document, or in each line of JSON Lines: keys with dots between, as in `a.b`. */
  path?: string;
  /**
   * Fields of JSON records that hold lists. Each item becomes a row, with the record's other fields repeated. The fields
   * of an item that is an object get dotted names, and a list inside it is named in the same way.
   */
  explode?: string | readonly string[];
  /**
   * Conditions that a row must all meet, such as `status=200`, with `=`, `!=`, `<`, `>`, `<=` or `>=`. They may test any
   * column, and other rows are left out before their cells are checked.
   */
  where?: string | readonly string[];
  /**
   * What the text in columns of numbers or classes stands for, as `{ C: 1, I: 0 }` or `"C=1,I=0"`. Other text there is
   * an error.
   */
  map?: string | Readonly<Record<string, number | string>>;
  /** Refuse a row that lacks a value (the default), or drop and count it. */
  missing?: "error" | "drop";
  /** Called for each dropped row, with its position among the rows that `where` keeps, from 0, and its ids. */
  onDrop?: (position: number, ids: ReadonlyMap<string, string>) => void;
  /** Words to end the error for a column that the file lacks, such as where the user named it. */
  whereNamed?: (column: string) => Text;
  /** The texts that mean "missing", in place of the usual ones. An empty cell always does. */
  na?: string | readonly string[];
  /** By default, it is detected. */
  format?: Format;
  /** One character, or `tab`, `space`, or `none` for one column. */
  delimiter?: string;
  /** Whether quotes enclose cells, or are ordinary text. By default they do, unless they enclose what look like rows. */
  quotes?: boolean;
  /** `.` or `,` (also spelled `point` and `comma`). */
  decimal?: string;
  /** How many lines to pass over at the top. */
  skip?: number;
  /** Whether the first row holds the names. Without them, they are `column1`, and so on. */
  header?: boolean;
  /** Whether the row under the header holds units, and is to be left out. */
  units?: boolean;
  /** What to do with rows that look like totals or notes. */
  totals?: "drop" | "keep";
  /** Whether `Rome`, `rome` and `Rome.` are one label. By default they are, but in `class` columns they are an error. */
  spellings?: "merge" | "keep";
  /** A sheet's name, or its position from 1. */
  sheet?: string | number;
  /** A `TextDecoder` label, for a file with no byte-order mark. The default is `utf-8`. */
  encoding?: string;
}

/** Checked options. */
export interface Settings extends Omit<ReadOptions, "columns" | "decimal" | "na" | "explode" | "where" | "map"> {
  explode: readonly string[];
  where: readonly Condition[];
  map?: Codes;
  na?: readonly string[];
  columns: Required<ColumnRequest>[];
  decimal?: "." | ",";
}

/** Stands for the delimiter of a one-column file: decoded text never holds it. */
export const NO_DELIMITER = "\0";

const KNOWN = [
  ..."columns rest missing onDrop whereNamed na format delimiter quotes decimal".split(" "),
  ..."skip header units totals spellings sheet encoding path explode where map".split(" "),
];
const CHOICES = { missing: ["error", "drop"], format: FORMATS, totals: ["drop", "keep"], spellings: ["merge", "keep"] };
const SPELLED = new Map(
  Object.entries({ tab: "\t", "\\t": "\t", space: " ", comma: ",", semicolon: ";", point: ".", none: NO_DELIMITER }),
);

const invalid = (message: Text): RedealError => new RedealError("INVALID_OPTION", message);

function checkColumns(columns: ReadOptions["columns"] = []): Settings["columns"] {
  if (!Array.isArray(columns)) throw invalid(`columns must be an array, but was ${show(columns)}.`);
  const byKey = new Map<string, Required<ColumnRequest>>();
  for (const column of columns) {
    const request: ColumnRequest = typeof column === "string" ? { name: column } : column;
    checkOptions("a column", request, ["name", "type", "key", "optional", "asText"]);
    const { name, type = "number", key = name, optional = false, asText = false } = request;
    if (typeof name !== "string") throw invalid(`A column's name must be text, but was ${show(name)}.`);
    checkChoice("A column's type", type, ["number", "label", "id", "class", "infer"]);
    if (checkBoolean("asText", asText) && type !== "class") throw invalid("asText is for columns of the type class.");
    const earlier = byKey.get(key);
    if (earlier && (earlier.type !== type || earlier.name !== name)) {
      throw invalid(`Column ${show(key)} is asked for as ${earlier.type} and as ${type}. Give one of them a key.`);
    }
    byKey.set(key, { name, type, key, asText, optional: optional && earlier?.optional !== false });
  }
  return [...byKey.values()];
}

/** Checks the options and fills in their defaults. */
export function checkSettings(owner: string, options: ReadOptions): Settings {
  checkOptions(owner, options, KNOWN);
  const { onDrop, skip, path } = options;
  const na = typeof options.na === "string" ? [options.na] : options.na;
  const columns = checkColumns(options.columns);
  const rest = options.rest ?? (columns.length === 0 ? 1 : 0);
  const [delimiter, decimal] = [options.delimiter, options.decimal].map((text) => SPELLED.get(text ?? "") ?? text);
  if (rest !== "all") checkInteger("rest", rest, columns.length === 0 ? 1 : 0);
  for (const option of Object.keys(CHOICES) as (keyof typeof CHOICES)[]) {
    if (options[option] !== undefined) checkChoice<string>({ option }, options[option], CHOICES[option]);
  }
  for (const option of ["header", "units", "quotes"] as const) {
    if (options[option] !== undefined) checkBoolean({ option }, options[option]);
  }
  if (onDrop !== undefined && typeof onDrop !== "function") throw invalid("onDrop must be a function.");
  if (path !== undefined && (typeof path !== "string" || path === "")) {
    throw invalidOption({ option: "path" }, 'be keys with dots between, such as "results.rows"', path);
  }
  if (skip !== undefined) checkInteger({ option: "skip" }, skip, 0);
  if (na !== undefined && !(Array.isArray(na) && na.every((text) => typeof text === "string"))) {
    throw invalidOption({ option: "na" }, "be a text or an array of texts", na);
  }
  if (delimiter !== undefined && !/^[^"\r\n]$/.test(delimiter)) {
    throw invalidOption({ option: "delimiter" }, "be one character, tab, space or none", delimiter);
  }
  return {
    ...options,
    columns,
    rest,
    na,
    explode: textsOf("explode", options.explode),
    where: parseWhere(options.where),
    map: parseMap(options.map),
    delimiter,
    decimal: decimal === undefined ? undefined : checkChoice({ option: "decimal" }, decimal, [".", ","] as const),
  };
}

/** Throws `TOO_LARGE` if `size` is past `limit`. */
export function checkLimit(size: number, limit: number, subject: string, unit: string, remedy: Text): void {
  if (size <= limit) return;
  const most = limit.toLocaleString("en-US");
  throw new RedealError("TOO_LARGE", [`${subject} has more than the limit of ${most} ${unit}. `, remedy]);
}
