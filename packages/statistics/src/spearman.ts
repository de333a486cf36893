import type { Evaluator, Named, Statistic } from "@redeal/core";
import { correlationTraits } from "@redeal/core/engine";
import { define, PAIR, statistic } from "./define.js";
import { type Ordered, orderOf } from "./order.js";
import { type Ranking, spearmanLaw, tiesOf } from "./rank-laws.js";

const rankingOf = ({ order, sorted }: Ordered): Ranking => ({ order, ties: tiesOf(sorted) });

/**
 * Gives each row the sum of `amounts` over the rows below it, and half of that over those level with it: for weights,
 * its mid-rank. Returns their total.
 */
function midSums({ order, ties }: Ranking, amounts: Float64Array, out: Float64Array): number {
  let total = 0;
  let i = 0;
  // Two a turn, since V8 reloads each array's address on every turn.
  for (; i + 1 < order.length; i += 2) {
    const early = order[i];
    const late = order[i + 1];
    const first = amounts[early];
    const second = amounts[late];
    out[early] = total + 0.5 * first;
    out[late] = total + (first + 0.5 * second);
    total += first + second;
  }
  if (i < order.length) {
    out[order[i]] = total + 0.5 * amounts[order[i]];
    total += amounts[order[i]];
  }
  for (let t = 0; t < ties.length; t += 2) {
    const first = order[ties[t]];
    const last = order[ties[t + 1]];
    const middle = (out[first] + out[last] + (amounts[last] - amounts[first]) / 2) / 2;
    for (let k = ties[t], end = ties[t + 1]; k <= end; k++) out[order[k]] = middle;
  }
  return total;
}

/** Writes the weighted sums of the products and the squares of two ranks, about `middle`. */
function moments(weights: Float64Array, x: Float64Array, y: Float64Array, middle: number, out: Float64Array): void {
  let xy = 0;
  let xx = 0;
  let yy = 0;
  for (let i = 0; i < weights.length; i++) {
    const a = x[i] - middle;
    const b = y[i] - middle;
    const weighted = weights[i] * a;
    xy += weighted * b;
    xx += weighted * a;
    yy += weights[i] * b * b;
  }
  out[0] = xy;
  out[1] = xx;
  out[2] = yy;
}

/** Squared ranks that add up to less than this share of the total weight cubed are a constant column's rounding. */
const CONSTANT = 1e-24;

function spearmanEvaluator(x: Ranking, y: Ranking): Evaluator {
  const n = x.order.length;
  const [ranksX, ranksY, sums] = [new Float64Array(n), new Float64Array(n), new Float64Array(3)];
  const last = { correlation: Number.NaN, xx: Number.NaN, yy: Number.NaN, total: Number.NaN };
  let scratch: Float64Array[] | undefined;
  /** The infinitesimal jackknife of the last draw. A row's weight counts in the three sums, and lifts the ranks of the rows above it. */
  const influenceOf = (weights: Float64Array): Float64Array => {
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
    for (let i = 0; i < n; i++) {
      const a = ranksX[i] - middle;
      const b = ranksY[i] - middle;
      liftX[i] = a * b * byXY - (a * a * byXX + b * b * byYY) / 2 - belowX[i] - belowY[i];
    }
    return liftX;
  };
  return {
    terms: [{ name: "spearman", ...correlationTraits(1.06), smooth: true }],
    evaluate(draw, out) {
      const weights = draw.weights();
      const total = midSums(x, weights, ranksX);
      midSums(y, weights, ranksY);
      moments(weights, ranksX, ranksY, total / 2, sums);
      const { 0: xy, 1: xx, 2: yy } = sums;
      const varies = Math.min(xx, yy) > CONSTANT * total * total * total;
      out[0] = varies ? Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy))) : Number.NaN;
      last.correlation = out[0];
      last.xx = xx;
      last.yy = yy;
      last.total = total;
    },
    direct: (sample) => spearmanLaw(sample, x, y),
    standardErrors(draw, out) {
      const weights = draw.weights();
      const influence = influenceOf(weights);
      let squares = 0;
      for (let i = 0; i < n; i++) squares += weights[i] * influence[i] * influence[i];
      out[0] = Math.abs(last.correlation) === 1 ? 0 : Math.sqrt((squares * last.total) / (last.total - 1));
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
