// Loops over the `count` doubles at TILES.

import { OUT, TILES } from "./memory";

function weighed(at: usize, weighted: bool): v128 {
  return weighted ? f64x2.mul(v128.load(at, TILES), v128.load(at, OUT)) : v128.load(at, TILES);
}

/** The sum of the `count` doubles at TILES, each times that at OUT if `weighted`. */
export function dot(count: i32, weighted: bool): f64 {
  let a = f64x2.splat(0);
  let b = a;
  let at: usize = 0;
  for (const end: usize = (count & ~7) << 3; at < end; at += 64) {
    a = f64x2.add(a, f64x2.add(inline.always(weighed(at, weighted)), inline.always(weighed(at + 16, weighted))));
    b = f64x2.add(b, f64x2.add(inline.always(weighed(at + 32, weighted)), inline.always(weighed(at + 48, weighted))));
  }
  a = f64x2.add(a, b);
  let total = f64x2.extract_lane(a, 0) + f64x2.extract_lane(a, 1);
  for (const end: usize = count << 3; at < end; at += 8)
    total += f64x2.extract_lane(inline.always(weighed(at, weighted)), 0);
  return total;
}

/** Sets the `count` doubles at OUT to `factor` times those at TILES, plus themselves if `keep`, and otherwise plus `shift`. */
export function blend(count: i32, keep: bool, factor: f64, shift: f64): void {
  const times = f64x2.splat(factor);
  const plus = f64x2.splat(shift);
  for (let at: usize = 0, end: usize = count << 3; at < end; at += 32) {
    const early = f64x2.mul(v128.load(at, TILES), times);
    const late = f64x2.mul(v128.load(at, TILES + 16), times);
    v128.store(at, f64x2.add(early, keep ? v128.load(at, OUT) : plus), OUT);
    v128.store(at, f64x2.add(late, keep ? v128.load(at, OUT + 16) : plus), OUT + 16);
  }
}

function addLanes(at: usize, sums: v128): void {
  store<f64>(at, load<f64>(at, OUT) + f64x2.extract_lane(sums, 0) + f64x2.extract_lane(sums, 1), OUT);
}

/** Updates four numbers at OUT: the sum, the summed distances from whole numbers, the least and the most. `count` is a multiple of 4. */
export function survey(count: i32): void {
  let sum = f64x2.splat(0);
  let strays = sum;
  let least = v128.load64_splat(OUT, 16);
  let most = v128.load64_splat(OUT, 24);
  for (let at: usize = 0, end: usize = count << 3; at < end; at += 32) {
    const early = v128.load(at, TILES);
    const late = v128.load(at, TILES + 16);
    const stray = f64x2.abs(f64x2.sub(early, f64x2.nearest(early)));
    sum = f64x2.add(sum, f64x2.add(early, late));
    strays = f64x2.add(strays, f64x2.add(stray, f64x2.abs(f64x2.sub(late, f64x2.nearest(late)))));
    least = f64x2.pmin(least, f64x2.pmin(early, late));
    most = f64x2.pmax(most, f64x2.pmax(early, late));
  }
  addLanes(0, sum);
  addLanes(8, strays);
  store<f64>(OUT, min(f64x2.extract_lane(least, 0), f64x2.extract_lane(least, 1)), 16);
  store<f64>(OUT, max(f64x2.extract_lane(most, 0), f64x2.extract_lane(most, 1)), 24);
}

/** Adds to OUT the sums of the powers 1, 2, 3, 4 and 6 of (value − `origin`) / `unit`, cut off at ± `cut`. NaN counts as 0. */
export function powers(count: i32, origin: f64, unit: f64, cut: f64): void {
  let first = f64x2.splat(0);
  let second = first;
  let third = first;
  let fourth = first;
  let sixth = first;
  const from = f64x2.splat(origin);
  const by = f64x2.splat(unit);
  const low = f64x2.splat(-cut);
  const high = f64x2.splat(cut);
  store<f64>(count << 3, origin, TILES);
  for (let at: usize = 0, end: usize = count << 3; at < end; at += 16) {
    const raw = f64x2.div(f64x2.sub(v128.load(at, TILES), from), by);
    const value = f64x2.pmax(f64x2.pmin(v128.and(raw, f64x2.eq(raw, raw)), high), low);
    const square = f64x2.mul(value, value);
    const cube = f64x2.mul(square, value);
    first = f64x2.add(first, value);
    second = f64x2.add(second, square);
    third = f64x2.add(third, cube);
    fourth = f64x2.add(fourth, f64x2.mul(square, square));
    sixth = f64x2.add(sixth, f64x2.mul(cube, cube));
  }
  addLanes(0, first);
  addLanes(8, second);
  addLanes(16, third);
  addLanes(24, fourth);
  addLanes(32, sixth);
}
