// Arithmetic on long arrays. Copying a block in and out costs less than a loop over it in JavaScript does.

import { kernels } from "./module.js";

/** Below this length, a call costs more than it saves. */
const SHORT = 48;

const cut = (values: Float64Array, start: number, end: number): Float64Array =>
  start === 0 && end === values.length ? values : values.subarray(start, end);

/** Sets `out[j]` to the sum of `features[j]`, each entry times its weight if there are any. */
export function weightedSums(
  features: readonly Float64Array[],
  weights: Float64Array | undefined,
  out: Float64Array,
): void {
  const { block, tiles, doubles, dot } = kernels();
  for (let j = 0; j < features.length; j++) out[j] = weights ? 0 : sumOf(features[j]);
  for (let start = 0; weights && start < weights.length; start += block) {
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
