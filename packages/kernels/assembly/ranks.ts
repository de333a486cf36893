// Rank statistics of one resample of rows that are in order, on whole counts. Zeros pad each array to a multiple of four.
// It is a module of its own, which bundles with no rank statistic leave out.

import { drawBlock } from "./draws";
import { open, setRange } from "./generator";
import { BLOCK, DRAWS, OUT } from "./memory";

export { select } from "./generator";
export { OUT };

/** How often each place is drawn; what is known of each; and running totals, or ranks. These outlive a call. */
export const COUNTS: usize = 0x190000;
export const KNOWN: usize = 0x220000;
export const TOTALS: usize = 0x3b0000;
const SECOND: usize = TOTALS + 0x90000;
const THIRD: usize = SECOND + 0x90000;

function increment(at: usize): void {
  store<i32>(at, load<i32>(at) + 1);
}

/** Draws `n` of `n` places from the selected streams, and counts them. */
export function countPlaces(n: i32): void {
  memory.fill(COUNTS, 0, (n + 4) << 2);
  for (let done = 0, remaining = n; done < n; done += BLOCK) {
    setRange(min(BLOCK, n - done));
    open(done);
    const count = drawBlock(DRAWS, min(BLOCK, n - done), n - done, remaining);
    const base = COUNTS + (done << 2);
    for (let at = DRAWS, end = DRAWS + (count << 1); at < end; at += 8) {
      const rows = load<u64>(at) >> 2;
      inline.always(increment(base + <usize>(rows & 0xffff)));
      inline.always(increment(base + <usize>((rows >> 16) & 0xffff)));
      inline.always(increment(base + <usize>((rows >> 32) & 0xffff)));
      inline.always(increment(base + <usize>(rows >> 48)));
    }
    // The padding was counted just past the block.
    store<i32>(base + (BLOCK << 2), 0);
    remaining -= count;
  }
}

/** Each lane plus those before it. */
function running(counts: v128): v128 {
  const zero = i32x4.splat(0);
  const pairs = i32x4.add(counts, i32x4.shuffle(zero, counts, 3, 4, 5, 6));
  return i32x4.add(pairs, i32x4.shuffle(zero, pairs, 2, 3, 4, 5));
}

function lastOf(lanes: v128): v128 {
  return i32x4.shuffle(lanes, lanes, 3, 3, 3, 3);
}

/** Writes the running totals of the counts to TOTALS. */
export function accumulate(n: i32): void {
  let carried = i32x4.splat(0);
  for (let at: usize = 0, end: usize = n << 2; at < end; at += 16) {
    const own = inline.always(running(v128.load(at, COUNTS)));
    v128.store(at, i32x4.add(carried, own), TOTALS);
    carried = i32x4.add(carried, inline.always(lastOf(own)));
  }
}

/** The sum of the doubles of KNOWN at the places from `first` up to `last`, each times its count. */
export function countedSum(first: i32, last: i32): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let at: usize = first << 2;
  for (const end: usize = last << 2; at + 16 <= end; at += 16) {
    a = f64x2.add(a, f64x2.mul(f64x2.convert_low_i32x4_s(v128.load64_zero(at, COUNTS)), v128.load(at << 1, KNOWN)));
    b = f64x2.add(
      b,
      f64x2.mul(f64x2.convert_low_i32x4_s(v128.load64_zero(at, COUNTS + 8)), v128.load(at << 1, KNOWN + 16)),
    );
  }
  a = f64x2.add(a, b);
  let total = f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1);
  for (const end: usize = last << 2; at < end; at += 4) total += <f64>load<i32>(at, COUNTS) * load<f64>(at << 1, KNOWN);
  return total;
}

