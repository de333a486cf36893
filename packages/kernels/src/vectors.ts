// Arithmetic on long arrays. Copying a block in and out costs less than a loop over it in JavaScript does.

import { kernels } from "./module.js";

/** Below this length, a call costs more than it saves. */
const SHORT = 48;

const cut = (values: Float64Array, start: number, end: number): Float64Array =>
  start === 0 && end === values.length ? values : values.subarray(start, end);

/** Sets `out[j]` to the sum of `features[j]`, each entry times its weight. */
export function weightedSums(features: readonly Float64Array[], weights: Float64Array, out: Float64Array): void {
  const { block, tiles, doubles, dot } = kernels();
  for (let j = 0; j < features.length; j++) out[j] = 0;
  for (let start = 0; start < weights.length; start += block) {
    const end = Math.min(start + block, weights.length);
    doubles.set(cut(weights, start, end));
    for (let j = 0; j < features.length; j++) {
      tiles.set(cut(features[j], start, end));
      out[j] += dot(end - start, true);
    }
  }
}

/** The sum of the values from `start` up to `end`. */
export function sumOf(values: Float64Array, start = 0, end = values.length): number {
  let total = 0;
  if (end - start < SHORT) {
    for (let i = start; i < end; i++) total += values[i];
    return total;
  }
  const { block, tiles, dot } = kernels();
  for (let at = start; at < end; at += block) {
    const stop = Math.min(at + block, end);
    tiles.set(cut(values, at, stop));
    total += dot(stop - at, false);
  }
  return total;
}

/** Sets each entry of `out`, from `start` up to `end`, to that of `values` times `factor`, plus `shift`. Returns `out`. */
export function rescaleInto(
  values: Float64Array,
  factor: number,
  shift: number,
  out: Float64Array,
  start = 0,
  end = values.length,
): Float64Array {
  if (end - start < SHORT) {
    for (let i = start; i < end; i++) out[i] = values[i] * factor + shift;
    return out;
  }
  const { block, tiles, blend, firstDoubles } = kernels();
  for (let at = start; at < end; at += block) {
    const stop = Math.min(at + block, end);
    tiles.set(cut(values, at, stop));
    blend(stop - at, false, factor, shift);
    out.set(firstDoubles(stop - at), at);
  }
  return out;
}

/** Adds to `target` each of `columns` times its factor, from their entry `from` on. */
export function addColumns(
  target: Float64Array,
  columns: readonly Float64Array[],
  factors: ArrayLike<number>,
  from = 0,
): void {
  const { block, tiles, doubles, blend, firstDoubles } = kernels();
  for (let start = 0; start < target.length; start += block) {
    const end = Math.min(start + block, target.length);
    doubles.set(cut(target, start, end));
    for (let j = 0; j < columns.length; j++) {
      tiles.set(cut(columns[j], from + start, from + end));
      blend(end - start, true, factors[j], 0);
    }
    target.set(firstDoubles(end - start), start);
  }
}

/** What one pass over some values shows. */
export interface Survey {
  /** It may overflow although the values are finite. */
  readonly sum: number;
  /** The smallest value. */
  readonly least: number;
  /** The largest value. */
  readonly most: number;
  /** Whether none is NaN or infinite. If any is, the rest says nothing. */
  readonly finite: boolean;
  /** Whether all are whole numbers. */
  readonly whole: boolean;
}

/** Looks at every value once. */
export function survey(values: Float64Array): Survey {
  const { block, tiles, doubles: found, survey: look } = kernels();
  const end = values.length < SHORT ? 0 : values.length & ~3;
  found[0] = 0;
  found[1] = 0;
  found[2] = Infinity;
  found[3] = -Infinity;
  for (let at = 0; at < end; at += block) {
    tiles.set(cut(values, at, Math.min(at + block, end)));
    look(Math.min(block, end - at));
  }
  let { 0: sum, 1: strays, 2: least, 3: most } = found;
  for (let i = end; i < values.length; i++) {
    sum += values[i];
    strays += values[i] - Math.floor(values[i]);
    if (values[i] < least) least = values[i];
    if (values[i] > most) most = values[i];
  }
  return { sum, least, most, finite: strays >= 0, whole: strays === 0 };
}

/** The sums of some powers of some values. */
export interface PowerSums {
  /** The sum of the values. */
  readonly sum: number;
  /** The sum of their squares. */
  readonly squares: number;
  /** The sum of their cubes. */
  readonly cubes: number;
  /** The sum of their fourth powers. */
  readonly fourths: number;
  /** The sum of their sixth powers. */
  readonly sixths: number;
}

/** Those of each value's distance from `origin`, in units of `unit` and at most `most` either way. NaN counts as 0. */
export function powerSums(values: Float64Array, origin: number, unit: number, most = Infinity): PowerSums {
  const { block, tiles, doubles: sums, powers } = kernels();
  for (let k = 0; k < 5; k++) sums[k] = 0;
  for (let at = 0; at < values.length; at += block) {
    const stop = Math.min(at + block, values.length);
    tiles.set(cut(values, at, stop));
    powers(stop - at, origin, unit, most);
  }
  return { sum: sums[0], squares: sums[1], cubes: sums[2], fourths: sums[3], sixths: sums[4] };
}
