import { isFactory } from "../contracts/factory.js";
import type { Draw } from "../contracts/forms.js";
import { CORE, portable } from "../contracts/recipe.js";
import type { Evaluator, PlainFunction, Statistic, Term, Values } from "../contracts/statistic.js";
import { isPromise } from "../contracts/steps.js";
import type { Traits } from "../contracts/traits.js";
import { type ColumnNames, pickColumns } from "../data/names.js";
import { Reusable } from "../data/sample.js";
import { cellsOf, gather, labelsOf, numbersOf, type Table } from "../data/table.js";
import { checkOptions } from "../messages/checks.js";
import { RedealError, show } from "../messages/errors.js";
import type { Random } from "../numbers/random.js";

/** A column for {@link fromFunction}: the name of one of numbers, or `{ text: name }` for one to read as text. */
export type FunctionColumn = string | undefined | { readonly text: string };

/** What a function gets for those columns. */
export type FunctionValues<C extends readonly FunctionColumn[]> = [Extract<C[number], object>] extends [never]
  ? Float64Array[]
  : { -readonly [K in keyof C]: C[K] extends object ? string[] : Float64Array };

/** The argument of {@link fromFunction}. */
export interface FunctionSpec<C extends readonly FunctionColumn[] = ColumnNames> {
  /** What results and messages call it. Default: `"statistic"`. */
  readonly name?: string;
  /** The columns that it reads. Default: the data's only column. */
  readonly columns?: C;
  /** The names of its values. Default: learnt from one call on the data, or one term if that returns a promise. */
  readonly terms?: readonly string[];
  /** Declared for every term. */
  readonly traits?: Traits;
  /** Gets the resampled columns, which it may overwrite but not keep. NaN marks a value as undefined. */
  compute(columns: FunctionValues<C>, random: Random): Values | PromiseLike<Values>;
  /** The standard error of each value, for independent rows. Spares the studentized interval a jackknife. */
  standardError?(columns: FunctionValues<C>): Values;
}

const isArray = (values: unknown): values is ArrayLike<unknown> => Array.isArray(values) || ArrayBuffer.isView(values);

/** The names of the terms of a function called `name` that returned `values`. */
export function namesOfValues(name: string, values: unknown): string[] {
  if (isArray(values)) return Array.from(values, (_, i) => `${name}[${i}]`);
  return typeof values === "object" && values !== null ? Object.keys(values) : [name];
}

/** Writes what the function `name` returned to `out`, and refuses anything but its terms. */
export function writeValues(name: string, terms: readonly Term[], values: unknown, out: Float64Array): void {
  if (typeof values === "number" && terms.length === 1) {
    out[0] = values;
    return;
  }
  const fits = isArray(values) ? values.length === terms.length : typeof values === "object" || terms.length === 1;
  for (let t = 0; t < terms.length; t++) {
    let value = values;
    if (isArray(values)) value = values[t];
    else if (typeof values === "object" && values !== null) value = (values as Record<string, unknown>)[terms[t].name];
    if (!fits || typeof value !== "number") {
      throw new RedealError(
        "INVALID_STATISTIC",
        `${name} returned ${show(fits ? value : values)} for ${show(terms[t].name)}. It must return a number, or ` +
          "always the same array or object of numbers (named in `terms` if it is async). Return NaN where it is undefined.",
      );
    }
    out[t] = value;
  }
}

/** Gives a column at the rows of a draw, or with none the whole of it. */
type Reader = (draw?: Draw) => Float64Array | string[];

function readerOf(table: Table, name: string, asked: FunctionColumn): Reader {
  if (typeof asked === "object") {
    const cells = cellsOf(labelsOf(table, name)) as string[];
    return (draw) => (draw ? Array.from(draw.rows(), (row) => cells[row]) : [...cells]);
  }
  const [column, buffer] = [numbersOf(table, name), new Reusable<Float64Array>(Float64Array)];
  return (draw) => {
    if (!draw) return column.slice();
    return draw.values?.(column, buffer) ?? gather(column, draw.rows(), buffer.sized(draw.rows().length));
  };
}

