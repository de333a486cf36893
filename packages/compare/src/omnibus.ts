// Measures of how far several groups are from one another. Each takes a column of values for each group.

/** The weighted sum of squares of row `i` of some columns, about their weighted mean. */
function squaresAt(values: readonly Float64Array[], i: number, weights: ArrayLike<number>, total: number): number {
  const origin = values[0][i];
  let [mean, squares] = [0, 0];
  for (let g = 0; g < values.length; g++) mean += (weights[g] / total) * (values[g][i] - origin);
  for (let g = 0; g < values.length; g++) squares += weights[g] * (values[g][i] - origin - mean) ** 2;
  return squares;
}

/** The mean square between groups of so many `units`. For means, it orders arrangements as the usual F does. */
export function betweenGroups(values: readonly Float64Array[], units: readonly number[]): Float64Array {
  const total = units.reduce((sum, count) => sum + count);
  return values[0].map((_, i) => squaresAt(values, i, units, total) / (values.length - 1));
}

/** A group with no spread is given this share of the range of the groups' values as its standard error, so that F is finite. */
const LEAST_ERROR = 1e-6;

/**
 * Welch's F, in which each group counts by its own standard error.
 *
 * @see Welch (1951), "On the comparison of several mean values: an alternative approach", *Biometrika* 38, 330–336.
 */
export function welchF(
  values: readonly Float64Array[],
  errors: readonly Float64Array[],
  units: readonly number[],
): Float64Array {
  const k = values.length;
  const weights = new Float64Array(k);
  return values[0].map((first, i) => {
    let [range, total, uneven] = [0, 0, 0];
    for (let g = 1; g < k; g++) range = Math.max(range, Math.abs(values[g][i] - first));
    if (range <= 4 * Number.EPSILON * Math.abs(first)) return 0;
    for (let g = 0; g < k; g++) {
      // What is left of a constant group's spread is rounding.
      const error = errors[g][i] / range;
      weights[g] = 1 / (error < LEAST_ERROR ** 2 ? LEAST_ERROR : error) ** 2;
      total += weights[g];
    }
    for (let g = 0; g < k; g++) uneven += (1 - weights[g] / total) ** 2 / (units[g] - 1);
    return squaresAt(values, i, weights, total) / range ** 2 / (k - 1 + (2 * (k - 2) * uneven) / (k + 1));
  });
}
