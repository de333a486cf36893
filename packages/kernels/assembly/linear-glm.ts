// Refits a generalised linear model near a known fit, in single precision. Only changes from that fit are computed, so
// rounding is small beside them. Rows lie in blocks of BLOCK_ROWS, by column: see `src/linear-glm.ts`.

import { factor, solve } from "./linear-cholesky";

export const BLOCK_ROWS: usize = 256;
export const MOST_PASSES: usize = 20;
const COLUMN: usize = 4 * BLOCK_ROWS;
/** A block starts with the means, as doubles. These follow. */
const VARIANCES: usize = 2 * COLUMN;
const LEANS: usize = 3 * COLUMN;
const CURVATURES: usize = 4 * COLUMN;
const PREDICTORS: usize = 5 * COLUMN;
/** The farthest that a row may move on the scale of the link. Up to it, `changes` is right to 1e-5. */
const REACH: f32 = 5;
/** The coefficients of the [7/7] Padé approximant of exp, from the sixth power down. */
const PADE = memory.data<f32>([56, 1512, 25200, 277200, 1995840, 8648640, 17297280]);

function plus(sum: v128, a: v128, b: v128): v128 {
  return f32x4.add(sum, f32x4.mul(a, b));
}

function demoted(low: v128, high: v128): v128 {
  return i64x2.shuffle(f32x4.demote_f64x2_zero(low), f32x4.demote_f64x2_zero(high), 0, 2);
}

/** Adds to `out` the inner products of `values` with the first `size` predictors. Exported to keep it out of line. */
export function addProducts(block: usize, bytes: usize, size: usize, values: usize, out: usize): void {
  for (let j: usize = 0, column = block + PREDICTORS; j < size; j += 8, column += COLUMN) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let from = column, at = values, end = values + bytes; at < end; at += 64, from += 64) {
      a = inline.always(plus(a, v128.load(from), v128.load(at)));
      b = inline.always(plus(b, v128.load(from, 16), v128.load(at, 16)));
      c = inline.always(plus(c, v128.load(from, 32), v128.load(at, 32)));
      d = inline.always(plus(d, v128.load(from, 48), v128.load(at, 48)));
    }
    a = f32x4.add(f32x4.add(a, b), f32x4.add(c, d));
    a = f32x4.add(a, i64x2.shuffle(a, a, 1, 1));
    store<f64>(out + j, load<f64>(out + j) + <f64>(f32x4.extract_lane(a, 0) + f32x4.extract_lane(a, 1)));
  }
}

/** Writes each row's inner product with `vector`, whose entries are single but 8 bytes apart. */
export function moves(block: usize, bytes: usize, size: usize, vector: usize, out: usize): void {
  for (let at: usize = 0; at < bytes; at += 64) {
    let a = f32x4.splat(0);
    let b = a;
    let c = a;
    let d = a;
    for (let j = vector, from = block + PREDICTORS + at; j < vector + size; j += 8, from += COLUMN) {
      const entry = v128.load32_splat(j);
      a = inline.always(plus(a, v128.load(from), entry));
      b = inline.always(plus(b, v128.load(from, 16), entry));
      c = inline.always(plus(c, v128.load(from, 32), entry));
      d = inline.always(plus(d, v128.load(from, 48), entry));
    }
    v128.store(out + at, a);
    v128.store(out + at, b, 16);
    v128.store(out + at, c, 32);
    v128.store(out + at, d, 48);
  }
}

/**
 * Turns moves into changes of the mean: 2 t / (1 + lean × t) times the column at `factors`, with t = tanh(move / 2).
 * Returns whether all were within reach.
 */
export function changes(block: usize, bytes: usize, factors: usize, values: usize): bool {
  const c6 = v128.load32_splat(PADE);
  const c5 = v128.load32_splat(PADE, 4);
  const c4 = v128.load32_splat(PADE, 8);
  const c3 = v128.load32_splat(PADE, 12);
  const c2 = v128.load32_splat(PADE, 16);
  const c1 = v128.load32_splat(PADE, 20);
  const c0 = v128.load32_splat(PADE, 24);
  let most = f32x4.splat(0);
  for (const end = values + bytes; values < end; values += 16, block += 16) {
    const move = v128.load(values);
    const square = f32x4.mul(move, move);
    most = f32x4.pmax(most, square);
    const even = inline.always(plus(c0, square, plus(c2, square, plus(c4, square, c6))));
    const odd = f32x4.mul(move, inline.always(plus(c1, square, plus(c3, square, f32x4.add(c5, square)))));
    const share = f32x4.div(f32x4.add(odd, odd), inline.always(plus(even, odd, v128.load(block, LEANS))));
    v128.store(values, f32x4.mul(share, v128.load(block + factors)));
  }
  return i32x4.all_true(f32x4.le(most, f32x4.splat(REACH * REACH)));
}

