// Simulated data, and an exact least-squares reference.
import { Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";

/** A function that gives `n` standard normal numbers at a time. */
export function normals(seed) {
  const random = new Random(keyOf(seed));
  return (n) => Array.from({ length: n }, () => normalQuantile(random.next()));
}

export const range = (n) => Array.from({ length: n }, (_, i) => i);

/** The given rows of an object of columns. */
export const take = (data, rows) =>
  Object.fromEntries(Object.entries(data).map(([name, column]) => [name, rows.map((row) => column[row])]));

/** Resamples of `n` rows, to pass to `replay`. */
export function resamplesOf(n, count, seed) {
  const random = new Random(keyOf(seed));
  return range(count).map(() => range(n).map(() => random.integer(n)));
}

/** The intercept and slopes, by fraction-free elimination on the doubles' exact values. */
export function exactFit({ y, ...x }) {
  const whole = (value) => BigInt(value * 2 ** 150);
  const columns = [y.map(() => 1), ...Object.values(x), y].map((column) => column.map(whole));
  const size = columns.length - 1;
  const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0n);
  let rows = range(size).map((j) => columns.map((column) => dot(columns[j], column)));
  for (let j = 0, previous = 1n; j < size; j++) {
    const pivot = rows[j];
    rows = rows.map((row, i) =>
      i === j ? row : row.map((value, m) => (value * pivot[j] - row[j] * pivot[m]) / previous),
    );
    previous = pivot[j];
  }
  return rows.map((row, j) => Number((row[size] << 200n) / row[j]) / 2 ** 200);
}
