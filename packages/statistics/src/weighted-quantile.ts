import type { Draw, Sample } from "@redeal/core";
import { totalOf } from "./numerics.js";
import type { Ordered } from "./order.js";

/**
 * The type-7 quantile of ascending values, the one at place `i` having the weight `weights[owners[i]]`. Laid end to
 * end, each as long as its weight, they are averaged over a stretch of length 1: the usual interpolation for whole
 * weights, and continuous in fractional ones. The search starts at `place`, which has the weight `before` before it.
 */
export function weightedQuantile(
  sorted: Float64Array,
  owners: Int32Array,
  weights: Float64Array,
  total: number,
  p: number,
  place: number,
  before: number,
): number {
  if (!(total > 0)) return Number.NaN;
  const n = sorted.length;
  if (p === 0 || p === 1) {
    // An extreme is that of the rows with any weight, however little.
    let edge = p * (n - 1);
    while (weights[owners[edge]] === 0) edge += 1 - 2 * p;
    return sorted[edge];
  }
  const length = Math.min(1, total);
  const position = (total - length) * p;
  let next = place;
  let reached = before;
  while (reached > position && next > 0) reached -= weights[owners[--next]];
  if (next === 0) reached = 0;
  while (reached <= position && next < n) reached += weights[owners[next++]];
  let previous = sorted[next - 1];
  let value = previous;
  for (; position > reached - length && next < n; next++) {
    const weight = weights[owners[next]];
    if (weight === 0) continue;
    value += ((position - (reached - length)) / length) * (sorted[next] - previous);
    previous = sorted[next];
    reached += weight;
  }
  return value;
}

/** Where a column's values lie among the units of a sample. */
interface Layout {
  /** The unit at each place in the order. */
  readonly owners: Int32Array;
  readonly sizes: Float64Array;
  /** For each quantile, its place in the data, and how many rows each unit has before that. */
  readonly starts: readonly { readonly place: number; readonly before: Float64Array }[];
}

/** Undefined unless each row is in exactly one unit, which overlapping blocks are not. */
function layoutOf({ order }: Ordered, ps: readonly number[], { rows, units }: Sample): Layout | undefined {
  if (units === undefined) return undefined;
  const count = units.starts.length;
  const unitOf = new Int32Array(order.length).fill(-1);
  for (let u = 0; u < count; u++) {
    for (let i = units.starts[u]; i < units.ends[u]; i++) {
      const row = rows ? rows[i] : i;
      if (unitOf[row] >= 0) return undefined;
      unitOf[row] = u;
    }
  }
  if (unitOf.includes(-1)) return undefined;
  const owners = order.map((row) => unitOf[row]);
  const countsBefore = (place: number): Float64Array => {
    const counts = new Float64Array(count);
    for (let i = 0; i < place; i++) counts[owners[i]]++;
    return counts;
  };
  const starts = ps.map((p) => Math.floor(p * order.length)).map((place) => ({ place, before: countsBefore(place) }));
  return { owners, sizes: countsBefore(order.length), starts };
}

function dot(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += a[i] * b[i];
  return total;
}

/**
 * Writes a column's quantiles in a draw. Under clusters it weighs whole units up to the data's own quantile, and walks
 * the few rows from there, so a resample costs about O(units).
 */
export function quantileWriter(ordered: Ordered, ps: readonly number[]): (draw: Draw, out: Float64Array) => void {
  const { order, sorted } = ordered;
  let known: Sample["units"];
  let layout: Layout | undefined;
  return (draw, out) => {
    // Inner resamples draw from another sample each time, which would not repay a layout.
    const drawn = draw.replicate === undefined ? undefined : draw.units?.();
    if (drawn && drawn.sample.units !== known) {
      known = drawn.sample.units;
      layout = layoutOf(ordered, ps, drawn.sample);
    }
    if (drawn && layout) {
      const { weights } = drawn;
      const total = dot(weights, layout.sizes);
      for (let t = 0; t < ps.length; t++) {
        const { place, before } = layout.starts[t];
        out[t] = weightedQuantile(sorted, layout.owners, weights, total, ps[t], place, dot(weights, before));
      }
      return;
    }
    const weights = draw.weights();
    const total = totalOf(weights);
    for (let t = 0; t < ps.length; t++) {
      const top = ps[t] > 0.5;
      out[t] = weightedQuantile(sorted, order, weights, total, ps[t], top ? order.length : 0, top ? total : 0);
    }
  };
}
