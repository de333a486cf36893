import type { Evaluator, Statistic } from "@redeal/core";
import { define } from "./define.js";
import { denseRanks, type Ordered, orderOf } from "./order.js";

/** One column's ranks under changing weights. Each array but `groups` has an entry for each distinct value. */
class Ranking {
  /** Each row's distinct value. */
  readonly groups: Int32Array;
  readonly weights: Float64Array;
  /** Mid-ranks, less their mean. */
  readonly ranks: Float64Array;
  /** The weighted sum of their squares. */
  squares = 0;

  constructor(ordered: Ordered) {
    const { ranks, distinct } = denseRanks(ordered);
    this.groups = ranks;
    this.weights = new Float64Array(distinct);
    this.ranks = new Float64Array(distinct);
  }

  /** Ranks the values, once `weights` holds theirs and `total` is the sum of those. */
  rank(total: number): void {
    const { weights, ranks } = this;
    let before = -total / 2;
    let squares = 0;
    for (let g = 0; g < weights.length; g++) {
      const rank = before + weights[g] / 2;
      ranks[g] = rank;
      squares += weights[g] * rank * rank;
      before += weights[g];
    }
    this.squares = squares;
  }

  /**
   * Turns each value's sum of the other column's ranks into what its weight adds to the correlation through this
   * column: it lifts the ranks of the values above it, and adds to the squares.
   */
  toInfluence(sums: Float64Array, norm: number, correlation: number): void {
    const { weights, ranks } = this;
    const [byProducts, bySquares] = [1 / norm, correlation / (2 * this.squares)];
    let above = 0;
    for (let g = sums.length - 1; g >= 0; g--) {
      const lift = sums[g] * byProducts - 2 * weights[g] * ranks[g] * bySquares;
      sums[g] = above + lift / 2 - ranks[g] * ranks[g] * bySquares;
      above += lift;
    }
  }
}

function spearmanEvaluator(x: Ranking, y: Ranking): Evaluator {
  const n = x.groups.length;
  let scratch: Float64Array[] | undefined;
  // The correlation and the total weight of the last draw.
  const last = new Float64Array(2);
  return {
    terms: [{ name: "spearman", range: [-1, 1], smooth: true }],
    evaluate(draw, out) {
      const weights = draw.weights();
      const [groupsX, groupsY, weightsX, weightsY] = [x.groups, y.groups, x.weights.fill(0), y.weights.fill(0)];
      let total = 0;
      for (let i = 0; i < n; i++) {
        total += weights[i];
        weightsX[groupsX[i]] += weights[i];
        weightsY[groupsY[i]] += weights[i];
      }
      // A constant column's one weight is added up just as the total is, so its rank is exactly 0.
      x.rank(total);
      y.rank(total);
      const [ranksX, ranksY] = [x.ranks, y.ranks];
      let products = 0;
      for (let i = 0; i < n; i++) products += weights[i] * ranksX[groupsX[i]] * ranksY[groupsY[i]];
      out[0] = Math.max(-1, Math.min(1, products / Math.sqrt(x.squares * y.squares)));
      last[0] = out[0];
      last[1] = total;
    },
    // The infinitesimal jackknife: the squared derivatives by each row's weight, added up.
    standardErrors(draw, out) {
      const weights = draw.weights();
      scratch ??= [new Float64Array(x.ranks.length), new Float64Array(y.ranks.length)];
      const [viaX, viaY] = [scratch[0].fill(0), scratch[1].fill(0)];
      const [groupsX, groupsY, ranksX, ranksY] = [x.groups, y.groups, x.ranks, y.ranks];
      for (let i = 0; i < n; i++) {
        viaX[groupsX[i]] += weights[i] * ranksY[groupsY[i]];
        viaY[groupsY[i]] += weights[i] * ranksX[groupsX[i]];
      }
      const norm = Math.sqrt(x.squares * y.squares);
      x.toInfluence(viaX, norm, last[0]);
      y.toInfluence(viaY, norm, last[0]);
      let squares = 0;
      for (let i = 0, inverse = 1 / norm; i < n; i++) {
        const influence = ranksX[groupsX[i]] * ranksY[groupsY[i]] * inverse + viaX[groupsX[i]] + viaY[groupsY[i]];
        squares += weights[i] * influence * influence;
      }
      out[0] = Math.abs(last[0]) === 1 ? 0 : Math.sqrt((squares * last[1]) / (last[1] - 1));
    },
  };
}

/** Spearman's rank correlation. Tied values share the mean of their ranks. Undefined where a column is constant. */
export function spearman(x?: string, y?: string): Statistic {
  return define("spearman", [x, y], [x, y], (table, { columns }) =>
    spearmanEvaluator(new Ranking(orderOf(table, columns[0])), new Ranking(orderOf(table, columns[1]))),
  );
}
