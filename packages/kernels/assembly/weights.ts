import { generateBits, open, select } from "./generator";
import { BLOCK, OUT, TILES } from "./memory";

const BITS: usize = OUT + (BLOCK << 3);
/** Rows for `poissonRows`: two 32-bit halves of an id, then the features. */
export const ROWS: usize = OUT + (BLOCK << 4);

/** P(K ≤ k) for a Poisson(1), as signed 32-bit thresholds. The last is one that nothing exceeds. */
const STEPS = memory.data(14 * 16, 16);
for (let k = 0, mass = Math.exp(-1), total = 0.0; k < 14; k++, mass /= k) {
  total += mass;
  v128.store(STEPS + (k << 4), i32x4.splat(<i32>(Math.min(Math.round(total * 4294967296), 4294967296) - 2147483649)));
}

/** Writes `count` Poisson(1) weights to OUT, by counting the thresholds below 32 random bits. */
export function poissons(replicate: i32, count: i32): void {
  open(replicate);
  generateBits(BITS, (count + 3) >> 2);
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 16) {
    const bits = v128.load(at, BITS);
    let negative = i32x4.add(
      i32x4.add(i32x4.gt_s(bits, v128.load(STEPS)), i32x4.gt_s(bits, v128.load(STEPS, 16))),
      i32x4.add(i32x4.gt_s(bits, v128.load(STEPS, 32)), i32x4.gt_s(bits, v128.load(STEPS, 48))),
    );
    for (let step = STEPS + 64; ; step += 16) {
      const above = i32x4.gt_s(bits, v128.load(step));
      if (!v128.any_true(above)) break;
      negative = i32x4.add(negative, above);
    }
    const counts = i32x4.neg(negative);
    v128.store(at << 1, f64x2.convert_low_i32x4_s(counts), OUT);
    v128.store(at << 1, f64x2.convert_low_i32x4_s(i64x2.shuffle(counts, counts, 1, 1)), OUT + 16);
  }
}

// Held in memory because V8 would rebuild each constant in every turn of the loop.
const CONSTANTS = memory.data<f32>([<f32>Math.SQRT1_2, 1, 2.0 / 7, 2.0 / 5, 2.0 / 3, 2, 31, <f32>Math.LN2, 1.5e-8]);

/** Writes `count` unit exponentials to OUT: −log(u) in single precision, from log m = 2 atanh((m − 1)/(m + 1)). */
export function exponentials(replicate: i32, count: i32): void {
  open(replicate);
  generateBits(BITS, (count + 3) >> 2);
  const rootHalf = v128.load32_splat(CONSTANTS);
  const one = v128.load32_splat(CONSTANTS, 4);
  const seventh = v128.load32_splat(CONSTANTS, 8);
  const fifth = v128.load32_splat(CONSTANTS, 12);
  const third = v128.load32_splat(CONSTANTS, 16);
  const two = v128.load32_splat(CONSTANTS, 20);
  const bits = v128.load32_splat(CONSTANTS, 24);
  const log2 = v128.load32_splat(CONSTANTS, 28);
  // One u in 2²⁵ rounds to 1, and a model of positive values must not give 0.
  const least = v128.load32_splat(CONSTANTS, 32);
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 16) {
    // u × 2³¹, split into a power of two and a factor m between √½ and √2.
    const scaled = f32x4.convert_i32x4_s(v128.or(i32x4.shr_u(v128.load(at, BITS), 1), i32x4.splat(1)));
    const power = i32x4.shr_s(i32x4.sub(scaled, rootHalf), 23);
    const m = i32x4.sub(scaled, i32x4.shl(power, 23));
    const s = f32x4.div(f32x4.sub(m, one), f32x4.add(m, one));
    const square = f32x4.mul(s, s);
    let series = f32x4.add(fifth, f32x4.mul(square, seventh));
    series = f32x4.add(third, f32x4.mul(square, series));
    series = f32x4.add(two, f32x4.mul(square, series));
    const halvings = f32x4.sub(bits, f32x4.convert_i32x4_s(power));
    const values = f32x4.pmax(f32x4.sub(f32x4.mul(halvings, log2), f32x4.mul(s, series)), least);
    v128.store(at << 1, f64x2.promote_low_f32x4(values), OUT);
    v128.store(at << 1, f64x2.promote_low_f32x4(i64x2.shuffle(values, values, 1, 1)), OUT + 16);
  }
}

/** Adds each row's features, times the `count` Poisson weights that its id gives, to one BLOCK of TILES a feature. */
export function poissonRows(k0: i32, k1: i32, k2: i32, k3: i32, rows: i32, features: i32, count: i32): void {
  for (let row = ROWS, stride = (features + 1) << 3, last = ROWS + rows * stride; row < last; row += stride) {
    select(k0, k1, k2, k3, load<i32>(row, 4));
    poissons(load<i32>(row), count);
    for (let j = 0; j < features; j++) {
      const value = v128.load64_splat(row + (j << 3), 8);
      const totals = TILES + j * (BLOCK << 3);
      for (let at: usize = 0, end: usize = count << 3; at < end; at += 16) {
        v128.store(totals + at, f64x2.add(v128.load(totals + at), f64x2.mul(value, v128.load(at, OUT))));
      }
    }
  }
}

const SINE = memory.data<f32>([
  <f32>(Math.PI / 4294967296),
  1,
  -1.0 / 6,
  1.0 / 120,
  -1.0 / 5040,
  1.0 / 362880,
  -1.0 / 39916800,
]);

/** Writes `count` standard normals to OUT, in single precision: √(2E) sin θ for an exponential E (Box & Muller 1958). */
export function normals(replicate: i32, count: i32): void {
  exponentials(replicate, count);
  generateBits(BITS, (count + 3) >> 2);
  for (let at: usize = 0, end: usize = count << 2; at < end; at += 16) {
    const angle = f32x4.mul(f32x4.convert_i32x4_s(v128.load(at, BITS)), v128.load32_splat(SINE));
    const square = f32x4.mul(angle, angle);
    let series = f32x4.add(v128.load32_splat(SINE, 20), f32x4.mul(square, v128.load32_splat(SINE, 24)));
    series = f32x4.add(v128.load32_splat(SINE, 16), f32x4.mul(square, series));
    series = f32x4.add(v128.load32_splat(SINE, 12), f32x4.mul(square, series));
    series = f32x4.add(v128.load32_splat(SINE, 8), f32x4.mul(square, series));
    series = f32x4.add(v128.load32_splat(SINE, 4), f32x4.mul(square, series));
    const early = f32x4.demote_f64x2_zero(v128.load(at << 1, OUT));
    const half = i64x2.shuffle(early, f32x4.demote_f64x2_zero(v128.load(at << 1, OUT + 16)), 0, 2);
    const values = f32x4.mul(f32x4.sqrt(f32x4.abs(f32x4.add(half, half))), f32x4.mul(angle, series));
    v128.store(at << 1, f64x2.promote_low_f32x4(values), OUT);
    v128.store(at << 1, f64x2.promote_low_f32x4(i64x2.shuffle(values, values, 1, 1)), OUT + 16);
  }
}
