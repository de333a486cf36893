import quickselect from "quickselect";
import { scaleOf } from "./columns.js";

/** After this many selections, sorting once is cheaper than going on. */
const MOST_SELECTIONS = 48;

/** Numbers to read quantiles from. NaN marks a failed replicate, which is counted and otherwise left out. */
export class Distribution {
  /** How many are not NaN. */
  readonly size: number;
  readonly failed: number;
  /** The numbers that are not NaN, ever more nearly in order. */
  readonly #valid: Float64Array;
  /** Ranks that are already in their place, ascending, between two sentinels. Undefined once all are. */
  #placed: number[] | undefined;
  #moments: { mean: number; sd: number } | undefined;

  constructor(
    /** In replicate order, NaN included. Read only. */
    readonly values: Float64Array,
  ) {
    const valid = new Float64Array(values.length);
    let size = 0;
    for (let i = 0; i < values.length; i++) if (!Number.isNaN(values[i])) valid[size++] = values[i];
    this.size = size;
    this.failed = values.length - size;
    this.#valid = valid.subarray(0, size);
    this.#placed = [-1, size];
  }

  /** The value of a rank, from 0. Only as much is sorted as that takes (Floyd & Rivest 1975). */
  at(rank: number): number {
    const placed = this.#placed;
    if (placed) {
      const next = placed.findIndex((other) => other >= rank);
      if (placed.length > MOST_SELECTIONS) {
        this.#valid.sort();
        this.#placed = undefined;
      } else if (next > 0 && placed[next] !== rank) {
        quickselect(this.#valid as unknown as number[], rank, placed[next - 1] + 1, placed[next] - 1);
        placed.splice(next, 0, rank);
      }
    }
    return this.#valid[rank];
  }

  /** The `p` quantile by linear interpolation: type 7 of Hyndman & Fan (1996), as in SciPy. */
  quantile(p: number): number {
    const position = Math.min(1, Math.max(0, p)) * (this.size - 1);
    const rank = Math.floor(position);
    if (rank === position) return this.at(rank);
    // Taking the inner rank first leaves the outer one only the tail to search.
    if (p < 0.5) this.at(rank + 1);
    const [low, high] = [this.at(rank), this.at(rank + 1)];
    if (!Number.isFinite(low)) return low;
    return Math.min(high, low + (position - rank) * (high - low));
  }

  get mean(): number {
    return this.#summary().mean;
  }

  /** With divisor size − 1. */
  get sd(): number {
    return this.#summary().sd;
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

  #summary(): { mean: number; sd: number } {
    if (this.#moments) return this.#moments;
    // Replicate order, not `#valid`, whose order depends on what has been asked.
    const { values, size } = this;
    const origin = values.find((value) => !Number.isNaN(value)) ?? Number.NaN;
    let total = 0;
    let farthest = 0;
    for (let i = 0; i < values.length; i++) {
      const distance = values[i] - origin;
      if (Number.isNaN(distance)) continue;
      total += distance;
      if (Math.abs(distance) > farthest) farthest = Math.abs(distance);
    }
    const [shift, inverse] = [total / size, 1 / scaleOf(farthest)];
    let squares = 0;
    for (let i = 0; i < values.length; i++) {
      const deviation = (values[i] - origin - shift) * inverse;
      if (!Number.isNaN(deviation)) squares += deviation * deviation;
    }
    this.#moments = { mean: origin + shift, sd: Math.sqrt(squares / (size - 1)) / inverse };
    return this.#moments;
  }
}
