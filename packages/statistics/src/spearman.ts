import type { Evaluator, Statistic } from "@redeal/core";
import { define } from "./define.js";
import { denseRanks, type Ordered, orderOf } from "./order.js";

/** One column's ranks under changing weights. */
interface Ranking {
  readonly order: Int32Array;
  /** Which of the distinct values each row holds, and each place in the order. */
  readonly groups: Int32Array;
  readonly groupsInOrder: Int32Array;
  /** The weight below each distinct value, and then the total. */
  readonly running: Float64Array;
  /** Room for a number for each distinct value. */
  readonly influence: Float64Array;
}

function rankingOf(ordered: Ordered): Ranking {
  const { order } = ordered;
  const { ranks, distinct } = denseRanks(ordered);
  const [running, influence] = [new Float64Array(distinct + 1), new Float64Array(distinct)];
  return { order, groups: ranks, groupsInOrder: order.map((row) => ranks[row]), running, influence };
}

/** Fills the running weights, and returns their total. */
function weigh({ order, groupsInOrder, running }: Ranking, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < order.length; i++) {
    total += weights[order[i]];
    running[groupsInOrder[i] + 1] = total;
  }
  return total;
}

/** Twice a value's mid-rank, less the mean of those. It is exactly 0 in a constant column. */
const rankOf = (running: Float64Array, group: number, total: number): number =>
  running[group] + running[group + 1] - total;

/**
 * Turns each value's sum of the other column's ranks into what its weight adds to the correlation through this
 * column: it lifts the ranks of the values above it, and adds to the squares.
 */
function toInfluence({ running, influence }: Ranking, byProducts: number, bySquares: number): void {
  const total = running[influence.length];
  let above = 0;
  for (let g = influence.length - 1; g >= 0; g--) {
    const rank = rankOf(running, g, total);
    const lift = influence[g] * byProducts - 2 * (running[g + 1] - running[g]) * rank * bySquares;
    influence[g] = 2 * above + lift - rank * rank * bySquares;
    above += lift;
  }
}

function spearmanEvaluator(x: Ranking, y: Ranking): Evaluator {
  const { groups: groupsX, running: runningX, influence: viaX } = x;
  const { groups: groupsY, running: runningY, influence: viaY } = y;
  const last = { correlation: Number.NaN, xx: Number.NaN, yy: Number.NaN };
  return {
    terms: [{ name: "spearman", range: [-1, 1], smooth: true }],
    evaluate(draw, out) {
      const weights = draw.weights();
      const totalX = weigh(x, weights);
      const totalY = weigh(y, weights);
      let xy = 0;
      let xx = 0;
      let yy = 0;
      for (let i = 0; i < weights.length; i++) {
        const a = rankOf(runningX, groupsX[i], totalX);
        const b = rankOf(runningY, groupsY[i], totalY);
        const weight = weights[i];
        xy += weight * a * b;
        xx += weight * a * a;
        yy += weight * b * b;
      }
      last.xx = xx;
      last.yy = yy;
      last.correlation = Math.max(-1, Math.min(1, xy / Math.sqrt(xx * yy)));
      out[0] = last.correlation;
    },
    // The infinitesimal jackknife: the squared derivatives by each row's weight, added up.
    standardErrors(draw, out) {
      const weights = draw.weights();
      const { correlation, xx, yy } = last;
      const totalX = runningX[viaX.fill(0).length];
      const totalY = runningY[viaY.fill(0).length];
      for (let i = 0; i < weights.length; i++) {
        viaX[groupsX[i]] += weights[i] * rankOf(runningY, groupsY[i], totalY);
        viaY[groupsY[i]] += weights[i] * rankOf(runningX, groupsX[i], totalX);
      }
      const inverse = 1 / Math.sqrt(xx * yy);
      toInfluence(x, inverse, correlation / (2 * xx));
      toInfluence(y, inverse, correlation / (2 * yy));
      let squares = 0;
      for (let i = 0; i < weights.length; i++) {
        const own = rankOf(runningX, groupsX[i], totalX) * rankOf(runningY, groupsY[i], totalY) * inverse;
        const influence = own + viaX[groupsX[i]] + viaY[groupsY[i]];
        squares += weights[i] * influence * influence;
      }
      out[0] = Math.abs(correlation) === 1 ? 0 : Math.sqrt((squares * totalX) / (totalX - 1));
    },
  };
}

/** Spearman's rank correlation. Tied values share the mean of their ranks. Undefined where a column is constant. */
export function spearman(x?: string, y?: string): Statistic {
  return define("spearman", [x, y], [x, y], (table, { columns }) =>
    spearmanEvaluator(rankingOf(orderOf(table, columns[0])), rankingOf(orderOf(table, columns[1]))),
  );
}
