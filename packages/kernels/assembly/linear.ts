// Loops over a matrix that is stored by row, `stride` bytes apart and padded with zeros to a multiple of four columns.
// This is a module of its own, whose memory the caller supplies and lays out.

/** Rows whose products are taken together, while they are in cache. */
const RUN: usize = 160;
/** For each row of a run: its weight, then its address. */
const LIST = memory.data(<i32>(RUN + 1) * 16, 16);

function addTo(at: usize, value: v128): void {
  v128.store(at, f64x2.add(v128.load(at), value));
}

/** Adds the listed rows' products of four columns from `down` with four from `across`, in eight registers. */
function tile(end: usize, down: usize, across: usize, out: usize, stride: usize, diagonal: bool): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  let at = LIST;
  do {
    const row = load<usize>(at, 8);
    const weight = v128.load64_splat(at);
    const first = row + across;
    const second = diagonal ? first : row + down;
    const left = f64x2.mul(v128.load(first), weight);
    const right = f64x2.mul(v128.load(first, 16), weight);
    let value = v128.load64_splat(second);
    a0 = f64x2.add(a0, f64x2.mul(value, left));
    if (!diagonal) a1 = f64x2.add(a1, f64x2.mul(value, right));
    value = v128.load64_splat(second, 8);
    b0 = f64x2.add(b0, f64x2.mul(value, left));
    if (!diagonal) b1 = f64x2.add(b1, f64x2.mul(value, right));
    value = v128.load64_splat(second, 16);
    c0 = f64x2.add(c0, f64x2.mul(value, left));
    c1 = f64x2.add(c1, f64x2.mul(value, right));
    value = v128.load64_splat(second, 24);
    d0 = f64x2.add(d0, f64x2.mul(value, left));
    d1 = f64x2.add(d1, f64x2.mul(value, right));
    at += 16;
  } while (at < end);
  inline.always(addTo(out, a0));
  inline.always(addTo(out + 16, a1));
  inline.always(addTo(out + stride, b0));
  inline.always(addTo(out + stride + 16, b1));
  inline.always(addTo(out + 2 * stride, c0));
  inline.always(addTo(out + 2 * stride + 16, c1));
  inline.always(addTo(out + 3 * stride, d0));
  inline.always(addTo(out + 3 * stride + 16, d1));
}

/** Exported, like `diagonalTile`, only to keep it out of line, where V8 holds the whole loop in registers. */
export function fullTile(end: usize, down: usize, across: usize, out: usize, stride: usize): void {
  inline.always(tile(end, down, across, out, stride, false));
}

export function diagonalTile(end: usize, down: usize, out: usize, stride: usize): void {
  inline.always(tile(end, down, down, out, stride, true));
}

/** Writes the lower triangle of the sum of weight × row × rowᵀ, visiting only the rows that have weight. */
export function gram(matrix: usize, rows: usize, stride: usize, weights: usize, out: usize): void {
  memory.fill(out, 0, (stride * stride) >> 3);
  for (const last = weights + (rows << 3); weights < last; ) {
    let end = LIST;
    // Each row is written and then kept or not, since a branch on its weight could not be predicted.
    for (const stop = min(last, weights + (RUN << 3)); weights < stop; weights += 8) {
      const weight = load<u64>(weights);
      store<u64>(end, weight);
      store<usize>(end, matrix, 8);
      end += (<usize>(weight !== 0)) << 4;
      matrix += stride;
    }
    if (end === LIST) continue;
    for (let down: usize = 0; down < stride; down += 32) {
      const line = out + (down >> 3) * stride;
      for (let across: usize = 0; across < down; across += 32) fullTile(end, down, across, line + across, stride);
      diagonalTile(end, down, line + down, stride);
    }
  }
}

function products(at: usize, left: v128, right: v128): v128 {
  return f64x2.add(f64x2.mul(v128.load(at), left), f64x2.mul(v128.load(at, 16), right));
}

function totals(a: v128, b: v128): v128 {
  return f64x2.add(f64x2.shuffle(a, b, 0, 2), f64x2.shuffle(a, b, 1, 3));
}

/** Writes each row's inner product with `vector`, plus its entry of `base`. It takes four rows at a time. */
export function times(matrix: usize, rows: usize, stride: usize, vector: usize, base: usize, out: usize): void {
  for (let done: usize = 0; done < rows << 3; done += 32) {
    let a = f64x2.splat(0);
    let b = a;
    let c = a;
    let d = a;
    let column: usize = 0;
    do {
      const left = v128.load(vector + column);
      const right = v128.load(vector + column, 16);
      const at = matrix + column;
      a = f64x2.add(a, inline.always(products(at, left, right)));
      b = f64x2.add(b, inline.always(products(at + stride, left, right)));
      c = f64x2.add(c, inline.always(products(at + 2 * stride, left, right)));
      d = f64x2.add(d, inline.always(products(at + 3 * stride, left, right)));
      column += 32;
    } while (column < stride);
    v128.store(out + done, f64x2.add(v128.load(base + done), inline.always(totals(a, b))));
    v128.store(out + done, f64x2.add(v128.load(base + done, 16), inline.always(totals(c, d))), 16);
    matrix += stride << 2;
  }
}

/** Writes the sum of weight × row. */
export function cross(matrix: usize, rows: usize, stride: usize, weights: usize, out: usize): void {
  memory.fill(out, 0, stride);
  for (const last = weights + (rows << 3); weights < last; weights += 16) {
    const first = v128.load64_splat(weights);
    const second = v128.load64_splat(weights, 8);
    for (let column: usize = 0; column < stride; column += 16) {
      const at = matrix + column;
      const pair = f64x2.add(f64x2.mul(v128.load(at), first), f64x2.mul(v128.load(at + stride), second));
      inline.always(addTo(out + column, pair));
    }
    matrix += stride << 1;
  }
}
