import { type Centred, centre } from "@redeal/core";
import { frameOf, rescaleInto, scaleOf, sumOf, surveyOf, times } from "@redeal/core/engine";

/** The range of a statistic that is never negative. */
export const NON_NEGATIVE = [0, Number.POSITIVE_INFINITY] as const;

/** Other values, moved and scaled as `like` was. */
export function centreLike({ origin, scale }: Omit<Centred, "values">, column: Float64Array): Float64Array {
  return rescaleInto(column, 1 / scale, -origin / scale, new Float64Array(column.length));
}

/** A `featuresOf` that gives the first `count` powers of a column that is centred as `like` was. It reuses its arrays. */
export function powersLike(
  { origin, scale }: Omit<Centred, "values">,
  count = 1,
): (column: Float64Array) => Float64Array[] {
  let powers: Float64Array[] = [];
  return (column) => {
    if (powers[0]?.length !== column.length)
      powers = Array.from({ length: count }, () => new Float64Array(column.length));
    rescaleInto(column, 1 / scale, -origin / scale, powers[0]);
    for (let k = 1; k < count; k++) times(powers[k - 1], powers[0], powers[k]);
    return powers;
  };
}

/** Scales a column to near 1 and leaves its zeros as zeros. */
export function rescale(column: Float64Array): Centred {
  const { least, most } = surveyOf(column);
  const scale = scaleOf(Math.max(-least, most));
  return { values: centreLike({ origin: 0, scale }, column), origin: 0, scale };
}

/** Centres a column only if it stays far from 0, so that a sum of zeros is exactly 0. */
export function centreIfOffset(column: Float64Array): Centred {
  const [{ origin }, { least, most }] = [frameOf(column), surveyOf(column)];
  return Math.max(most - origin, origin - least) < Math.abs(origin) / 2 ? centre(column) : rescale(column);
}

/** The sum of a column. Unlike `sumOf`, it can be given to `map`, which also passes an index. */
export const totalOf = (values: Float64Array): number => sumOf(values);

/** The sum of the weights of the rows that `order` lists from `start` up to `end`. */
export function weightAmong(order: Int32Array, weights: Float64Array, start: number, end: number): number {
  let total = 0;
  let i = start;
  for (; i + 3 < end; i += 4)
    total += weights[order[i]] + weights[order[i + 1]] + (weights[order[i + 2]] + weights[order[i + 3]]);
  for (; i < end; i++) total += weights[order[i]];
  return total;
}

/** `difference`, or 0 if it is no more than the rounding of `weight` additions that came to about `size`. */
export function beyondRounding(difference: number, size: number, weight: number): number {
  // Longer sums are made in blocks, so their rounding stops growing.
  const additions = Math.min(weight, 2 ** 20) + 4;
  return Math.abs(difference) <= 2 * Number.EPSILON * additions * Math.abs(size) ? 0 : difference;
}

/** The sum of squares about the mean. It is exactly 0 for a constant resample. */
export function squaresAbout(sum: number, squares: number, weight: number): number {
  return Math.max(0, beyondRounding(squares - sum * (sum / weight), squares, weight));
}

/** Completes the gradient of a term that stays the same when every weight is doubled (Euler's theorem). */
export function byWeight(sums: Float64Array, weight: number, out: Float64Array): void {
  let total = 0;
  for (let j = 0; j < sums.length; j++) total += sums[j] * out[j];
  out[sums.length] = -total / weight;
}
