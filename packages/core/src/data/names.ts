import { list, RedealError, show } from "../messages/errors.js";
import type { Table } from "./table.js";

/** Column names, where `undefined` stands for the next column of data that has no others to choose from. */
export type ColumnNames = readonly (string | undefined)[];

/** The `columns` method of the statistic `name`, which reads `wanted`. */
export function pickColumns(name: string, wanted: ColumnNames): (available: readonly string[]) => string[] {
  for (const column of wanted) {
    if (column !== undefined && typeof column !== "string") {
      throw new RedealError(
        "INVALID_OPTION",
        `${name} takes column names, but was given ${show(column)}. Call it with its brackets: bootstrap(data, ${name}()).`,
      );
    }
  }
  const unnamed = wanted.filter((column) => column === undefined).length;
  return (available) => {
    const free = available.filter((column) => !wanted.includes(column));
    if (unnamed > 0 && free.length !== unnamed) {
      const reads = wanted.length === 1 ? "one column" : `${wanted.length} columns`;
      throw new RedealError("COLUMN_REQUIRED", [
        `${name} reads ${reads}, and the data has ${available.length}: ${list(available)}. Name the `,
        { option: "columns" },
        " to read",
        { forPrograms: "; for a function of your own, use fromFunction({ columns, compute })" },
        ".",
      ]);
    }
    return wanted.map((column) => column ?? (free.shift() as string));
  };
}

/** Column names as a type keeps them: one that is known only to be a string fits any data. */
// biome-ignore lint/suspicious/noExplicitAny: only `any` both takes and fits every name
export type Named<C extends string = string> = string extends C ? any : C;

/** The names of the columns of data of type `D`, or `string` where the type does not say. */
export type ColumnsOf<D> = D extends
  | Table
  | ReadonlyMap<unknown, unknown>
  | { getChild: unknown }
  | { columnNames: unknown }
  ? string
  : D extends ArrayLike<infer Row>
    ? Row extends object
      ? ColumnsOf<Row>
      : string
    : [keyof D] extends [never]
      ? string
      : `${keyof D & (string | number)}`;

/** `N`, if it names columns of data of type `D` or is known only to be a string. */
export type ColumnOf<D, N extends string> = string extends N ? N : N extends ColumnsOf<D> ? N : ColumnsOf<D>;