/** The drawn pairs in which a place that KNOWN marks with −1 comes after one marked 0. Leaves the number of the latter at OUT. */
export function orderedPairs(n: i32): f64 {
  let carried = i32x4.splat(0);
  let total = 0.0;
  for (let at: usize = 0, end: usize = n << 2; at < end; ) {
    let pairs = i32x4.splat(0);
    // Emptied long before a lane could overflow.
    for (const stop = min(end, at + 2048); at < stop; at += 16) {
      const counts = v128.load(at, COUNTS);
      const marked = v128.and(counts, v128.load(at, KNOWN));
      const own = inline.always(running(i32x4.sub(counts, marked)));
      pairs = i32x4.add(pairs, i32x4.mul(marked, i32x4.add(carried, own)));
      carried = i32x4.add(carried, inline.always(lastOf(own)));
    }
    pairs = i32x4.add(pairs, i32x4.shuffle(pairs, pairs, 2, 3, 0, 1));
    total += <f64>i32x4.extract_lane(pairs, 0) + <f64>i32x4.extract_lane(pairs, 1);
  }
  store<f64>(OUT, i32x4.extract_lane(carried, 0));
  return total;
}

/** Writes twice each place's mid-rank, from the middle. `ties` up to `end` lists the first and last place of each run of ties. */
function midRanks(n: i32, counts: usize, ties: usize, end: usize, out: usize): void {
  let carried = i32x4.splat(-n);
  for (let at: usize = 0, stop: usize = n << 2; at < stop; at += 16) {
    const own = v128.load(counts + at);
    const twice = i32x4.shl(inline.always(running(own)), 1);
    v128.store(out + at, i32x4.sub(i32x4.add(carried, twice), own));
    carried = i32x4.add(carried, inline.always(lastOf(twice)));
  }
  for (; ties < end; ties += 8) {
    const first = load<usize>(ties) << 2;
    const last = load<usize>(ties, 4) << 2;
    const middle =
      (load<i32>(out + first) - load<i32>(counts + first) + load<i32>(out + last) + load<i32>(counts + last)) >> 1;
    for (let at = first; at <= last; at += 4) store<i32>(out + at, middle);
  }
}

function gathered(places: usize, from: usize): v128 {
  let lanes = v128.load32_zero(from + load<usize>(places));
  lanes = v128.load32_lane(from + load<usize>(places, 4), lanes, 1);
  lanes = v128.load32_lane(from + load<usize>(places, 8), lanes, 2);
  return v128.load32_lane(from + load<usize>(places, 12), lanes, 3);
}

function addLanes(at: usize, sums: v128): void {
  const pairs = f64x2.add(f64x2.promote_low_f32x4(sums), f64x2.promote_low_f32x4(i64x2.shuffle(sums, sums, 1, 1)));
  store<f64>(at, load<f64>(at) + f64x2.extract_lane(pairs, 0) + f64x2.extract_lane(pairs, 1));
}

/**
 * Writes to OUT the sums of the products and the squares of two ranks. KNOWN has the places in the second order, as offsets
 * in bytes; then the ties of each order, which end at the integers `between` and `end`.
 */
export function rankMoments(n: i32, between: usize, end: usize): void {
  const bytes: usize = ((n + 3) & ~3) << 2;
  midRanks(n, COUNTS, KNOWN + bytes, KNOWN + (between << 2), TOTALS);
  for (let at: usize = 0; at < bytes; at += 16) v128.store(at, inline.always(gathered(KNOWN + at, COUNTS)), SECOND);
  midRanks(n, SECOND, KNOWN + (between << 2), KNOWN + (end << 2), THIRD);
  v128.store(OUT, f64x2.splat(0));
  store<f64>(OUT, 0, 16);
  for (let at: usize = 0; at < bytes; ) {
    let xy = f32x4.splat(0);
    let xx = xy;
    let yy = xy;
    for (const stop = min(bytes, at + 512); at < stop; at += 16) {
      const counts = f32x4.convert_i32x4_s(v128.load(at, SECOND));
      const x = f32x4.convert_i32x4_s(inline.always(gathered(KNOWN + at, TOTALS)));
      const y = f32x4.convert_i32x4_s(v128.load(at, THIRD));
      const weighted = f32x4.mul(counts, x);
      xy = f32x4.add(xy, f32x4.mul(weighted, y));
      xx = f32x4.add(xx, f32x4.mul(weighted, x));
      yy = f32x4.add(yy, f32x4.mul(f32x4.mul(counts, y), y));
    }
    inline.always(addLanes(OUT, xy));
    inline.always(addLanes(OUT + 8, xx));
    inline.always(addLanes(OUT + 16, yy));
  }
}
