// Loops over a matrix that is stored by row, `stride` bytes apart. Zeros pad it to a multiple of four columns and of
// four rows.

/** Rows that are packed and multiplied together, while they are in cache. */
export const RUN: usize = 224;
/** The rows of a run that are picked. */
export const LIST = memory.data(<i32>(RUN + 4) * 4, 16);
/** For each four bits, the places of those that are set, a byte each. */
const PLACES = memory.data<u32>([
  0, 0, 1, 0x100, 2, 0x200, 0x201, 0x20100, 3, 0x300, 0x301, 0x30100, 0x302, 0x30200, 0x30201, 0x3020100,
]);

/** Lists the rows of a run that have weight, or that have none, without a branch. Returns the end of the list. */
export function pick(weights: usize, first: usize, rows: usize, weighted: bool): usize {
  const zero = f64x2.splat(0);
  let end = LIST;
  for (let row = first, stop = min(rows, first + RUN); row < stop; row += 4) {
    const at = weights + (row << 3);
    const none = i64x2.bitmask(f64x2.eq(v128.load(at), zero)) | (i64x2.bitmask(f64x2.eq(v128.load(at, 16), zero)) << 2);
    const bits = weighted ? none ^ 15 : none;
    const places = i32x4.extend_low_i16x8_u(v128.load8x8_u(bits << 2, PLACES));
    v128.store(end, i32x4.add(places, i32x4.splat(<i32>row)));
    end += popcnt(bits) << 2;
  }
  return end;
}

export function addTo(at: usize, value: v128): void {
  v128.store(at, f64x2.add(v128.load(at), value));
}

function addLanes(first: usize, second: usize, value: v128): void {
  store<f64>(first, load<f64>(first) + f64x2.extract_lane(value, 0));
  store<f64>(second, load<f64>(second) + f64x2.extract_lane(value, 1));
}

/**
 * Adds the products of four columns from `down` with four from `across`, over the rows up to `end`. Exported, like
 * `diagonalTile` and `pack`, only to keep it out of line, where V8 holds the whole loop in registers.
 */
export function fullTile(down: usize, across: usize, end: usize, out: usize, stride: usize): void {
  let a0 = f64x2.splat(0);
  let a1 = a0;
  let b0 = a0;
  let b1 = a0;
  let c0 = a0;
  let c1 = a0;
  let d0 = a0;
  let d1 = a0;
  const gap = across - down;
  do {
    const left = v128.load(down + gap);
    const right = v128.load(down + gap, 16);
    let value = v128.load64_splat(down);
    a0 = f64x2.add(a0, f64x2.mul(value, left));
    a1 = f64x2.add(a1, f64x2.mul(value, right));
    value = v128.load64_splat(down, 8);
    b0 = f64x2.add(b0, f64x2.mul(value, left));
    b1 = f64x2.add(b1, f64x2.mul(value, right));
    value = v128.load64_splat(down, 16);
    c0 = f64x2.add(c0, f64x2.mul(value, left));
    c1 = f64x2.add(c1, f64x2.mul(value, right));
    value = v128.load64_splat(down, 24);
    d0 = f64x2.add(d0, f64x2.mul(value, left));
    d1 = f64x2.add(d1, f64x2.mul(value, right));
    down += stride;
  } while (down < end);
  inline.always(addTo(out, a0));
  inline.always(addTo(out + 16, a1));
  inline.always(addTo(out + stride, b0));
  inline.always(addTo(out + stride + 16, b1));
  inline.always(addTo(out + 2 * stride, c0));
  inline.always(addTo(out + 2 * stride + 16, c1));
  inline.always(addTo(out + 3 * stride, d0));
  inline.always(addTo(out + 3 * stride + 16, d1));
}