/** Writes a block's weighted residuals, times `scale`, and its curvatures. */
export function weighBlock(block: usize, bytes: usize, weights: usize, y: usize, scale: f64, out: usize): void {
  const unit = f64x2.splat(scale);
  for (let at: usize = 0, means = block; at < bytes; at += 16, weights += 32, y += 32, means += 32) {
    const low = v128.load(weights);
    const high = v128.load(weights, 16);
    const first = f64x2.mul(f64x2.mul(f64x2.sub(v128.load(y), v128.load(means)), unit), low);
    const second = f64x2.mul(f64x2.mul(f64x2.sub(v128.load(y, 16), v128.load(means, 16)), unit), high);
    v128.store(out + at, inline.always(demoted(first, second)));
    v128.store(block + at, f32x4.mul(inline.always(demoted(low, high)), v128.load(block + at, VARIANCES)), CURVATURES);
  }
}

function inner(a: usize, b: usize, size: usize): f64 {
  let total = 0.0;
  for (let j: usize = 0; j < size; j += 8) total += load<f64>(a + j) * load<f64>(b + j);
  return total;
}

/** Sets `to` to itself times `keep`, plus `from` times `share`. */
function mix(to: usize, keep: f64, from: usize, share: f64, size: usize): void {
  for (let j: usize = 0; j < size; j += 8) store<f64>(to + j, keep * load<f64>(to + j) + share * load<f64>(from + j));
}

/**
 * Finds the change in the coefficients, by Broyden's method from the information under these weights, and says whether it
 * did. `work` holds a column, then vectors of `stride` bytes: the change, its single copy, two more, the steps and a matrix.
 *
 * @see Kelley (1995), *Iterative Methods for Linear and Nonlinear Equations*, chapter 7.
 */
export function refit(
  data: usize,
  rows: usize,
  size: usize,
  weights: usize,
  y: usize,
  work: usize,
  scale: f64,
  floor: f64,
  tolerance: f64,
): bool {
  const stride = (size + 15) & ~15;
  const span = PREDICTORS + (size >> 3) * COLUMN;
  const change = work + COLUMN;
  const single = change + stride;
  const score = single + stride;
  const inverses = score + stride;
  const steps = inverses + stride;
  const gram = steps + MOST_PASSES * stride;
  memory.fill(change, 0, gram - change + (size >> 3) * stride);
  for (let row: usize = 0, block = data; row < rows; row += BLOCK_ROWS, block += span) {
    const bytes = min(BLOCK_ROWS, rows - row) << 2;
    weighBlock(block, bytes, weights + (row << 3), y + (row << 3), scale, work);
    addProducts(block, bytes, size, work, score);
    for (let j: usize = 0, column = block + PREDICTORS; j << 3 < size; j++, column += COLUMN) {
      for (let at: usize = 0; at < bytes; at += 16)
        v128.store(work + at, f32x4.mul(v128.load(block + at, CURVATURES), v128.load(column + at)));
      addProducts(block, bytes, (j + 1) << 3, work, gram + j * stride);
    }
  }
  factor(gram, stride, size, floor, inverses, single);
  if (load<f64>(single) > 0) return false;
  let enough = 0.0;
  for (let step = steps; step < gram; step += stride) {
    for (let row: usize = 0, block = data; step > steps && row < rows; row += BLOCK_ROWS, block += span) {
      const bytes = min(BLOCK_ROWS, rows - row) << 2;
      moves(block, bytes, size, single, work);
      if (!changes(block, bytes, CURVATURES, work)) return false;
      addProducts(block, bytes, size, work, step);
    }
    mix(step, -1, score, 1, size);
    solve(gram, stride, size, inverses, step);
    for (let past = steps; past < step; past += stride) {
      const share = inner(past, step, size) / inner(past, past, size);
      if (past + stride < step) mix(step, 1, past + stride, share, size);
      else mix(step, 1 / (1 - share), step, 0, size);
    }
    mix(change, 1, step, 1, size);
    for (let j: usize = 0; j < size; j += 8) store<f32>(single + j, <f32>load<f64>(change + j));
    const length = inner(step, step, size);
    if (step === steps) enough = (length * tolerance * tolerance) / <f64>(size >> 3);
    if (length <= enough) return true;
  }
  return false;
}

/** Writes every row's mean under the last `refit`. */
export function refitMeans(data: usize, rows: usize, size: usize, work: usize, unit: f64, out: usize): void {
  const scale = f64x2.splat(unit);
  for (let row: usize = 0; row < rows; row += BLOCK_ROWS, data += PREDICTORS + (size >> 3) * COLUMN) {
    const bytes = min(BLOCK_ROWS, rows - row) << 2;
    moves(data, bytes, size, work + COLUMN + ((size + 15) & ~15), work);
    changes(data, bytes, VARIANCES, work);
    for (let at: usize = 0; at < bytes; at += 8, out += 16) {
      const change = f64x2.mul(f64x2.promote_low_f32x4(v128.load64_zero(work + at)), scale);
      v128.store(out, f64x2.add(v128.load(data + (at << 1)), change));
    }
  }
}
