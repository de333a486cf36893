import { scaleOf } from "./centre.js";
import { Ranks } from "./ranks.js";

/** How many are not NaN, with the mean and standard deviation of those that are finite, in one pass. */
function summary(values: Float64Array, scale: number): Pick<Distribution, "size" | "infinite" | "mean" | "sd"> {
  // A value of their own is near enough to the mean that the squares do not cancel.
  const origin = values.find(Number.isFinite) ?? Number.NaN;
  const inverse = 1 / scale;
  let failed = 0;
  let infinite = 0;
  let total = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = (values[i] - origin) * inverse;
    if (Number.isFinite(values[i])) {
      total += deviation;
      squares += deviation * deviation;
    } else if (Number.isNaN(values[i])) failed++;
    else infinite++;
  }
  if (scale === 1 && !(squares > 1e-200 && squares < 1e200)) {
    const farthest = values.reduce(
      (most, value) => (Number.isFinite(value) ? Math.max(most, Math.abs(value - origin)) : most),
      0,
    );
    if (scaleOf(farthest) !== 1) return summary(values, scaleOf(farthest));
  }
  const size = values.length - failed;
  const finite = size - infinite;
  const sd = scale * Math.sqrt(Math.max(0, squares - (total * total) / finite) / (finite - 1));
  return { size, infinite, mean: origin + (scale * total) / finite, sd };
}

/** Numbers to read quantiles from. NaN marks a failed replicate, which is counted and otherwise left out; an infinite one counts toward its end. */
export class Distribution {
  /** How many are not NaN. */
  readonly size: number;
  /** How many are NaN. */
  readonly failed: number;
  /** How many are infinite. */
  readonly infinite: number;
  /** Of those that are finite. */
  readonly mean: number;
  /** Of those that are finite, with their number less 1 as the divisor. */
  readonly sd: number;
  #ranks: Ranks | undefined;

  constructor(
    /** In replicate order, NaN included. Read only. */
    readonly values: Float64Array,
  ) {
    ({ size: this.size, infinite: this.infinite, mean: this.mean, sd: this.sd } = summary(values, 1));
    this.failed = values.length - this.size;
  }

  /** The value of a rank, from 0. Only as much is sorted as that takes. */
  at(rank: number): number {
    this.#ranks ??= new Ranks(this.values, this.size);
    return this.#ranks.at(rank);
  }

  /** The `p` quantile by linear interpolation: type 7 of Hyndman & Fan (1996), as in SciPy. */
  quantile(p: number): number {
    const position = Math.min(1, Math.max(0, p)) * (this.size - 1);
    const rank = Math.floor(position);
    if (rank === position) return this.at(rank);
    const [low, high] = [this.at(rank), this.at(rank + 1)];
    if (!Number.isFinite(low)) return low;
    return Math.min(high, low + (position - rank) * (high - low));
  }

  /** The gap within which a number equals `value` but for rounding: sums in another order differ in their last bits. */
  tolerance(value: number): number {
    return 1e-10 * this.sd + 2 * Number.EPSILON * Math.abs(value);
  }

  /** How many are below `value`, and how many equal it but for rounding. */
  count(value: number): { below: number; equal: number } {
    const tolerance = this.tolerance(value);
    const { values } = this;
    let below = 0;
    let upTo = 0;
    for (let i = 0; i < values.length; i++) {
      below += Number(values[i] - value < -tolerance);
      upTo += Number(values[i] - value <= tolerance);
    }
    return { below, equal: upTo - below };
  }
}

/** The mean of the values that are not NaN, by their weights if there are any. */
export function meanOf(values: Float64Array, weights?: Float64Array): number {
  let sum = 0;
  let total = 0;
  for (let i = 0; i < values.length; i++) {
    if (Number.isNaN(values[i])) continue;
    const weight = weights ? weights[i] : 1;
    sum += weight * values[i];
    total += weight;
  }
  return sum / total;
}

/** Values in ascending order. Under weights, as many again that stand for them with equal weight. */
export function evenlyWeighted(values: Float64Array, weights: Float64Array | undefined): Float64Array {
  if (!weights) return values.filter(Number.isFinite).sort();
  const order = Int32Array.from(values.keys())
    .filter((i) => Number.isFinite(values[i]))
    .sort((a, b) => values[a] - values[b]);
  const step = order.reduce((sum, i) => sum + weights[i], 0) / order.length;
  let [place, reached] = [-1, 0];
  return Float64Array.from(order, (_, k) => {
    while (reached <= (k + 0.5) * step) reached += weights[order[++place]];
    return values[order[place]];
  });
}
