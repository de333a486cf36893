import type { Named, Statistic } from "@redeal/core";
import { define, statistic, VALUE } from "./define.js";
import { NON_NEGATIVE, weightAmong } from "./numerics.js";
import { orderOf } from "./order.js";
import { weightedQuantile } from "./weighted-quantile.js";

/** Places between the marks at which the weight so far is noted. */
const STRIDE = 32;

/** The first place whose value is at least `value`. */
function placeOf(sorted: Float64Array, value: number): number {
  let low = 0;
  let high = sorted.length;
  while (low < high) {
    const middle = (low + high) >> 1;
    if (sorted[middle] < value) low = middle + 1;
    else high = middle;
  }
  return low;
}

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
      const [distances, merged] = [new Float64Array(n + 1), new Int32Array(n + 1)];
      const marks = new Float64Array(Math.ceil(n / STRIDE) + 1);
      const before = (weights: Float64Array, place: number): number =>
        marks[Math.floor(place / STRIDE)] + weightAmong(order, weights, place - (place % STRIDE), place);
      return {
        terms: [{ name: "mad", smooth: false, range: NON_NEGATIVE }],
        evaluate(draw, out) {
          const weights = draw.weights();
          for (let k = 1; k < marks.length; k++)
            marks[k] = marks[k - 1] + weightAmong(order, weights, (k - 1) * STRIDE, Math.min(n, k * STRIDE));
          const total = marks[marks.length - 1];
          const mark = Math.max(0, placeOf(marks, total / 2) - 1);
          const median = weightedQuantile(sorted, order, weights, total, 0.5, mark * STRIDE, marks[mark]);
          let right = placeOf(sorted, median);
          let left = right;
          let inside = 0;
          // Bisection finds a stretch about the median that holds nearly half of the weight.
          for (let far = -1; left - far > STRIDE / 4 && n > STRIDE; ) {
            const from = (left + far) >> 1;
            const to = placeOf(sorted, median + (median - sorted[from]));
            const weight = before(weights, to) - before(weights, from);
            if (weight > total / 2 - 1) far = from;
            else {
              left = from;
              right = to;
              inside = weight;
            }
          }
          // The distances rise outward from it on both sides, so a merge puts them in order.
          for (let at = 1, reached = inside; (left > 0 || right < n) && reached <= total / 2 + 1; at++) {
            const i =
              right === n || (left > 0 && median - sorted[left - 1] < sorted[right] - median) ? --left : right++;
            distances[at] = Math.abs(sorted[i] - median);
            merged[at] = order[i];
            reached += weights[order[i]];
          }
          out[0] = weightedQuantile(distances, merged, weights, total, 0.5, 1, inside);
        },
      };
    }),
);
