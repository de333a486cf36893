import { centre, Random, type Table } from "@redeal/core";
import { KEY } from "./common.js";

/** The rows of made-up data. */
export const ROWS = 48;

/** Positive, skewed and correlated columns. */
export function madeTable(names: readonly string[]): Table {
  const random = new Random(KEY, 1);
  const shared = random.fill(new Float64Array(ROWS), "exponentials");
  const column = (): Float64Array =>
    random.fill(new Float64Array(ROWS), "exponentials").map((own, i) => 1 + own + shared[i]);
  return { n: ROWS, columns: new Map(names.map((name) => [name, column()])) };
}

/** A power of two near the spread of the widest of some columns. */
export function unitOf(table: Table, names: readonly string[]): number {
  const scales = names
    .map((name) => table.columns.get(name))
    .map((column) => (column instanceof Float64Array ? centre(column).scale : 0));
  return Math.max(...scales);
}

/** How often each row is drawn in some resample. */
export function someCounts(n: number, index: number): Float64Array {
  const [counts, random] = [new Float64Array(n), new Random(KEY, 2 + index)];
  for (let i = 0; i < n; i++) counts[random.integer(n)]++;
  return counts;
}

/** The rows in order, each as often as its count. */
export function repeats(counts: Float64Array): Int32Array {
  return Int32Array.from([...counts].flatMap((count, row) => new Array(count).fill(row)));
}
