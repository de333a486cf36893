import { Distribution } from "@redeal/core";
import { counting } from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";

/** Pair `p` is the terms `better[p]` and `worse[p]`, in the order of their estimates. */
export interface PairList {
  readonly better: Int32Array;
  readonly worse: Int32Array;
}

/** Every pair of so many terms, in order. */
export function allPairs(count: number): PairList {
  const [better, worse] = [0, 1].map(() => new Int32Array((count * (count - 1)) / 2));
  for (let i = 0, p = 0; i < count; i++) {
    for (let j = i + 1; j < count; j++, p++) [better[p], worse[p]] = [i, j];
  }
  return { better, worse };
}

/** The root mean square of the difference of two columns. */
export function spreadBetween(a: Float64Array, b: Float64Array): number {
  let even = 0;
  let odd = 0;
  let r = a.length & 1;
  if (r) even = (a[0] - b[0]) ** 2;
  for (; r < a.length; r += 2) {
    const x = a[r] - b[r];
    const y = a[r + 1] - b[r + 1];
    even += x * x;
    odd += y * y;
  }
  return Math.sqrt((even + odd) / a.length);
}

/** The normal score that so many independent pairs all stay within, on both sides. No dependence needs more (Šidák 1967). */
const sidak = (tail: number, count: number): number => -normalQuantile(-Math.expm1(Math.log1p(-tail) / count) / 2);

/**
 * With few units, each pair's own noisy standard error makes the pairs less alike than the resamples show. So the
 * critical value moves toward that of independent pairs: all the way, up to this many degrees of freedom.
 */
const FEW_DEGREES = 20;

/** In each resample, the largest standardised difference among the pairs that are still in question. */
export class MaxT {
  /** The pairs in question. */
  open: Int32Array;
  readonly #largest: Float64Array;
  /** The pair that each resample's largest belongs to. */
  readonly #holders: Int32Array;
  readonly #scales: Float64Array;

  /** `columns` are centred replicates. A pair whose spread is 0 or infinite has no part in the maximum. */
  constructor(
    private readonly columns: readonly Float64Array[],
    private readonly pairs: PairList,
    spreads: Float64Array,
    private readonly degrees: number,
  ) {
    this.open = counting(spreads.length);
    this.#scales = spreads.map((spread) => (spread > 0 ? 1 / spread : 0));
    this.#largest = new Float64Array(columns[0].length);
    this.#holders = new Int32Array(columns[0].length);
    this.#find(counting(columns[0].length));
  }

  #find(resamples: Int32Array): void {
    const { columns, open } = this;
    const [better, worse] = [this.pairs.better, this.pairs.worse].map((terms) => open.map((p) => terms[p]));
    const scales = Float64Array.from(open, (p) => this.#scales[p]);
    // Each term's pairs lie together: where they end, and their largest scale.
    const [ends, bounds] = [new Int32Array(columns.length), new Float64Array(columns.length)];
    for (let q = 0; q < open.length; q++) {
      ends[better[q]] = q + 1;
      bounds[better[q]] = Math.max(bounds[better[q]], scales[q]);
    }
    const row = new Float64Array(columns.length);
    for (let at = 0; at < resamples.length; at++) {
      const r = resamples[at];
      for (let k = 0; k < row.length; k++) row[k] = columns[k][r];
      let largest = 0;
      let holder = 0;
      let low = Infinity;
      let high = -Infinity;
      for (let i = row.length - 1; i >= 0; i--) {
        const own = row[i];
        // Most terms lie too far inside the range of those after them to give a new largest.
        if ((own - low) * bounds[i] > largest || (high - own) * bounds[i] > largest) {
          for (let q = ends[i] - 1; q >= 0 && better[q] === i; q--) {
            const size = Math.abs(own - row[worse[q]]) * scales[q];
            if (size > largest) {
              largest = size;
              holder = q;
            }
          }
        }
        if (own < low) low = own;
        if (own > high) high = own;
      }
      this.#largest[r] = largest;
      this.#holders[r] = open[holder];
    }
  }

  /** Takes out the pairs that are marked. Only the resamples whose largest was one of them are looked at again. */
  close(marked: Uint8Array): void {
    this.open = this.open.filter((p) => !marked[p]);
    if (this.open.length > 0) this.#find(counting(this.#holders.length).filter((r) => marked[this.#holders[r]]));
  }

  /** The normal score that some open pair exceeds with probability `tail`. */
  critical(tail: number): number {
    const { open } = this;
    const [least, most] = [sidak(tail, 1), sidak(tail, open.length)];
    const size = this.#largest.length;
    // Too few resamples lie beyond the quantile to read it.
    if (tail * (size + 1) < 10) return most;
    const read = new Distribution(this.#largest).quantile(((1 - tail) * (size + 1) - 1) / (size - 1));
    const drawn = Math.max(least, Math.min(most, read));
    const unseen = open.filter((p) => this.#scales[p] === 0).length / open.length;
    return drawn + (most - drawn) * Math.min(1, unseen + FEW_DEGREES / this.degrees);
  }
}
