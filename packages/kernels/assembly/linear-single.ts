// The Gram matrix from a copy of the rows in single precision, which has twice the lanes. Each run is added up in doubles.

import { addTo, LIST, pick, RUN } from "./linear-matrix";

function addFour(at: usize, value: v128): void {
  inline.always(addTo(at, f64x2.promote_low_f32x4(value)));
  inline.always(addTo(at + 16, f64x2.promote_low_f32x4(i64x2.shuffle(value, value, 1, 1))));
}

/** Adds the products of four columns from `down` with four from `across`, or with eight if `wide`. */
function tile(down: usize, across: usize, end: usize, out: usize, stride: usize, wide: bool): void {
  let a0 = f32x4.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  do {
    const left = v128.load(across);
    const right = wide ? v128.load(across, 16) : left;
    let value = v128.load32_splat(down);
    a0 = f32x4.add(a0, f32x4.mul(value, left));
    if (wide) a1 = f32x4.add(a1, f32x4.mul(value, right));
    value = v128.load32_splat(down, 4);
    b0 = f32x4.add(b0, f32x4.mul(value, left));
    if (wide) b1 = f32x4.add(b1, f32x4.mul(value, right));
    value = v128.load32_splat(down, 8);
    c0 = f32x4.add(c0, f32x4.mul(value, left));
    if (wide) c1 = f32x4.add(c1, f32x4.mul(value, right));
    value = v128.load32_splat(down, 12);
    d0 = f32x4.add(d0, f32x4.mul(value, left));
    if (wide) d1 = f32x4.add(d1, f32x4.mul(value, right));
    down += stride;
    across += stride;
  } while (down < end);
  const line = stride << 1;
  inline.always(addFour(out, a0));
  inline.always(addFour(out + line, b0));
  inline.always(addFour(out + 2 * line, c0));
  inline.always(addFour(out + 3 * line, d0));
  if (!wide) return;
  inline.always(addFour(out + 32, a1));
  inline.always(addFour(out + line + 32, b1));
  inline.always(addFour(out + 2 * line + 32, c1));
  inline.always(addFour(out + 3 * line + 32, d1));
}

/** Exported, like the next two, only to keep it out of line. */
export function wideTile(down: usize, across: usize, end: usize, out: usize, stride: usize): void {
  inline.always(tile(down, across, end, out, stride, true));
}

export function narrowTile(down: usize, across: usize, end: usize, out: usize, stride: usize): void {
  inline.always(tile(down, across, end, out, stride, false));
}

/** Copies the listed rows to `to`, each times the root of its weight, and returns where they end. */
export function packSingle(matrix: usize, stride: usize, weights: usize, listed: usize, to: usize): usize {
  for (let at = LIST; at < listed; at += 4, to += stride) {
    const row = load<usize>(at);
    const root = f32x4.splat(sqrt<f32>(<f32>load<f64>(weights + (row << 3))));
    const from = matrix + row * stride;
    // Three at a time: what spills past a row is overwritten by the next.
    for (let column: usize = 0; column < stride; column += 48) {
      v128.store(to + column, f32x4.mul(v128.load(from + column), root));
      v128.store(to + column, f32x4.mul(v128.load(from + column, 16), root), 16);
      v128.store(to + column, f32x4.mul(v128.load(from + column, 32), root), 32);
    }
  }
  return to;
}

/** Like `gram`. `stride` is that of the rows in single precision. */
export function gramSingle(matrix: usize, rows: usize, stride: usize, weights: usize, spare: usize, out: usize): void {
  memory.fill(out, 0, (stride * stride) >> 1);
  for (let first: usize = 0; first < rows; first += RUN) {
    const end = packSingle(matrix, stride, weights, inline.always(pick(weights, first, rows, true)), spare);
    if (end === spare) continue;
    for (let down: usize = 0; down < stride; down += 16) {
      const line = out + (down >> 1) * stride;
      for (let across: usize = 0; across <= down; across += 32) {
        if (across < down) wideTile(spare + down, spare + across, end, line + (across << 1), stride);
        else narrowTile(spare + down, spare + across, end, line + (across << 1), stride);
      }
    }
  }
}

/** Like `cross`, on every row. */
export function crossSingle(matrix: usize, rows: usize, stride: usize, weights: usize, out: usize): void {
  memory.fill(out, 0, stride << 1);
  for (let first: usize = 0; first < rows; first += RUN) {
    const count = min(RUN, rows - first);
    for (let k: usize = 0; k < count; k += 2)
      v128.store(k << 2, f32x4.demote_f64x2_zero(v128.load(weights + ((first + k) << 3))), LIST);
    // Three at a time, of which any past the row's end are dropped.
    for (let column: usize = 0; column < stride; column += 48) {
      let a0 = f32x4.splat(0);
      let a1 = a0;
      let b0 = a0;
      let b1 = a0;
      let c0 = a0;
      let c1 = a0;
      for (let at = LIST, row = matrix + first * stride + column; at < LIST + (count << 2); at += 8) {
        const early = v128.load32_splat(at);
        const late = v128.load32_splat(at, 4);
        a0 = f32x4.add(a0, f32x4.mul(early, v128.load(row)));
        b0 = f32x4.add(b0, f32x4.mul(early, v128.load(row, 16)));
        c0 = f32x4.add(c0, f32x4.mul(early, v128.load(row, 32)));
        row += stride;
        a1 = f32x4.add(a1, f32x4.mul(late, v128.load(row)));
        b1 = f32x4.add(b1, f32x4.mul(late, v128.load(row, 16)));
        c1 = f32x4.add(c1, f32x4.mul(late, v128.load(row, 32)));
        row += stride;
      }
      inline.always(addFour(out + (column << 1), f32x4.add(a0, a1)));
      if (column + 16 < stride) inline.always(addFour(out + (column << 1) + 32, f32x4.add(b0, b1)));
      if (column + 32 < stride) inline.always(addFour(out + (column << 1) + 64, f32x4.add(c0, c1)));
    }
  }
}
