import type { Named, Statistic, Term, Textbook } from "@redeal/core";
import { gather } from "@redeal/core/engine";
import { define, PAIR, statistic } from "./define.js";
import { type OneOut, oneOutEvaluator } from "./one-out.js";
import { type Ordered, orderOf } from "./order.js";
import { scoreTextbook } from "./score-interval.js";

/** Each row's place among a column's distinct values, and room for the weight at each. */
interface Levels {
  readonly ranks: Int32Array;
  readonly weights: Float64Array;
}

function levelsOf({ order, sorted }: Ordered): Levels {
  const ranks = new Int32Array(order.length);
  let rank = 0;
  for (let i = 1; i < order.length; i++) {
    if (sorted[i] !== sorted[i - 1]) rank++;
    ranks[order[i]] = rank;
  }
  return { ranks, weights: new Float64Array(rank + 1) };
}

/** Fills the weight at each level. Returns that of the pairs that are not tied, which is exactly 0 for a constant column. */
function untied({ ranks, weights: at }: Levels, weights: Float64Array): number {
  at.fill(0);
  for (let i = 0; i < ranks.length; i++) at[ranks[i]] += weights[i];
  let [below, pairs] = [0, 0];
  for (let rank = 0; rank < at.length; rank++) {
    pairs += below * at[rank];
    below += at[rank];
  }
  return pairs;
}

/**
 * A sweep through the rows in `order`, which is by x. For each row, it finds the weight of those at earlier values of x
 * that have less y, minus those that have more, and adds that to `balances`. Returns the weighted total.
 *
 * @see Fenwick (1994), "A new data structure for cumulative frequency tables", *Software: Practice and Experience* 24.
 */
function sweeper(order: Int32Array, x: Levels, y: Levels): (weights: Float64Array, balances?: Float64Array) => number {
  const n = order.length;
  const [xs, ys] = [x, y].map(({ ranks }) => gather(ranks, order, new Int32Array(n)));
  const size = y.weights.length;
  const [tree, level] = [new Float64Array(size + 1), new Float64Array(size)];
  const inOrder = new Float64Array(n);
  return (weights, balances) => {
    gather(weights, order, inOrder);
    tree.fill(0);
    level.fill(0);
    let seen = 0;
    let total = 0;
    for (let start = 0, end = 0; start < n; start = end) {
      for (; end < n && xs[end] === xs[start]; end++) {
        const weight = inOrder[end];
        if (weight === 0) continue;
        let less = 0;
        for (let at = ys[end]; at > 0; at &= at - 1) less += tree[at];
        const balance = 2 * less + level[ys[end]] - seen;
        if (balances) balances[order[end]] += balance;
        total += weight * balance;
      }
      for (let i = start; i < end; i++) {
        const weight = inOrder[i];
        if (weight === 0) continue;
        for (let at = ys[i] + 1; at <= size; at += at & -at) tree[at] += weight;
        level[ys[i]] += weight;
        seen += weight;
      }
    }
    return total;
  };
}

const tauOf = (net: number, pairsX: number, pairsY: number): number =>
  pairsX > 0 && pairsY > 0 ? Math.max(-1, Math.min(1, net / Math.sqrt(pairsX * pairsY))) : Number.NaN;

function tauB(first: Ordered, second: Ordered): OneOut {
  const [x, y] = [levelsOf(first), levelsOf(second)];
  const upward = sweeper(first.order, x, y);
  return {
    compute: (weights) => tauOf(upward(weights), untied(x, weights), untied(y, weights)),
    without(weights) {
      const [below, above] = [0, 1].map(() => new Float64Array(weights.length));
      const net = upward(weights, below);
      sweeper(first.order.slice().reverse(), x, y)(weights, above);
      const total = weights.reduce((sum, weight) => sum + weight, 0);
      const [leftX, leftY] = [x, y].map((levels) => {
        const pairs = untied(levels, weights);
        return weights.map((_, row) => pairs - (total - levels.weights[levels.ranks[row]]));
      });
      return (row) => tauOf(net - below[row] + above[row], leftX[row], leftY[row]);
    },
  };
}

/**
 * The score interval on the exact variance for normal values, or any rising functions of them.
 *
 * @see Kendall (1949), "Rank and product-moment correlation", *Biometrika* 36, 177–193.
 */
function textbook(estimate: number, rows: number): Textbook {
  const errorAt = (tau: number): number => {
    const shared = 1 / 9 - ((2 / Math.PI) * Math.asin(Math.sin((Math.PI * tau) / 2) / 2)) ** 2;
    return Math.sqrt((2 * Math.max(0, 1 - tau * tau + 2 * (rows - 2) * shared)) / (rows * (rows - 1)));
  };
  return scoreTextbook(estimate, errorAt, -1);
}

const TERM: Term = { name: "kendall", range: [-1, 1], nullValue: 0, smooth: true, textbook };

/** Kendall's tau-b, the rank correlation that counts pairs and allows for ties. Undefined where a column is constant. */
export const kendall = /* @__PURE__ */ statistic(
  { name: "kendall", title: "Kendall's tau", columns: PAIR },
  <C extends string>(x?: C, y?: C): Statistic<Named<C>> =>
    define("kendall", [x, y], (table, context) =>
      oneOutEvaluator(TERM, tauB(orderOf(table, context.columns[0]), orderOf(table, context.columns[1])), context),
    ),
);
