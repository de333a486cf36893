import type { Evaluator, Named, Statistic } from "@redeal/core";
import { correlationTraits } from "@redeal/core/engine";
import { define, PAIR, statistic } from "./define.js";
import { type Ordered, orderOf } from "./order.js";

/** A column's rows in order, and the first and last place of each run of tied values. */
interface Ranking {
  readonly order: Int32Array;
  readonly ties: Int32Array;
}

function rankingOf({ order, sorted }: Ordered): Ranking {
  const ties: number[] = [];
  for (let first = 0, last = 0; first < sorted.length; first = ++last) {
    while (last + 1 < sorted.length && sorted[last + 1] === sorted[first]) last++;
    if (last > first) ties.push(first, last);
  }
  return { order, ties: Int32Array.from(ties) };
}

/**
 * Gives each row the sum of `amounts` over the rows below it, and half of that over those level with it: for weights,
 * its mid-rank. Returns their total.
 */
function midSums({ order, ties }: Ranking, amounts: Float64Array, out: Float64Array): number {
  let total = 0;
  for (let i = 0; i < order.length; i++) {
    const row = order[i];
    const amount = amounts[row];
    out[row] = total + amount / 2;
    total += amount;
  }
  for (let t = 0; t < ties.length; t += 2) {
    const first = order[ties[t]];
    const last = order[ties[t + 1]];
    const middle = (out[first] + out[last] + (amounts[last] - amounts[first]) / 2) / 2;
    for (let i = ties[t], end = ties[t + 1]; i <= end; i++) out[order[i]] = middle;
  }
  return total;
}

/** Squared ranks that add up to less than this share of the total weight cubed are a constant column's rounding. */
const CONSTANT = 1e-24;

function spearmanEvaluator(x: Ranking, y: Ranking): Evaluator {
  const n = x.order.length;
  const [ranksX, ranksY] = [new Float64Array(n), new Float64Array(n)];
  const last = { correlation: Number.NaN, xx: Number.NaN, yy: Number.NaN, total: Number.NaN };
  let scratch: Float64Array[] | undefined;
  return {
    terms: [{ name: "spearman", ...correlationTraits(1.06), smooth: true }],
    evaluate(draw, out) {
      const weights = draw.weights();
      const total = midSums(x, weights, ranksX);
      const middleX = total / 2;
      const middleY = midSums(y, weights, ranksY) / 2;
      let xy = 0;
      let xx = 0;
      let yy = 0;
      for (let i = 0; i < n; i++) {
        const a = ranksX[i] - middleX;
        const b = ranksY[i] - middleY;
        const weight = weights[i];
        xy += weight * a * b;
        xx += weight * a * a;
        yy += weight * b * b;
      }
      const varies = Math.min(xx, yy) > CONSTANT * total * total * total;
      out[0] = varies ? Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy))) : Number.NaN;
      last.correlation = out[0];
      last.xx = xx;
      last.yy = yy;
      last.total = total;
    },
    // The infinitesimal jackknife. A row's weight counts in the three sums, and lifts the ranks of the rows above it.
    standardErrors(draw, out) {
      const weights = draw.weights();
      const { correlation, xx, yy, total } = last;
      scratch ??= Array.from({ length: 4 }, () => new Float64Array(n));
      const { 0: liftX, 1: liftY, 2: belowX, 3: belowY } = scratch;
      const byXY = 1 / Math.sqrt(xx * yy);
      const byXX = correlation / xx;
      const byYY = correlation / yy;
      const middle = total / 2;
      for (let i = 0; i < n; i++) {
        const a = ranksX[i] - middle;
        const b = ranksY[i] - middle;
        liftX[i] = weights[i] * (b * byXY - a * byXX);
        liftY[i] = weights[i] * (a * byXY - b * byYY);
      }
      // The lifts add up to 0, so the sum above a row is minus the sum below it.
      midSums(x, liftX, belowX);
      midSums(y, liftY, belowY);
      let squares = 0;
      for (let i = 0; i < n; i++) {
        const a = ranksX[i] - middle;
        const b = ranksY[i] - middle;
        const influence = a * b * byXY - (a * a * byXX + b * b * byYY) / 2 - belowX[i] - belowY[i];
        squares += weights[i] * influence * influence;
      }
      out[0] = Math.abs(correlation) === 1 ? 0 : Math.sqrt((squares * total) / (total - 1));
    },
  };
}

/** Spearman's rank correlation. Tied values share the mean of their ranks. Undefined where a column is constant. */
export const spearman = /* @__PURE__ */ statistic(
  { name: "spearman", title: "Spearman correlation", columns: PAIR },
  <C extends string>(x?: C, y?: C): Statistic<Named<C>> =>
    define("spearman", [x, y], (table, { columns }) =>
      spearmanEvaluator(rankingOf(orderOf(table, columns[0])), rankingOf(orderOf(table, columns[1]))),
    ),
);