function resampler(
  table: Table,
  names: readonly string[],
  { columns = [] }: FunctionSpec,
): (draw?: Draw) => Float64Array[] {
  const readers = names.map((name, j) => readerOf(table, name, columns[j]));
  return (draw) => {
    const drawn = new Array(readers.length);
    for (let j = 0; j < readers.length; j++) drawn[j] = readers[j](draw);
    return drawn;
  };
}

function evaluatorOn(table: Table, names: readonly string[], terms: Term[], spec: FunctionSpec): Evaluator {
  const { name = "statistic", compute, standardError } = spec;
  const resampled = resampler(table, names, spec);
  return {
    terms,
    ordered: true,
    evaluate(draw, out) {
      const columns = resampled(draw);
      // A resample can miss every row of a domain, and a user's function should never see no values.
      if (columns[0]?.length === 0) return void out.fill(Number.NaN);
      const values = compute(columns, draw.random);
      if (isPromise(values)) return values.then((settled) => writeValues(name, terms, settled, out));
      return writeValues(name, terms, values, out);
    },
    standardErrors: standardError && ((draw, out) => writeValues(name, terms, standardError(resampled(draw)), out)),
    on: (other) => evaluatorOn(other, names, terms, spec),
  };
}

/**
 * A statistic that sees the resampled values: the simplest form, and one that fits anything.
 *
 * @example
 * ```ts
 * const gap = fromFunction({ columns: ["before", "after"], compute: ([before, after]) => myGap(before, after) });
 * ```
 */
export function fromFunction<const C extends readonly FunctionColumn[] = ColumnNames>(
  given: FunctionSpec<C>,
): Statistic {
  checkOptions("fromFunction", given, ["name", "columns", "terms", "traits", "compute", "standardError"]);
  const spec = given as FunctionSpec;
  const { name = "statistic", compute, traits } = spec;
  const columns = (given.columns ?? [undefined]).map(
    (column) => (typeof column === "object" && column?.text) || (column as string),
  );
  return {
    name,
    columns: pickColumns(name, columns),
    prepare(table, context) {
      const learn = (): string[] => {
        const values = compute(resampler(table, context.columns, spec)(), context.random);
        if (!isPromise(values)) return namesOfValues(name, values);
        // The estimate makes the same call again, and reports any failure.
        values.then(undefined, () => {});
        return [name];
      };
      // An async function is not started here: nothing would wait for it.
      const names = spec.terms ?? (compute.constructor.name === "AsyncFunction" ? [name] : learn());
      const terms = names.map((term) => ({ ...traits, name: term }));
      return evaluatorOn(table, context.columns, terms, spec);
    },
  };
}

/** Accepts a statistic or a plain function, and rejects anything else with a clear error. */
export function toStatistic(statistic: Statistic | PlainFunction): Statistic {
  if (isFactory(statistic)) {
    throw new RedealError(
      "INVALID_OPTION",
      `${statistic.name} makes a plugin. Call it with its brackets: ${statistic.name}().`,
    );
  }
  if (typeof statistic === "function") {
    // An anonymous default export is named "default".
    const name = statistic.name && statistic.name !== "default" ? statistic.name : "statistic";
    const terms = statistic.constructor.name === "AsyncFunction" ? [name] : undefined;
    // Only the values are passed: library functions often give a second argument another meaning.
    const wrapped = fromFunction({ name, terms, compute: (columns) => statistic(columns[0]) });
    return portable(CORE, "toStatistic", [statistic], wrapped);
  }
  if (typeof statistic?.prepare === "function") return statistic;
  throw new RedealError(
    "INVALID_STATISTIC",
    `The statistic is ${show(statistic)}. Pass one such as mean(), or a function of a Float64Array.`,
  );
}
