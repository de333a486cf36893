import type { Named, Statistic } from "@redeal/core";
import { define, outOfDomain, statistic, VALUE } from "./define.js";
import { rescale } from "./numerics.js";
import { type OneOut, oneOutEvaluator } from "./one-out.js";
import { orderOf } from "./order.js";

function giniOf(order: Int32Array, sorted: Float64Array): OneOut {
  const n = order.length;
  /** Left by the last pass: the total weight, the total value, and the sum of the gaps between all pairs. */
  const totals = new Float64Array(3);
  /** Adds each row's total distance from those below it to `distances`. Every term is positive, so nothing cancels. */
  const compute = (weights: Float64Array, distances?: Float64Array): number => {
    let [below, amount, distance, gaps] = [0, 0, 0, 0];
    for (let i = 0, last = sorted[0]; i < n; i++) {
      const weight = weights[order[i]];
      distance += below * (sorted[i] - last);
      last = sorted[i];
      if (distances) distances[order[i]] += distance;
      gaps += weight * distance;
      amount += weight * last;
      below += weight;
    }
    totals.set([below, amount, gaps]);
    return gaps / (below * amount);
  };
  return {
    compute,
    without(weights) {
      const [distances, values] = [new Float64Array(n), new Float64Array(n)];
      compute(weights, distances);
      const [total, amount, gaps] = totals;
      for (let i = n - 1, above = 0, distance = 0; i >= 0; i--) {
        if (i < n - 1) distance += above * (sorted[i + 1] - sorted[i]);
        distances[order[i]] += distance;
        values[order[i]] = sorted[i];
        above += weights[order[i]];
      }
      // Taking away a row that holds nearly all of the gaps would leave mostly rounding.
      return (row) =>
        distances[row] > 0.9 * gaps ? Number.NaN : (gaps - distances[row]) / ((total - 1) * (amount - values[row]));
    },
  };
}

/**
 * The Gini coefficient of values of 0 or more: half the mean gap between two rows, over the mean. It has no small-sample
 * correction, so it is at most 1 − 1/n. Undefined where every value is 0.
 */
export const gini = /* @__PURE__ */ statistic(
  { name: "gini", title: "Gini coefficient", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    define("gini", [column], (table, context) => {
      const { order, sorted } = orderOf(table, context.columns[0]);
      if (sorted[0] < 0) {
        const remedy = "Use sd or iqr for the spread of values of both signs.";
        throw outOfDomain("gini", "values of 0 or more", context.columns[0], sorted[0], remedy);
      }
      const term = { name: "gini", range: [0, 1], smooth: true } as const;
      return oneOutEvaluator(term, giniOf(order, rescale(sorted).values), context);
    }),
);
