import { mapEvaluator } from "@redeal/compose";
import {
  type Deleter,
  type Evaluator,
  type Named,
  numbersOf,
  RedealError,
  rowsOf,
  type Sample,
  type Statistic,
  show,
  strataOf,
  type Table,
  type Term,
} from "@redeal/core";
import { Reusable, selectQuantile } from "@redeal/core/engine";
import { define, statistic, VALUE } from "./define.js";
import { Lineup } from "./lineup.js";
import { NON_NEGATIVE } from "./numerics.js";
import { type Ordered, orderOf } from "./order.js";
import { OrderLaw } from "./order-law.js";
import { MOST_TABULATED, tabulatedLaw } from "./order-table.js";
import { quantileWriter } from "./weighted-quantile.js";

/** The values of a sample of single rows, in order. */
function sortedSample(ordered: Ordered, sample: Sample): Float64Array {
  if (!sample.rows) return ordered.sorted;
  const counts = new Float64Array(sample.table.n);
  for (const row of rowsOf(sample)) counts[row]++;
  return new Lineup(ordered, counts).values;
}

/** The quantiles of other tables. One that a scheme generates is read once and whole, which needs no sort. */
function onOthers(terms: Term[], column: string, ps: readonly number[]): (table: Table) => Evaluator {
  const spare = new Reusable<Float64Array>(Float64Array);
  const names = terms.map(({ name }) => name);
  return (table) => {
    let known: Evaluator | undefined;
    const sorted = (): Evaluator => {
      known ??= quantiles(table, column, ps, names);
      return known;
    };
    return {
      terms,
      evaluate(draw, out) {
        if (!draw.even) return sorted().evaluate(draw, out);
        const copy = spare.sized(table.n);
        copy.set(numbersOf(table, column));
        for (let t = 0; t < ps.length; t++) out[t] = selectQuantile(copy, ps[t]);
      },
      leaveOut: (draw) => sorted().leaveOut?.(draw) as Deleter,
    };
  };
}

/** The quantiles of a column, one term each. */
function quantiles(table: Table, column: string, probabilities: readonly number[], names: string[]): Evaluator {
  const ordered = orderOf(table, column);
  const values = numbersOf(table, column);
  const terms = probabilities.map((p, t): Term => {
    const name = names[t];
    if (p > 0 && p < 1) return { name, smooth: false, quantile: { p, values } };
    return { name, smooth: false, extreme: { side: p === 0 ? "min" : "max", values } };
  });
  return {
    terms,
    evaluate: quantileWriter(ordered, probabilities),
    on: onOthers(terms, column, probabilities),
    leaveOut(draw) {
      const lineup = new Lineup(ordered, draw.weights());
      return (rows, count, out) => {
        lineup.without(rows, count);
        for (let t = 0; t < terms.length; t++) out[t] = lineup.quantile(probabilities[t]);
      };
    },
    direct(sample) {
      if (sample.units || sample.weights || strataOf(sample).length > 2) return undefined;
      const sorted = sortedSample(ordered, sample);
      if (terms.length === 1 && sorted.length <= MOST_TABULATED) return tabulatedLaw(sorted, probabilities[0]);
      const law = new OrderLaw(sorted, probabilities);
      return (random, out) => law.draw(random, out);
    },
  };
}

/**
 * The `p` quantile, interpolated as NumPy and R do by default (type 7). A list gives a term for each.
 *
 * @see Hyndman & Fan (1996), "Sample quantiles in statistical packages", *The American Statistician* 50.
 */
export const quantile = /* @__PURE__ */ statistic(
  { name: "quantile", title: "Quantile", columns: VALUE, parameter: { example: 0.95, several: true } },
  <C extends string>(p: number | readonly number[], column?: C): Statistic<Named<C>> => {
    const probabilities: readonly number[] = Array.isArray(p) && p.length > 0 ? [...new Set(p)] : [p as number];
    for (const each of probabilities) {
      if (typeof each === "number" && each >= 0 && each <= 1) continue;
      const percent = typeof each === "number" && each > 1 && each <= 100;
      const remedy = percent
        ? `For the percentile ${each}, pass ${Number((each / 100).toPrecision(12))}.`
        : 'It comes first, as in quantile(0.95, "latency").';
      throw new RedealError(
        "INVALID_OPTION",
        `The p of quantile must be from 0 to 1, but was ${show(each)}. ${remedy}`,
      );
    }
    const names = probabilities.map((each) => `quantile(${each})`);
    return define("quantile", [column], (table, { columns }) => quantiles(table, columns[0], probabilities, names));
  },
);

function named(name: string, p: number, column: string | undefined): Statistic {
  return define(name, [column], (table, { columns }) => quantiles(table, columns[0], [p], [name]));
}

/** The middle value, or the mean of the middle two. */
export const median = /* @__PURE__ */ statistic(
  { name: "median", title: "Median", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> => named("median", 0.5, column),
);

/** The smallest value. */
export const min = /* @__PURE__ */ statistic(
  { name: "min", title: "Minimum", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> => named("min", 0, column),
);

/** The largest value. */
export const max = /* @__PURE__ */ statistic(
  { name: "max", title: "Maximum", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> => named("max", 1, column),
);

/** The interquartile range: the 0.75 quantile less the 0.25 quantile. */
export const iqr = /* @__PURE__ */ statistic(
  { name: "iqr", title: "Interquartile range", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    define("iqr", [column], (table, { columns }) => {
      const quartiles = quantiles(table, columns[0], [0.25, 0.75], ["lower", "upper"]);
      return mapEvaluator(quartiles, {
        terms: [{ name: "iqr", smooth: false, range: NON_NEGATIVE }],
        map(values, out) {
          out[0] = values[1] - values[0];
        },
      });
    }),
);
