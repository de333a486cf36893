// Four lanes of xoshiro128++ (Blackman & Vigna 2021), seeded by hashing so that any stream opens at once.

/** The 64 bytes of the open stream's state. */
let state: usize;
const OWN_STATE = memory.data(64, 16);
let key: v128;

/** An invertible 32-bit hash in each lane, with the constants of Wellons's lowbias32. */
function mix(x: v128): v128 {
  x = i32x4.mul(v128.xor(x, i32x4.shr_u(x, 16)), i32x4.splat(0x7feb352d));
  x = i32x4.mul(v128.xor(x, i32x4.shr_u(x, 15)), i32x4.splat(0x846ca68b));
  return v128.xor(x, i32x4.shr_u(x, 16));
}

function rotate(x: v128, bits: i32): v128 {
  return v128.or(i32x4.shl(x, bits), i32x4.shr_u(x, 32 - bits));
}

/** Chooses the family of streams that `open` reads: one for each key and part. */
export function select(k0: i32, k1: i32, k2: i32, k3: i32, part: i32): void {
  const steps = i32x4(0x9e3779b9, 0x85ebca6b, 0xc2b2ae35, 0x27d4eb2f);
  key = mix(i32x4.add(i32x4(k0, k1, k2, k3), i32x4.mul(i32x4.splat(part), steps)));
}

/** Writes the state that starts stream `index` of the selected family. */
export function seed(index: i32, at: usize): void {
  const family = key;
  const lanes = inline.always(mix(i32x4.add(i32x4.splat(index << 2), i32x4(0, 1, 2, 3))));
  const first = inline.always(mix(i32x4.add(lanes, i32x4.shuffle(family, family, 0, 0, 0, 0))));
  v128.store(at, first);
  v128.store(at, inline.always(mix(v128.xor(lanes, i32x4.shuffle(family, family, 1, 1, 1, 1)))), 16);
  v128.store(at, inline.always(mix(i32x4.sub(i32x4.shuffle(family, family, 2, 2, 2, 2), lanes))), 32);
  v128.store(at, inline.always(mix(i32x4.add(first, i32x4.shuffle(family, family, 3, 3, 3, 3)))), 48);
}

/** Opens the stream whose state is at `at`. */
export function resume(at: usize): void {
  state = at;
}

/** Opens stream `index` of the selected family. */
export function open(index: i32): void {
  inline.always(seed(index, OWN_STATE));
  state = OWN_STATE;
}

// Held in memory because V8 rebuilds a constant, or redoes a division, in every turn of a loop that uses it.
const RANGE = memory.data(80, 16);

/** Sets the number of rows, at most 2048, that `generate` draws from. */
export function setRange(size: i32): void {
  v128.store(RANGE, i16x8.splat(<i16>size));
  v128.store(RANGE, i16x8.splat(<i16>(0x10000 % size)), 16);
  v128.store(RANGE, i32x4.splat(size << 4), 32);
  v128.store(RANGE, i32x4.splat(0xffff), 48);
  v128.store(RANGE, i16x8.splat(-16), 64);
}

/** Sets the number of indices that `generate` draws from, and the first of them. */
export function setWideRange(size: u32, base: i32): void {
  v128.store(RANGE, i32x4.splat(size));
  v128.store(RANGE, i32x4.splat((~size + 1) % size), 16);
  v128.store(RANGE, i32x4.splat(base), 32);
}

/** What 128 bits become: themselves, eight 16-bit rows (times 16, to address a tile) or four 32-bit indices. */
export enum Form {
  Bits,
  Rows,
  Indices,
}

/**
 * Writes `vectors` × 128 bits at `to`. Rows and indices come by multiply and shift (Lemire 2019), and a vector with a
 * lane that would favour some of them is dropped whole.
 */
export function generate(to: usize, vectors: i32, form: Form): void {
  const size = v128.load(RANGE);
  const biased = v128.load(RANGE, 16);
  const span = v128.load(RANGE, 32);
  const lowHalves = v128.load(RANGE, 48);
  const aligned = v128.load(RANGE, 64);
  const at = state;
  let a = v128.load(at);
  let b = v128.load(at, 16);
  let c = v128.load(at, 32);
  let d = v128.load(at, 48);
  const end = to + (vectors << 4);
  do {
    const bits = i32x4.add(inline.always(rotate(i32x4.add(a, d), 7)), a);
    if (form === Form.Rows) {
      const low = i32x4.shr_u(i32x4.mul(v128.and(bits, lowHalves), span), 16);
      const high = i32x4.mul(i32x4.shr_u(bits, 16), span);
      v128.store(to, v128.and(i16x8.shuffle(low, high, 0, 9, 2, 11, 4, 13, 6, 15), aligned));
      to -= (<usize>v128.any_true(i16x8.sub_sat_u(biased, i16x8.mul(bits, size)))) << 4;
    } else if (form === Form.Indices) {
      const high = i32x4.shuffle(
        i64x2.extmul_low_i32x4_u(bits, size),
        i64x2.extmul_high_i32x4_u(bits, size),
        1,
        3,
        5,
        7,
      );
      v128.store(to, i32x4.add(high, span));
      to -= (<usize>v128.any_true(i32x4.lt_u(i32x4.mul(bits, size), biased))) << 4;
    } else {
      v128.store(to, bits);
    }
    const shifted = i32x4.shl(b, 9);
    c = v128.xor(c, a);
    d = v128.xor(d, b);
    b = v128.xor(b, c);
    a = v128.xor(a, d);
    c = v128.xor(c, shifted);
    d = inline.always(rotate(d, 11));
    to += 16;
  } while (to < end);
  v128.store(at, a);
  v128.store(at, b, 16);
  v128.store(at, c, 32);
  v128.store(at, d, 48);
}

/** Writes the stream's next `vectors` × 128 bits at `to`. */
export function generateBits(to: usize, vectors: i32): void {
  inline.always(generate(to, vectors, Form.Bits));
}

const SPARE = memory.data(16, 16);

/** The stream's next 128 bits, for draws that are made one at a time. */
export function next(): v128 {
  inline.always(generate(SPARE, 1, Form.Bits));
  return v128.load(SPARE);
}

/** Two uniforms strictly inside (0, 1), from 52 bits each. */
export function toUniform(bits: v128): v128 {
  const oneToTwo = v128.or(i64x2.shr_u(bits, 12), f64x2.splat(1));
  return f64x2.sub(oneToTwo, f64x2.splat(1 - f64.EPSILON / 2));
}
