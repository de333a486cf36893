import {
  checkOptions,
  type Evaluator,
  type PlainFunction,
  portable,
  RedealError,
  type Statistic,
  show,
  type Table,
  type Traits,
  toStatistic,
} from "@redeal/core";
import { joinEvaluators, mapEvaluator } from "./evaluators.js";
import { ORIGIN } from "./origin.js";

/** Statistics by name, or in a list. */
export type Parts = Readonly<Record<string, Statistic | PlainFunction>> | readonly (Statistic | PlainFunction)[];

/** The options of {@link derive}. */
export interface DeriveOptions {
  /** The name of its term. Default: "derived". */
  readonly name?: string;
  /** What is known of the result, such as its range. It counts as smooth if every part is. */
  readonly traits?: Traits;
}

const repeats = (names: readonly string[]): string | undefined => {
  const seen = new Set<string>();
  return names.find((name) => seen.size === seen.add(name).size);
};

/** The names of each part's terms: its key if it has one, and otherwise its own, with its columns if that is shared. */
function termNames(keys: string[] | undefined, parts: Evaluator[], columns: (readonly string[])[]): string[][] {
  const own = parts.map(({ terms }) => terms.map(({ name }) => name));
  const all = own.flat();
  const names = own.map((terms, k) =>
    terms.map((term) => {
      if (keys) return terms.length === 1 ? keys[k] : `${keys[k]}.${term}`;
      return all.indexOf(term) === all.lastIndexOf(term) ? term : `${term}(${columns[k].join(", ")})`;
    }),
  );
  const twice = repeats(names.flat());
  if (twice === undefined) return names;
  throw new RedealError("INVALID_OPTION", `Two terms are called ${show(twice)}. Name them, as in { a: …, b: … }.`);
}

function joined(name: string, given: Parts): Statistic {
  const single = typeof given !== "object" || given === null || typeof (given as Partial<Statistic>).name === "string";
  if (single || Object.keys(given).length === 0) {
    const example = "{ mean: mean(), sd: sd() } or [mean(), sd()]";
    throw new RedealError("INVALID_OPTION", `${name} takes one or more statistics, as in ${example}.`);
  }
  const keys = Array.isArray(given) ? undefined : Object.keys(given);
  const parts = Object.values(given).map(toStatistic);
  const columnsOf = (available: readonly string[]): (readonly string[])[] =>
    parts.map((part) => part.columns?.(available) ?? available);
  return {
    name: (keys ?? [...new Set(parts.map((part) => part.name))]).join(", "),
    // In the order of the data, so that parts that name no columns pick the same ones again in `prepare`.
    columns(available) {
      const read = new Set(columnsOf(available).flat());
      return [...new Set([...available.filter((column) => read.has(column)), ...read])];
    },
    prepare(table, context) {
      const columns = columnsOf(context.columns);
      const first = parts.map((part, k) => part.prepare(table, { ...context, columns: columns[k] }));
      const names = termNames(keys, first, columns);
      const join = (evaluators: Evaluator[]): Evaluator => {
        const terms = evaluators.flatMap((part, k) => part.terms.map((term, t) => ({ ...term, name: names[k][t] })));
        // On a generated table, a part keeps what it settled if it can, and otherwise prepares again.
        const on = (other: Table): Evaluator =>
          join(
            first.map(
              (part, k) =>
                part.on?.(other) ??
                parts[k].prepare(other, { ...context, columns: columns[k], sample: { table: other } }),
            ),
          );
        return { ...joinEvaluators(evaluators), terms, on: first.some((part) => part.on) ? on : undefined };
      };
      return join(first);
    },
  };
}

/**
 * Several statistics on the same resamples, as one statistic with all their terms. It stays on the sums path if every
 * part does.
 *
 * @example
 * ```ts
 * bootstrap(rows, together({ typical: median("ms"), slow: quantile(0.95, "ms") }));
 * ```
 */
export function together(parts: Parts): Statistic {
  return portable(ORIGIN, "together", [parts], joined("together", parts));
}

/**
 * One statistic from others. `compute` gets their values on each resample, by the names that {@link together} gives
 * them, or in order for a list. It must not keep its argument, and returns NaN where it is undefined.
 *
 * @example
 * ```ts
 * derive({ gain: mean("return"), risk: sd("return") }, ({ gain, risk }) => gain / risk, { name: "sharpe" });
 * ```
 */
export function derive<P extends Parts>(
  parts: P,
  compute: (values: P extends readonly unknown[] ? number[] : Record<keyof P | (string & {}), number>) => number,
  options: DeriveOptions = {},
): Statistic {
  checkOptions("derive", options, ["name", "traits"]);
  const { name = "derived", traits } = options;
  if (typeof compute !== "function") {
    throw new RedealError("INVALID_OPTION", `derive needs a function of the values, but was given ${show(compute)}.`);
  }
  const listed = Array.isArray(parts);
  // A list's terms are read by position, so their names are free to repeat.
  const inner = joined("derive", listed ? { ...(parts as object) } : parts);
  const derived = (source: Evaluator): Evaluator => {
    const keys = source.terms.map((term, t) => (listed ? t : term.name));
    const values = (listed ? [] : Object.fromEntries(keys.map((key) => [key, 0]))) as Record<string | number, number>;
    const flags = source.terms.map(({ smooth }) => smooth);
    const smooth = flags.includes(false) ? false : flags.every(Boolean) || undefined;
    return mapEvaluator(source, [{ smooth, ...traits, name }], (terms, out) => {
      for (let t = 0; t < keys.length; t++) values[keys[t]] = terms[t];
      const value: unknown = compute(values as Parameters<typeof compute>[0]);
      if (typeof value !== "number") {
        throw new RedealError("INVALID_STATISTIC", `${name} returned ${show(value)}. It must return one number.`);
      }
      out[0] = value;
    });
  };
  const statistic: Statistic = { ...inner, name, prepare: (table, context) => derived(inner.prepare(table, context)) };
  return portable(ORIGIN, "derive", [parts, compute, options], statistic);
}
