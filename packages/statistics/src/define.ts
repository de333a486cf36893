import {
  type Descriptor,
  type Evaluator,
  type Factory,
  factory,
  type Named,
  numbersOf,
  type Preparation,
  pickColumns,
  RedealError,
  type Statistic,
  type Sums,
  show,
  sumsEvaluator,
  type Table,
  type Term,
  type Text,
} from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** The roles of a statistic's columns. */
export const VALUE = { value: "number" } as const;
export const PAIR = { x: "number", y: "number" } as const;

/** A factory of this package's. */
export function statistic<F extends (...args: never[]) => Statistic>(
  descriptor: Omit<Descriptor, "kind">,
  make: F,
): Factory<F> {
  return factory(ORIGIN, { kind: "statistic", ...descriptor }, make);
}

/** A statistic that reads `columns`. */
export function define<C extends string>(
  name: string,
  columns: readonly (C | undefined)[],
  prepare: (table: Table, context: Preparation) => Evaluator,
): Statistic<Named<C>> {
  return { name, columns: pickColumns(name, columns), prepare };
}

/** One term as a function of sums. */
export interface Form extends Required<Pick<Sums, "features" | "combine" | "gradient">> {
  readonly traits?: Omit<Term, "name">;
  readonly diagnostics?: Evaluator["diagnostics"];
  /** Terms that `combine` writes after it, and that get no interval. */
  readonly auxiliary?: readonly Term[];
  /** The features of other rows, centred and scaled as these were. */
  featuresOf(...columns: Float64Array[]): Float64Array[];
}

/** Turns a table into the numbers that a {@link Form} reads, and throws if any is outside the statistic's domain. */
export type Reader = (table: Table) => Float64Array[];

/** Reads the statistic's columns as they are. */
export function numbers({ columns }: Preparation): Reader {
  return (table) => columns.map((column) => numbersOf(table, column));
}

/** Evaluates a form on its own table, and on any other that `read` can turn into numbers. */
export function evaluatorOfForm(name: string, given: Form, read: Reader): Evaluator {
  const { traits, diagnostics, auxiliary = [], featuresOf, ...form } = given;
  const terms: Term[] = [{ smooth: true, ...traits, name }, ...auxiliary];
  const sums = { ...form, featuresOf: (other: Table) => featuresOf(...read(other)) };
  const on = (other: Table): Evaluator => ({
    ...sumsEvaluator(terms, { ...sums, features: sums.featuresOf(other) }),
    on,
  });
  return { ...sumsEvaluator(terms, sums), on, diagnostics };
}

/** Like {@link define}, for a statistic of one term on the sums path. */
export function defineSums<C extends string>(
  name: string,
  columns: readonly (C | undefined)[],
  formOf: (...columns: Float64Array[]) => Form,
  readerOf: (context: Preparation) => Reader = numbers,
): Statistic<Named<C>> {
  return define(name, columns, (table, context) => {
    const read = readerOf(context);
    return evaluatorOfForm(name, formOf(...read(table)), read);
  });
}

/** The error for a value that a statistic is not defined on. */
export function outOfDomain(name: string, needs: string, column: string, value: unknown, remedy: Text): RedealError {
  return new RedealError("OUT_OF_DOMAIN", [
    `${name} needs ${needs}, but column ${show(column)} holds ${show(value)}. `,
    remedy,
  ]);
}
