import { kernels } from "./module.js";
import { childKey, type Key } from "./streams.js";

const ROWS_AT_ONCE = 512;
const FEATURES_AT_ONCE = 64;

/**
 * Adds `features[j][i]` times a Poisson(1) weight to `totals[j][b]`, for each row `i` and replicate `b`. The weight
 * depends only on the key, the replicate and the row's id: `ids[2i]`, of which the low 30 bits count, and `ids[2i + 1]`.
 * Rows are added one by one, so the totals do not depend on how they are cut into calls.
 */
export function poissonSums(
  key: Key,
  ids: Int32Array,
  features: readonly Float64Array[],
  totals: readonly Float64Array[],
): void {
  const { block, tiles, doubles, integers, rowsAt, poissonRows } = kernels();
  for (let first = 0; first < totals[0].length; first += block) {
    const [k0, k1, k2, k3] = childKey(key, first / block);
    for (let from = 0; from < features.length; from += FEATURES_AT_ONCE) {
      const group = features.slice(from, from + FEATURES_AT_ONCE);
      const held = group.map((_, j) => totals[from + j].subarray(first, first + block));
      for (const [j, sums] of held.entries()) tiles.set(sums, j * block);
      for (let start = 0; start < ids.length / 2; start += ROWS_AT_ONCE) {
        const rows = Math.min(ROWS_AT_ONCE, ids.length / 2 - start);
        for (let i = start, at = rowsAt; i < start + rows; i++, at += group.length + 1) {
          integers[2 * at] = ids[2 * i];
          integers[2 * at + 1] = ids[2 * i + 1];
          for (let j = 0; j < group.length; j++) doubles[at + 1 + j] = group[j][i];
        }
        poissonRows(k0, k1, k2, k3, rows, group.length, held[0].length);
      }
      for (const [j, sums] of held.entries()) sums.set(tiles.subarray(j * block, j * block + sums.length));
    }
  }
}
