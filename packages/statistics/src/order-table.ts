import type { Random } from "@redeal/core";

/** Up to this many rows, a table of every pair of places is small, and is several times quicker than gammas. */
export const MOST_TABULATED = 128;

/** The law of the places, in the sorted data, of a resample's value at one rank and of the next value. */
interface PairTable {
  readonly n: number;
  readonly rank: number;
  readonly lower: Uint8Array;
  readonly upper: Uint8Array;
  readonly cumulative: Float64Array;
  /** Where the search for a uniform number starts, by its leading digits. */
  readonly guide: Int32Array;
}

/**
 * With k = rank + 1 and F the share of places up to one: the k-th value is at or before place i if k or more of the n
 * draws are, and it is at i with the next beyond j with probability C(n, k) (F(i)^k − F(i − 1)^k) (1 − F(j))^(n − k).
 *
 * @see David & Nagaraja (2003), *Order Statistics*, §2.3.
 */
function tabulate(n: number, rank: number): PairTable {
  const k = rank + 1;
  const choose = new Float64Array(n + 1).fill(1);
  for (let m = 1; m <= n; m++) choose[m] = (choose[m - 1] * (n - m + 1)) / m;
  const beyond = Float64Array.from({ length: n }, (_, j) => (k === n ? 0 : (1 - (j + 1) / n) ** (n - k)));
  const size = (n * (n + 1)) / 2;
  const [lower, upper, cumulative] = [new Uint8Array(size), new Uint8Array(size), new Float64Array(size)];
  for (let i = 0, at = 0; i < n; i++) {
    const share = (i + 1) / n;
    let through = 0;
    for (let m = n, term = share ** n; m >= k; m--, term *= (1 - share) / share) through += choose[m] * term;
    const factor = choose[k] * (share ** k - (i / n) ** k);
    for (let j = i; j < n; j++, at++) {
      lower[at] = i;
      upper[at] = j;
      cumulative[at] = through - factor * beyond[j];
    }
  }
  const guide = new Int32Array(4 * size);
  for (let cell = 0, at = 0; cell < guide.length; cell++) {
    while (cumulative[at] < cell / guide.length) at++;
    guide[cell] = at;
  }
  return { n, rank, lower, upper, cumulative, guide };
}

// A table depends on no data, and nested resamples and coverage trials ask for the same ones again and again.
const recent: PairTable[] = [];

/** Draws the `p` quantile of a resample of a few sorted values from its exact law, with one uniform number. */
export function tabulatedLaw(sorted: Float64Array, p: number): (random: Random, out: Float64Array) => void {
  const position = (sorted.length - 1) * p;
  const rank = Math.floor(position);
  const table =
    recent.find((known) => known.n === sorted.length && known.rank === rank) ?? tabulate(sorted.length, rank);
  // Two, for the groups of a comparison.
  if (!recent.includes(table) && recent.push(table) > 2) recent.shift();
  const { lower, upper, cumulative, guide } = table;
  const share = position - rank;
  return (random, out) => {
    const u = random.next();
    let at = guide[(u * guide.length) | 0];
    while (cumulative[at] < u) at++;
    const low = sorted[lower[at]];
    out[0] = low + share * (sorted[upper[at]] - low);
  };
}
