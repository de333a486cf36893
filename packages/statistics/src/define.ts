import {
  type ColumnNames,
  type Evaluator,
  numbersOf,
  type Preparation,
  pickColumns,
  portable,
  RedealError,
  type Statistic,
  type Sums,
  show,
  sumsEvaluator,
  type Table,
  type Traits,
} from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** The export `name` of this package, called with `args`, as a portable statistic that reads `columns`. */
export function define(
  name: string,
  args: readonly unknown[],
  columns: ColumnNames,
  prepare: (table: Table, context: Preparation) => Evaluator,
): Statistic {
  return portable(ORIGIN, name, args, { name, columns: pickColumns(name, columns), prepare });
}

/** One term as a function of sums. */
export interface Form extends Required<Pick<Sums, "features" | "combine" | "gradient">> {
  readonly traits?: Traits;
  readonly diagnostics?: Evaluator["diagnostics"];
  /** The features of other rows, centred and scaled as these were. */
  featuresOf(...columns: Float64Array[]): Float64Array[];
}

/** Turns a table into the numbers that a {@link Form} reads, and throws if any is outside the statistic's domain. */
export type Reader = (table: Table) => Float64Array[];

/** Reads the statistic's columns as they are. */
export function numbers({ columns }: Preparation): Reader {
  return (table) => columns.map((column) => numbersOf(table, column));
}

/** Like {@link define}, for a statistic of one term on the sums path. */
export function defineSums(
  name: string,
  args: readonly unknown[],
  columns: ColumnNames,
  formOf: (...columns: Float64Array[]) => Form,
  readerOf: (context: Preparation) => Reader = numbers,
): Statistic {
  return define(name, args, columns, (table, context) => {
    const read = readerOf(context);
    const { traits, diagnostics, features, featuresOf, combine, gradient } = formOf(...read(table));
    const sums = { features, combine, gradient, featuresOf: (other: Table) => featuresOf(...read(other)) };
    const terms = [{ smooth: true, ...traits, name }];
    const on = (other: Table): Evaluator => ({
      ...sumsEvaluator(terms, { ...sums, features: sums.featuresOf(other) }),
      on,
    });
    return { ...sumsEvaluator(terms, sums), on, diagnostics };
  });
}

/** The error for a value that a statistic is not defined on. */
export function outOfDomain(name: string, needs: string, column: string, value: unknown, remedy: string): RedealError {
  return new RedealError(
    "OUT_OF_DOMAIN",
    `${name} needs ${needs}, but column ${show(column)} holds ${show(value)}. ${remedy}`,
  );
}
