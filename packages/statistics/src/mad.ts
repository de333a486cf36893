import type { Named, Statistic } from "@redeal/core";
import { define, statistic, VALUE } from "./define.js";
import { NON_NEGATIVE, totalOf } from "./numerics.js";
import { orderOf } from "./order.js";
import { weightedQuantile } from "./weighted-quantile.js";

/**
 * The median absolute deviation from the median. It is not scaled, as in `scipy.stats.median_abs_deviation`; R's
 * `mad` is 1.4826 times it.
 */
export const mad = /* @__PURE__ */ statistic(
  { name: "mad", title: "Median absolute deviation", columns: VALUE },
  <C extends string>(column?: C): Statistic<Named<C>> =>
    define("mad", [column], (table, { columns }) => {
      const { n } = table;
      const ordered = orderOf(table, columns[0]);
      // Measured from the middle value, the mean of two neighbours keeps its digits under an offset.
      const middle = ordered.sorted[n >> 1];
      const sorted = ordered.sorted.map((value) => value - middle);
      const { order } = ordered;
      const [distances, merged] = [new Float64Array(n), new Int32Array(n)];
      return {
        terms: [{ name: "mad", smooth: false, range: NON_NEGATIVE }],
        evaluate(draw, out) {
          const weights = draw.weights();
          const total = totalOf(weights);
          const median = weightedQuantile(sorted, order, weights, total, 0.5, 0, 0);
          let right = n >> 1;
          while (right > 0 && sorted[right - 1] >= median) right--;
          while (right < n && sorted[right] < median) right++;
          // The distances rise outward from the median on both sides, so a merge puts them in order.
          for (let left = right - 1, at = 0, reached = 0; at < n && reached <= total / 2 + 1; at++) {
            const i = right === n || (left >= 0 && median - sorted[left] < sorted[right] - median) ? left-- : right++;
            distances[at] = Math.abs(sorted[i] - median);
            merged[at] = order[i];
            reached += weights[order[i]];
          }
          out[0] = weightedQuantile(distances, merged, weights, total, 0.5, 0, 0);
        },
      };
    }),
);
