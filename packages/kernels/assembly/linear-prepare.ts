// Loops that fill a matrix. Its layout is that of `linear-matrix.ts`.

/** Writes each of `count` doubles, times `factor` plus `shift`, down a column from `to`. */
export function setColumn(from: usize, count: usize, factor: f64, shift: f64, to: usize, stride: usize): void {
  for (const end = from + (count << 3); from < end; from += 8, to += stride)
    store<f64>(to, load<f64>(from) * factor + shift);
}

/** Multiplies each row, in place, by the upper triangular matrix at `square`. Two rows share each of its loads. */
export function transform(matrix: usize, rows: usize, stride: usize, square: usize): void {
  for (let row = matrix, end = matrix + rows * stride; row < end; row += stride << 1) {
    // From the right, so that no entry is overwritten before its last use.
    for (let column = stride; column > 0; ) {
      let a0 = f64x2.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      for (let at = row, stop = row + column, line = square + column - 32; at < stop; at += 8, line += stride) {
        const first = v128.load64_splat(at);
        const second = v128.load64_splat(at + stride);
        a0 = f64x2.add(a0, f64x2.mul(first, v128.load(line)));
        a1 = f64x2.add(a1, f64x2.mul(first, v128.load(line, 16)));
        b0 = f64x2.add(b0, f64x2.mul(second, v128.load(line)));
        b1 = f64x2.add(b1, f64x2.mul(second, v128.load(line, 16)));
      }
      column -= 32;
      v128.store(row + column, a0);
      v128.store(row + column, a1, 16);
      v128.store(row + stride + column, b0);
      v128.store(row + stride + column, b1, 16);
    }
  }
}
