import { Reusable } from "@redeal/core/engine";
import type { Ordered } from "./order.js";

/** A sample written out in ascending order, repeats included, from which a few rows at a time can be left out. */
export class Lineup {
  readonly values: Float64Array;
  /** The places of the rows left out, ascending. */
  gaps: Int32Array = new Int32Array(0);
  /** The first place of each row. */
  readonly #places: Int32Array;
  readonly #buffer = new Reusable<Int32Array>(Int32Array);

  /** `counts` are whole numbers, one for each row. */
  constructor({ order, sorted }: Ordered, counts: Float64Array) {
    this.#places = new Int32Array(order.length);
    let total = 0;
    let once = true;
    for (let i = 0; i < order.length; i++) {
      this.#places[order[i]] = total;
      total += counts[order[i]];
      once &&= total === i + 1;
    }
    this.values = once ? sorted : new Float64Array(total);
    for (let i = 0, at = 0; !once && i < order.length; i++) {
      for (let left = counts[order[i]]; left > 0; left--) this.values[at++] = sorted[i];
    }
  }

  /** Leaves out the first `count` of `rows`, in place of those left out before. Returns how many values remain. */
  without(rows: Int32Array, count: number): number {
    const gaps = this.#buffer.sized(count);
    for (let i = 0; i < count; i++) gaps[i] = this.#places[rows[i]];
    if (count > 1) gaps.sort();
    // A row that is left out twice gives up two places.
    for (let i = 1; i < count; i++) if (gaps[i] <= gaps[i - 1]) gaps[i] = gaps[i - 1] + 1;
    this.gaps = gaps;
    return this.values.length - count;
  }

  /** The place of the value that has `rank` others before it, among those that remain. */
  place(rank: number): number {
    const { gaps } = this;
    let place = rank;
    for (let i = 0; i < gaps.length && gaps[i] <= place; i++) place++;
    return place;
  }

  /** The type-7 quantile of the values that remain. */
  quantile(p: number): number {
    const position = (this.values.length - this.gaps.length - 1) * p;
    const rank = Math.floor(position);
    if (this.values.length === this.gaps.length) return Number.NaN;
    const low = this.values[this.place(rank)];
    return position === rank ? low : low + (position - rank) * (this.values[this.place(rank + 1)] - low);
  }
}
