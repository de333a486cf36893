import { type ColumnNames, pickColumns } from "./columns.js";
import { RedealError, show } from "./errors.js";
import type { Random } from "./random.js";
import { CORE, portable } from "./recipe.js";
import { Reusable } from "./sample.js";
import type { Draw, Evaluator, PlainFunction, Statistic, Term, Values } from "./statistic.js";
import { isPromise } from "./steps.js";
import { gather, numbersOf, type Table } from "./table.js";
import type { Traits } from "./traits.js";

/** The argument of {@link fromFunction}. */
export interface FunctionSpec {
  readonly name?: string;
  /** The numeric columns that it reads. Default: the data's only column. */
  readonly columns?: ColumnNames;
  /** The names of its values. Default: learnt from one call on the data, or one term if that returns a promise. */
  readonly terms?: readonly string[];
  /** Declared for every term. */
  readonly traits?: Traits;
  /** Gets the resampled columns, which it may overwrite but not keep. NaN marks a value as undefined. */
  compute(columns: Float64Array[], random: Random): Values | PromiseLike<Values>;
  /** The standard error of each value, for independent rows. Spares the studentized interval a jackknife. */
  standardError?(columns: Float64Array[]): Values;
}

const isArray = (values: unknown): values is ArrayLike<unknown> => Array.isArray(values) || ArrayBuffer.isView(values);

function namesOf(name: string, values: unknown): string[] {
  if (isArray(values)) return Array.from(values, (_, i) => `${name}[${i}]`);
  return typeof values === "object" && values !== null ? Object.keys(values) : [name];
}

function write(name: string, terms: readonly Term[], values: unknown, out: Float64Array): void {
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

function evaluatorOn(table: Table, names: readonly string[], terms: Term[], spec: FunctionSpec): Evaluator {
  const { name = "statistic", compute, standardError } = spec;
  const columns = names.map((column) => numbersOf(table, column));
  const buffers = columns.map(() => new Reusable<Float64Array>(Float64Array));
  const resampled = (draw: Draw): Float64Array[] => {
    const drawn = new Array<Float64Array>(columns.length);
    for (let j = 0; j < columns.length; j++) {
      drawn[j] =
        draw.values?.(columns[j], buffers[j]) ?? gather(columns[j], draw.rows(), buffers[j].sized(draw.rows().length));
    }
    return drawn;
  };
  return {
    terms,
    ordered: true,
    evaluate(draw, out) {
      const values = compute(resampled(draw), draw.random);
      if (isPromise(values)) return values.then((settled) => write(name, terms, settled, out));
      return write(name, terms, values, out);
    },
    standardErrors: standardError && ((draw, out) => write(name, terms, standardError(resampled(draw)), out)),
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
export function fromFunction(spec: FunctionSpec): Statistic {
  const { name = "statistic", columns = [undefined], compute, traits } = spec;
  return {
    name,
    columns: pickColumns(name, columns),
    prepare(table, context) {
      const learn = (): string[] => {
        const copies = context.columns.map((column) => numbersOf(table, column).slice());
        const values = compute(copies, context.random);
        if (!isPromise(values)) return namesOf(name, values);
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
