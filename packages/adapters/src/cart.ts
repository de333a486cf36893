import { centre, type Random, type TrainingSet } from "@redeal/core";

/** When a tree stops, and what each split may choose from. */
export interface Growth {
  readonly maxDepth: number;
  readonly minNumSamples: number;
  /** A forest's splits each try `count` of the predictors, drawn at random. Default: all, in order. */
  readonly choice?: { readonly count: number; readonly random: Random };
}

/** A prediction for one row. */
export type Tree = (row: readonly number[]) => number;

interface Split {
  readonly predictor: number;
  /** The least value that goes to the upper side. */
  readonly cut: number;
}

interface Node {
  value?: number;
  branch?: Split & { readonly lower: Node; readonly upper: Node };
}

/** A split must beat an earlier one by more than rounding, so that the target's units do not choose between equals. */
const BETTER = 1 + 1e-10;

/** Halfway, unless the two are neighbouring doubles and that rounds down. */
function between(low: number, high: number): number {
  const middle = low / 2 + high / 2;
  return middle > low ? middle : high;
}

/**
 * Grows regression trees on one training set, which it sorts once. On a target of 0 and 1 the squared error is half the
 * Gini impurity, so these are also its classification trees, and a leaf's mean is its share of class 1.
 *
 * @see Breiman, Friedman, Olshen & Stone (1984), *Classification and Regression Trees*.
 */
export class Grower {
  readonly #y: readonly number[];
  readonly #columns: readonly Float64Array[];
  /** For each predictor, the rows in its order. */
  readonly #orders: readonly Int32Array[];
  /** By row: the target less the mean of the node being split, in units of about that node's spread. */
  readonly #residuals: Float64Array;

  constructor(
    { x, y, names }: TrainingSet,
    private readonly growth: Growth,
  ) {
    this.#y = y;
    this.#columns = names.map((_, j) => Float64Array.from(x, (row) => row[j]));
    this.#orders = this.#columns.map((column) => Int32Array.from(y.keys()).sort((a, b) => column[a] - column[b]));
    this.#residuals = new Float64Array(y.length);
  }

  /** The tree for each row taken `counts[row]` times. */
  grow(counts: Int32Array): Tree {
    const root: Node = {};
    const rows = repeated(counts.keys(), counts);
    // A list and not recursion: a tree can be as deep as the data is long.
    const open = [{ node: root, depth: 0, rows, orders: this.#orders.map((order) => repeated(order, counts)) }];
    for (let next = open.pop(); next; next = open.pop()) {
      const { node, depth, rows, orders } = next;
      node.value = this.#centre(rows);
      const mixed = rows.some((row) => this.#y[row] !== this.#y[rows[0]]);
      const split =
        mixed && depth < this.growth.maxDepth && rows.length > this.growth.minNumSamples && this.#best(orders);
      if (!split) continue;
      const column = this.#columns[split.predictor];
      const [lower, upper] = [true, false].map((below) => {
        const side = (all: number[]): number[] => all.filter((row) => column[row] < split.cut === below);
        const child: Node = {};
        open.push({ node: child, depth: depth + 1, rows: side(rows), orders: orders.map(side) });
        return child;
      });
      node.branch = { ...split, lower, upper };
    }
    return (row) => {
      let node = root;
      while (node.branch) node = row[node.branch.predictor] < node.branch.cut ? node.branch.lower : node.branch.upper;
      return node.value as number;
    };
  }

  /** Sets the residuals of a node's rows, and returns their mean. */
  #centre(rows: readonly number[]): number {
    const { values, origin, scale } = centre(new Float64Array(rows.map((row) => this.#y[row])));
    const mean = values.reduce((sum, value) => sum + value, 0) / rows.length;
    for (let i = 0; i < rows.length; i++) this.#residuals[rows[i]] = values[i] - mean;
    return origin + scale * mean;
  }

  /** The cut between distinct values that removes most squared error, even none: an interaction shows only below it. */
  #best(orders: readonly number[][]): Split | undefined {
    const { choice } = this.growth;
    const predictors = Int32Array.from(orders.keys());
    choice?.random.shuffle(predictors);
    const varying = predictors.filter((j) => this.#columns[j][orders[j][0]] < this.#columns[j][orders[j].at(-1) ?? 0]);
    let best: Split | undefined;
    let most = -1;
    for (const predictor of varying.subarray(0, choice?.count)) {
      const [column, order] = [this.#columns[predictor], orders[predictor]];
      for (let below = 1, sum = 0; below < order.length; below++) {
        sum += this.#residuals[order[below - 1]];
        const low = column[order[below - 1]];
        const high = column[order[below]];
        const gain = (sum * sum) / (below * (order.length - below));
        if (low === high || gain <= most * BETTER) continue;
        most = gain;
        best = { predictor, cut: between(low, high) };
      }
    }
    return best;
  }
}

function repeated(rows: Iterable<number>, counts: Int32Array): number[] {
  const all: number[] = [];
  for (const row of rows) for (let k = 0; k < counts[row]; k++) all.push(row);
  return all;
}
