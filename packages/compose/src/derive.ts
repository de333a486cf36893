import { ofParents } from "@redeal/auto";
import {
  checkOptions,
  type Derivation,
  type Evaluator,
  type PlainFunction,
  portable,
  RedealError,
  type Statistic,
  show,
  type Traits,
  type Values,
} from "@redeal/core";
import { gather, namesOfValues, writeValues } from "@redeal/core/engine";
import { shown, smoothOf, withParents } from "./map.js";
import { ORIGIN } from "./origin.js";
import { isSingle, joined, type Parts, type ReadBy } from "./together.js";

/** The options of {@link derive}. */
export interface DeriveOptions {
  /** The name of its term, if it gives one number. Default: "derived". */
  readonly name?: string;
  /** The names of its terms, if it gives several. Default: learnt from one call, on made-up values. */
  readonly terms?: readonly string[];
  /** What is known of each term, such as its range. It counts as smooth if every part is. */
  readonly traits?: Traits;
}

/** What the function of {@link derive} is given: a list for a list of parts, and otherwise each term by its name. */
export type Derivable<P> = P extends readonly unknown[]
  ? number[]
  : Record<(P extends Statistic | PlainFunction ? never : keyof P) | (string & {}), number>;

/** `compute` as a function of the parents' values in order. */
function inOrder(
  keys: readonly (string | number)[],
  listed: boolean,
  compute: (values: never) => Values,
): (values: Float64Array) => Values {
  const named = (listed ? [] : Object.fromEntries(keys.map((key) => [key, 0]))) as Record<string | number, number>;
  return (values) => {
    for (let j = 0; j < keys.length; j++) named[keys[j]] = values[j];
    return compute(named as never);
  };
}

/** The names of what a function of `count` values gives. */
function termsOf(name: string, call: (values: Float64Array) => Values, count: number): string[] {
  try {
    return namesOfValues(name, call(new Float64Array(count).map((_, j) => (j + 1) / (count + 1))));
  } catch {
    // It may well refuse such values. If it fails on the data too, that is reported.
    return [name];
  }
}

function derivedFrom(
  source: Evaluator,
  call: (values: Float64Array) => Values,
  names: readonly string[],
  { name = "derived", traits }: DeriveOptions,
): Evaluator {
  const parents = shown(source);
  const smooth = smoothOf(parents.map((t) => source.terms[t]));
  const from: Derivation = {
    parents,
    outputs: names.length,
    map: (values, out) => writeValues(name, terms, call(values), out),
    intervals: ofParents,
  };
  const terms = names.map((term, output) => ({ smooth, ...traits, name: term, derived: { from, output } }));
  const [places, given] = [Int32Array.from(parents), new Float64Array(parents.length)];
  return withParents(source, { terms, map: (values, out) => from.map(gather(values, places, given), out) });
}

/**
 * A statistic from others. `compute` gets their values on each resample, by the names that {@link together} gives them,
 * or in order for a list. It returns one number, or several by name or in a list; NaN where one is undefined. It must
 * not keep its argument.
 *
 * @remarks Each term remembers its parts, so the default interval keeps what is known of them: an open end, an edge.
 * @example
 * ```ts
 * derive({ gain: mean("return"), risk: sd("return") }, ({ gain, risk }) => gain / risk, { name: "sharpe" });
 * derive(byGroup("arm", mean("y")), (means) => ({ lift: means["mean[b]"] / means["mean[a]"] - 1 }));
 * ```
 */
export function derive<P extends Parts | Statistic | PlainFunction>(
  parts: P,
  compute: (values: Derivable<P>) => Values,
  options: DeriveOptions = {},
): Statistic<ReadBy<P>> {
  checkOptions("derive", options, ["name", "terms", "traits"]);
  const { name = "derived" } = options;
  if (typeof compute !== "function") {
    throw new RedealError("INVALID_OPTION", `derive needs a function of the values, but was given ${show(compute)}.`);
  }
  const listed = Array.isArray(parts);
  // A list's terms are read by position, so their names are free to repeat.
  const inner = joined("derive", isSingle(parts) ? [parts] : ({ ...(parts as Parts) } as Parts));
  return portable<Statistic>(ORIGIN, "derive", [parts, compute, options], {
    ...inner,
    name,
    prepare(table, context) {
      const source = inner.prepare(table, context);
      const parents = shown(source);
      const call = inOrder(
        parents.map((t, j) => (listed ? j : source.terms[t].name)),
        listed,
        compute,
      );
      return derivedFrom(source, call, options.terms ?? termsOf(name, call, parents.length), options);
    },
  });
}