/** Adds the ten products of four columns with one another. Each sum is named for the columns in its two lanes. */
export function diagonalTile(down: usize, end: usize, out: usize, stride: usize): void {
  let aaBb = f64x2.splat(0);
  let ccDd = aaBb;
  let caDb = aaBb;
  let baCb = aaBb;
  let dcDa = aaBb;
  do {
    const left = v128.load(down);
    const right = v128.load(down, 16);
    aaBb = f64x2.add(aaBb, f64x2.mul(left, left));
    ccDd = f64x2.add(ccDd, f64x2.mul(right, right));
    caDb = f64x2.add(caDb, f64x2.mul(right, left));
    baCb = f64x2.add(baCb, f64x2.mul(v128.load(down, 8), left));
    dcDa = f64x2.add(dcDa, f64x2.mul(right, f64x2.shuffle(right, left, 1, 2)));
    down += stride;
  } while (down < end);
  const b = out + stride;
  const c = b + stride;
  const d = c + stride;
  inline.always(addLanes(out, b + 8, aaBb));
  inline.always(addLanes(c + 16, d + 24, ccDd));
  inline.always(addLanes(c, d + 8, caDb));
  inline.always(addLanes(b, c + 8, baCb));
  inline.always(addLanes(d + 16, d, dcDa));
}

function scaleFour(from: usize, to: usize, factor: v128): void {
  v128.store(to, f64x2.mul(v128.load(from), factor));
  v128.store(to, f64x2.mul(v128.load(from, 16), factor), 16);
}

/** Copies the listed rows to `to`, each times the root of any weight, and returns where they end. */
export function pack(matrix: usize, stride: usize, weights: usize, listed: usize, to: usize): usize {
  for (let at = LIST; at < listed; at += 4, to += stride) {
    const row = load<usize>(at);
    const root = weights ? f64x2.sqrt(v128.load64_splat(weights + (row << 3))) : f64x2.splat(1);
    const from = matrix + row * stride;
    // Narrow rows, the usual case, are spared the cost of a loop.
    inline.always(scaleFour(from, to, root));
    if (stride === 32) continue;
    inline.always(scaleFour(from + 32, to + 32, root));
    if (stride === 64) continue;
    inline.always(scaleFour(from + 64, to + 64, root));
    for (let column: usize = 96; column < stride; column += 32)
      inline.always(scaleFour(from + column, to + column, root));
  }
  return to;
}

/** Adds weight × row × rowᵀ for the listed rows to the lower triangle at `out`. `spare` has room for a run of rows. */
export function addListed(matrix: usize, stride: usize, weights: usize, listed: usize, spare: usize, out: usize): void {
  const end = pack(matrix, stride, weights, listed, spare);
  for (let down: usize = 0; down < stride && end > spare; down += 32) {
    const line = out + (down >> 3) * stride;
    for (let across: usize = 0; across < down; across += 32)
      fullTile(spare + down, spare + across, end, line + across, stride);
    diagonalTile(spare + down, end, line + down, stride);
  }
}

/** Writes the lower triangle of the sum of weight × row × rowᵀ. */
export function gram(matrix: usize, rows: usize, stride: usize, weights: usize, spare: usize, out: usize): void {
  memory.fill(out, 0, (stride * stride) >> 3);
  for (let first: usize = 0; first < rows; first += RUN) {
    addListed(matrix, stride, weights, inline.always(pick(weights, first, rows, true)), spare, out);
  }
}

function products(at: usize, left: v128, right: v128): v128 {
  return f64x2.add(f64x2.mul(v128.load(at), left), f64x2.mul(v128.load(at, 16), right));
}

/** A row's inner product with `vector`, whose first twelve entries are also given. */
function dot(row: usize, stride: usize, vector: usize, a: v128, b: v128, c: v128, d: v128, e: v128, f: v128): f64 {
  let sum = inline.always(products(row, a, b));
  if (stride > 32) sum = f64x2.add(sum, inline.always(products(row + 32, c, d)));
  if (stride > 64) sum = f64x2.add(sum, inline.always(products(row + 64, e, f)));
  for (let at: usize = 96; at < stride; at += 32) {
    sum = f64x2.add(sum, inline.always(products(row + at, v128.load(vector + at), v128.load(vector + at, 16))));
  }
  return f64x2.extract_lane(sum, 0) + f64x2.extract_lane(sum, 1);
}

