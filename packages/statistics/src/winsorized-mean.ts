import type { Evaluator, Named, Statistic } from "@redeal/core";
import { define, statistic, VALUE } from "./define.js";
import { Lineup } from "./lineup.js";
import { totalOf } from "./numerics.js";
import { type Ordered, orderOf } from "./order.js";
import { checkShare, cutOf, trimmedEvaluator } from "./trimmed-mean.js";

/**
 * The first value that is kept, coming from below (`step` 1) or above (−1). It is the mean over the unit of weight that
 * follows the cut, which is continuous in fractional weights.
 */
function edgeOf({ order, sorted }: Ordered, weights: Float64Array, cut: number, step: number): number {
  let [first, excess] = [Number.NaN, 0];
  for (let i = step > 0 ? 0 : order.length - 1, passed = 0; passed < cut + 1 && i >= 0 && i < order.length; i += step) {
    const next = passed + weights[order[i]];
    if (next > cut) {
      if (Number.isNaN(first)) first = sorted[i];
      excess += (Math.min(next, cut + 1) - Math.max(passed, cut)) * (sorted[i] - first);
    }
    passed = next;
  }
  return first + excess;
}

function winsorizedEvaluator(ordered: Ordered, share: number): Evaluator {
  const trimmed = trimmedEvaluator(ordered, share);
  /** Puts the rows that were cut back into a trimmed mean, at the values of its edges. */
  const restored = (mean: number, part: number, low: number, high: number): number =>
    mean + part * (low - mean + (high - mean));
  return {
    terms: [{ name: "winsorizedMean", smooth: true }],
    evaluate(draw, out) {
      const weights = draw.weights();
      const total = totalOf(weights);
      const cut = cutOf(share, total);
      trimmed.evaluate(draw, out);
      out[0] = restored(out[0], cut / total, edgeOf(ordered, weights, cut, 1), edgeOf(ordered, weights, cut, -1));
    },
    leaveOut(draw) {
      const [trim, lineup] = [trimmed.leaveOut(draw), new Lineup(ordered, draw.weights())];
      return (rows, count, out) => {
        const left = lineup.without(rows, count);
        const cut = cutOf(share, left);
        trim(rows, count, out);
        out[0] = restored(
          out[0],
          cut / left,
          lineup.values[lineup.place(cut)],
          lineup.values[lineup.place(left - cut - 1)],
        );
      };
    },
  };
}

/**
 * The mean after the lowest and the highest `share` of the rows, each rounded down, are set to the nearest value that
 * remains, as by `scipy.stats.mstats.winsorize`. Each resample finds its own limits.
 */
export const winsorizedMean = /* @__PURE__ */ statistic(
  { name: "winsorizedMean", title: "Winsorized mean", columns: VALUE, parameter: { example: 0.01 } },
  <C extends string>(share: number, column?: C): Statistic<Named<C>> => {
    checkShare("winsorizedMean", "caps a share at", share);
    return define("winsorizedMean", [column], (table, { columns }) =>
      winsorizedEvaluator(orderOf(table, columns[0]), share),
    );
  },
);
