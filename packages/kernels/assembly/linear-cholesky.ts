// A symmetric matrix as L D Lᵀ. Rows are `stride` bytes apart, a multiple of 16, and `size` counts bytes of a row.

/**
 * Replaces the lower triangle with L D, and writes 1 / D to `inverses`: 0 for a pivot of `floor` or less, which drops
 * its column. Returns the smallest pivot that is kept, and leaves the number dropped in `column`, which is scratch.
 */
export function factor(matrix: usize, stride: usize, size: usize, floor: f64, inverses: usize, column: usize): f64 {
  let smallest = f64.POSITIVE_INFINITY;
  let dropped = 0;
  for (let j: usize = 0, line = matrix; j < size; j += 8, line += stride) {
    const pivot = load<f64>(line + j);
    const inverse = pivot > floor ? 1 / pivot : 0;
    store<f64>(inverses + j, inverse);
    if (!(pivot > floor)) {
      dropped++;
      continue;
    }
    if (pivot < smallest) smallest = pivot;
    // Entries are taken in aligned pairs, of which the first may hold column j itself and must leave it alone.
    const first = (j + 8) & ~15;
    let previous = 0.0;
    for (let i = j + 8, row = line + stride; i < size; i += 8, row += stride) {
      const entry = load<f64>(row + j);
      const times = f64x2.splat(entry * inverse);
      const pair = i & 8 ? f64x2(previous, entry) : f64x2(entry, 0);
      previous = entry;
      const last = i & ~15;
      v128.store(column + last, pair);
      for (let m = first; m < last; m += 16) {
        v128.store(row + m, f64x2.sub(v128.load(row + m), f64x2.mul(times, v128.load(column + m))));
      }
      v128.store(row + last, f64x2.sub(v128.load(row + last), f64x2.mul(times, pair)));
    }
  }
  store<f64>(column, dropped);
  return smallest;
}

/** Solves Lᵀ x = `values` in place. */
export function substitute(matrix: usize, stride: usize, size: usize, inverses: usize, values: usize): void {
  for (let j = size; j > 0; ) {
    j -= 8;
    let total = 0.0;
    for (let i = size - 8, at = matrix + (i >> 3) * stride + j; i > j; i -= 8, at -= stride) {
      total += load<f64>(at) * load<f64>(values + i);
    }
    store<f64>(values + j, load<f64>(values + j) - total * load<f64>(inverses + j));
  }
}

/** Replaces the right-hand side `values` with the solution. */
export function solve(matrix: usize, stride: usize, size: usize, inverses: usize, values: usize): void {
  for (let i: usize = 0, row = matrix; i < size; i += 8, row += stride) {
    let rest = load<f64>(values + i);
    for (let m: usize = 0; m < i; m += 8) rest -= load<f64>(row + m) * load<f64>(values + m);
    store<f64>(values + i, rest * load<f64>(inverses + i));
  }
  substitute(matrix, stride, size, inverses, values);
}