/** Writes each row's inner product with `vector`, plus its entry of `base`. */
export function times(matrix: usize, rows: usize, stride: usize, vector: usize, base: usize, out: usize): void {
  const a = v128.load(vector);
  const b = v128.load(vector, 16);
  const c = v128.load(vector, 32);
  const d = v128.load(vector, 48);
  const e = v128.load(vector, 64);
  const f = v128.load(vector, 80);
  for (let at: usize = 0; at < rows << 3; at += 8, matrix += stride) {
    store<f64>(out + at, load<f64>(base + at) + inline.always(dot(matrix, stride, vector, a, b, c, d, e, f)));
  }
}

/** Writes each listed row's index and its inner product with `vector` times `scale`. Returns the sum of squares. */
export function listedTimes(matrix: usize, stride: usize, vector: usize, scale: f64, listed: usize, to: usize): f64 {
  const a = v128.load(vector);
  const b = v128.load(vector, 16);
  const c = v128.load(vector, 32);
  const d = v128.load(vector, 48);
  const e = v128.load(vector, 64);
  const f = v128.load(vector, 80);
  let squares = 0.0;
  for (let at = LIST; at < listed; at += 4, to += 16) {
    const row = load<i32>(at);
    const product = inline.always(dot(matrix + row * stride, stride, vector, a, b, c, d, e, f));
    squares += product * product;
    store<f64>(to, row);
    store<f64>(to, product * scale, 8);
  }
  return squares;
}

/** Writes the sum of squares and the number of the rows that have no weight, and then `listedTimes` of them. */
export function unweighted(
  matrix: usize,
  rows: usize,
  stride: usize,
  weights: usize,
  vector: usize,
  scale: f64,
  out: usize,
): void {
  let count: usize = 0;
  let squares = 0.0;
  for (let first: usize = 0; first < rows; first += RUN) {
    const listed = inline.always(pick(weights, first, rows, false));
    squares += listedTimes(matrix, stride, vector, scale, listed, out + 16 + (count << 4));
    count += (listed - LIST) >> 2;
  }
  store<f64>(out, squares);
  store<f64>(out, <f64>count, 8);
}

/** Adds weight × row, for the listed rows, to four columns at `out`, or to twelve if `wide`. */
function crossColumns(matrix: usize, stride: usize, weights: usize, listed: usize, out: usize, wide: bool): void {
  let a = f64x2.splat(0);
  let b = a;
  let c = a;
  let d = a;
  let e = a;
  let f = a;
  for (let at = LIST; at < listed; at += 4) {
    const weight = v128.load64_splat(weights + (load<usize>(at) << 3));
    const row = matrix + load<usize>(at) * stride;
    a = f64x2.add(a, f64x2.mul(v128.load(row), weight));
    b = f64x2.add(b, f64x2.mul(v128.load(row, 16), weight));
    if (!wide) continue;
    c = f64x2.add(c, f64x2.mul(v128.load(row, 32), weight));
    d = f64x2.add(d, f64x2.mul(v128.load(row, 48), weight));
    e = f64x2.add(e, f64x2.mul(v128.load(row, 64), weight));
    f = f64x2.add(f, f64x2.mul(v128.load(row, 80), weight));
  }
  inline.always(addTo(out, a));
  inline.always(addTo(out + 16, b));
  if (!wide) return;
  inline.always(addTo(out + 32, c));
  inline.always(addTo(out + 48, d));
  inline.always(addTo(out + 64, e));
  inline.always(addTo(out + 80, f));
}

/** Writes the sum of weight × row. */
export function cross(matrix: usize, rows: usize, stride: usize, weights: usize, out: usize): void {
  for (let column: usize = 0; column < stride; column += 16) v128.store(out + column, f64x2.splat(0));
  for (let first: usize = 0; first < rows; first += RUN) {
    const listed = inline.always(pick(weights, first, rows, true));
    let column: usize = 0;
    for (; column + 96 <= stride; column += 96)
      inline.always(crossColumns(matrix + column, stride, weights, listed, out + column, true));
    for (; column < stride; column += 32)
      inline.always(crossColumns(matrix + column, stride, weights, listed, out + column, false));
  }
}
