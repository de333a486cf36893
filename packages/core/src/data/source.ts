import { RedealError, show } from "../messages/errors.js";
import { checkLimit, LIMITS } from "../messages/limits.js";
import type { Labels, Table } from "./table.js";

/** One value of the data. Booleans count as 1 and 0; a date is a label; `null`, `undefined`, `NaN` and `""` are missing. */
export type Cell = number | bigint | boolean | string | Date | null | undefined;

/** The part of an Apache Arrow table that is read. */
export interface ArrowTable {
  /** How many rows it has. */
  readonly numRows: number;
  /** What its columns are. */
  readonly schema: {
    /** One for each column. */
    readonly fields: readonly { readonly name: string }[];
  };
  /** The column of that name, or `null` if there is none. */
  getChild(name: string): ArrowVector | null;
}

/** The part of an Apache Arrow vector that is read. */
export interface ArrowVector extends Iterable<unknown> {
  /** How many values it has. */
  readonly length: number;
  /** The type of its values. */
  readonly type: {
    /** For a decimal, its digits after the point. */
    readonly scale?: number;
  };
  /** How many of its values are null. */
  readonly nullCount: number;
  /** Its values, as an array or a typed array. */
  toArray(): unknown;
}

/** The part of an arquero table that is read. */
interface ArqueroTable {
  numRows(): number;
  columnNames(): string[];
  array(name: string): ArrayLike<unknown>;
}

/** An array of numbers, an object of columns, an array of row objects, or an Arrow or arquero table. */
export type Data =
  ArrayLike<Cell> | { readonly [column: string]: ArrayLike<Cell> } | readonly object[] | ArrowTable | Table | object;

/** The user's data, whatever its shape, as named columns that are not yet checked. */
export interface Source {
  /** The name of each column. */
  readonly names: readonly string[];
  /** The values of one column, as they were given. */
  cells(name: string): ArrayLike<unknown> | Labels;
}

/** The name of the one column of a bare array. */
export const VALUE = "value";

const SHAPES = "Pass an array of numbers, an object of columns, an array of row objects or an Arrow table.";

const isList = (value: unknown): value is ArrayLike<unknown> =>
  Array.isArray(value) || (ArrayBuffer.isView(value) && "length" in value);

const isRecord = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !isList(value) && !(value instanceof Date);

function checkRows(count: number): void {
  checkLimit("rows", count, LIMITS.rows, ["Read the data as a ", { option: "stream" }, ", or take a sample of it."]);
}

function fromRows(rows: readonly unknown[]): Source {
  const names = new Set<string>();
  const last: string[] = [];
  for (let i = 0; i < rows.length; i++) {
    const row = rows[i];
    if (!isRecord(row)) {
      throw new RedealError("INVALID_DATA", ["The row at ", { row: i }, ` is ${show(row)}, not an object. ${SHAPES}`]);
    }
    // Rows nearly always have the keys of the one before, and comparing costs less than adding to a set.
    let place = 0;
    for (const name in row) {
      if (name !== last[place]) names.add(name);
      last[place++] = name;
    }
  }
  const records = rows as readonly Record<string, unknown>[];
  return {
    names: [...names],
    // A row that lacks "constructor" or "__proto__" would otherwise hand over what it inherits.
    cells: (name) =>
      name in Object.prototype
        ? records.map((row) => (Object.hasOwn(row, name) ? row[name] : undefined))
        : records.map((row) => row[name]),
  };
}

const isVector = (value: unknown): value is ArrowVector =>
  isRecord(value) && typeof value.toArray === "function" && "nullCount" in value && "length" in value;

/** An Arrow decimal is stored as a whole number, and its type says where the point goes. */
function decimalOf(digits: unknown, scale: number): number | bigint | null {
  if (digits === null) return null;
  return scale === 0 ? BigInt(String(digits)) : Number(`${digits}e${-scale}`);
}

function cellsIn(vector: ArrowVector): ArrayLike<unknown> {
  checkRows(vector.length);
  const type = String(vector.type);
  // The raw buffer is quick, but hides nulls, and holds other types in their storage form.
  if (vector.nullCount === 0 && /^(Float(32|64)|U?Int\d+)$/i.test(type)) return vector.toArray() as ArrayLike<unknown>;
  const { scale = 0 } = vector.type;
  if (/^Decimal/.test(type)) return Array.from(vector, (digits) => decimalOf(digits, scale));
  return /^(Date|Timestamp)/.test(type)
    ? Array.from(vector, (time) => (time === null ? time : new Date(time as number)))
    : Array.from(vector);
}

function fromArrow(table: ArrowTable): Source {
  return {
    names: table.schema.fields.map(({ name }) => name),
    cells: (name) => cellsIn(table.getChild(name) as ArrowVector),
  };
}

/** Its `array` leaves out the rows that a filter hides, and follows its order. */
function fromArquero(table: ArqueroTable): Source {
  checkRows(table.numRows());
  return { names: table.columnNames(), cells: (name) => table.array(name) };
}

function fromColumns(columns: ReadonlyMap<string, unknown>): Source {
  return {
    names: [...columns.keys()],
    cells(name) {
      const cells = columns.get(name);
      if (isRecord(cells) && cells.codes instanceof Int32Array && Array.isArray(cells.levels)) {
        return { codes: cells.codes, levels: cells.levels };
      }
      if (isVector(cells)) return cellsIn(cells);
      if (!isList(cells)) {
        throw new RedealError("INVALID_DATA", `Column ${show(name)} is ${show(cells)}, not an array. ${SHAPES}`);
      }
      checkRows(cells.length);
      return cells;
    },
  };
}

/** Recognises the shape of the user's data. */
export function sourceOf(data: unknown): Source {
  if (isVector(data)) return sourceOf(cellsIn(data));
  if (isList(data)) {
    checkRows(data.length);
    if (data.length === 0) throw new RedealError("EMPTY_DATA", "The data is empty. Pass at least two rows.");
    return isRecord(data[0]) || isList(data[0]) ? fromRows(data as unknown[]) : { names: [VALUE], cells: () => data };
  }
  if (!isRecord(data) || data instanceof Promise || data instanceof Set) {
    const found = isRecord(data) ? `a ${data.constructor.name}` : show(data);
    throw new RedealError("INVALID_DATA", `The data is ${found}. ${SHAPES}`);
  }
  if (typeof data.getChild === "function") return fromArrow(data as unknown as ArrowTable);
  if (typeof data.columnNames === "function") return fromArquero(data as unknown as ArqueroTable);
  const held = data.columns instanceof Map ? data.columns : data;
  const columns: Map<string, unknown> = held instanceof Map ? held : new Map(Object.entries(held));
  if (columns.size === 0) throw new RedealError("EMPTY_DATA", `The data has no columns. ${SHAPES}`);
  return fromColumns(columns);
}
