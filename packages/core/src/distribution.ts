import { scaleOf } from "./columns.js";
import { Ranks } from "./ranks.js";

/** How many are not NaN, with their mean and standard deviation, in one pass. */
function summary(values: Float64Array, scale: number): { size: number; mean: number; sd: number } {
  // A value of their own is near enough to the mean that the squares do not cancel.
  const origin = values.find((value) => !Number.isNaN(value)) ?? Number.NaN;
  const inverse = 1 / scale;
  let failed = 0;
  let total = 0;
  let squares = 0;
  for (let i = 0; i < values.length; i++) {
    const deviation = (values[i] - origin) * inverse;
    if (Number.isNaN(values[i])) failed++;
    else {
      total += deviation;
      squares += deviation * deviation;
    }
  }
  if (scale === 1 && !(squares > 1e-200 && squares < 1e200)) {
    const farthest = values.reduce((most, value) => Math.max(most, Math.abs(value - origin) || 0), 0);
    if (scaleOf(farthest) !== 1) return summary(values, scaleOf(farthest));
  }
  const size = values.length - failed;
  const sd = scale * Math.sqrt(Math.max(0, squares - (total * total) / size) / (size - 1));
  return { size, mean: origin + (scale * total) / size, sd };
}

/** Numbers to read quantiles from. NaN marks a failed replicate, which is counted and otherwise left out. */
export class Distribution {
  /** How many are not NaN. */
  readonly size: number;
  readonly failed: number;
  readonly mean: number;
  /** With divisor size − 1. */
  readonly sd: number;
  #ranks: Ranks | undefined;

  constructor(
    /** In replicate order, NaN included. Read only. */
    readonly values: Float64Array,
  ) {
    ({ size: this.size, mean: this.mean, sd: this.sd } = summary(values, 1));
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
