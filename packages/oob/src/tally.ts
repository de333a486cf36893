// A resample's tally is the number of rows that it left out, then each one's index and error. Room for every row would
// slow the usual case, so where over half are left out it is instead an error for every row, NaN for those drawn.

import type { Tally } from "@redeal/core";
import type { Averaging } from "./averaging.js";
import type { NamedLoss } from "./losses.js";

/** Writes a tally at `out[at]`, from pairs of an index and an error. */
export function writeTally(pairs: Float64Array, n: number, out: Float64Array, at: number): void {
  out[at] = pairs.length / 2;
  if (pairs.length <= n) {
    out.set(pairs, at + 1);
    return;
  }
  out.fill(Number.NaN, at + 1, at + 1 + n);
  for (let k = 0; k < pairs.length; k += 2) out[at + 1 + pairs[k]] = pairs[k + 1];
}

function addSquare(values: Float64Array, k: number, totals: Float64Array): void {
  const at = Math.imul(values[k] | 0, 3);
  const error = values[(k + 1) | 0];
  totals[at]++;
  totals[(at + 1) | 0] += error;
  totals[(at + 2) | 0] += error * error;
}

/** The usual case has a loop of its own, four rows a turn, since V8 reloads each array's address on every turn. */
function addSquares(values: Float64Array, from: number, end: number, totals: Float64Array): void {
  let k = from | 0;
  for (; k + 6 < end; k = (k + 8) | 0) {
    addSquare(values, k, totals);
    addSquare(values, (k + 2) | 0, totals);
    addSquare(values, (k + 4) | 0, totals);
    addSquare(values, (k + 6) | 0, totals);
  }
  for (; k < end; k += 2) addSquare(values, k, totals);
}

/** The totals hold, for each row: how often it was left out, its summed error, and its summed loss. */
export function rowTally(y: Float64Array, { squared, of }: NamedLoss, averaging?: Averaging): Tally {
  const n = y.length;
  const addRow = (row: number, error: number, totals: Float64Array): void => {
    if (Number.isNaN(error)) return;
    totals[3 * row]++;
    totals[3 * row + 1] += averaging ? y[row] - averaging.to(y[row] - error) : error;
    totals[3 * row + 2] += squared ? error * error : of(y[row], y[row] - error);
  };
  return {
    width: n + 1,
    size: 3 * n,
    add(values, at, totals) {
      const length = 2 * (values[at] | 0);
      if (length > n) for (let row = 0; row < n; row++) addRow(row, values[at + 1 + row], totals);
      else if (squared && !averaging) addSquares(values, at + 1, at + 1 + length, totals);
      else for (let k = at + 1; k <= at + length; k += 2) addRow(values[k] | 0, values[k + 1], totals);
    },
  };
}
