/** A row's fit and then its predictors, by position. */
export type Reader = (column: number) => number;

/** A function of a row, with its values on the data. */
export interface Feature {
  readonly values: Float64Array;
  at(row: Reader): number;
}

/** How much more evidence, as chi-squared, a bow tie needs than a shape that only rises. */
const CURVED = 2;

/** The weighted mean of `a`, or of its product with `b`. The weights add up to 1. */
export function inner(weights: Float64Array, a: Float64Array, b?: Float64Array): number {
  let total = 0;
  for (let i = 0; i < a.length; i++) total += weights[i] * a[i] * (b ? b[i] : 1);
  return total;
}

/** The least value and the greatest. */
export function rangeOf(values: Float64Array): [number, number] {
  return [values.reduce((a, b) => Math.min(a, b)), values.reduce((a, b) => Math.max(a, b))];
}

/**
 * The shapes that the logarithm of the spread may have along a column, each with what more it must show: a line, a fan that
 * opens either way, a power of a skewed column, and a bow tie. Past the data's range they stay level.
 */
export function* shapesOf(column: Float64Array, j: number, weights: Float64Array): Generator<[Feature, number]> {
  const [least, most] = rangeOf(column);
  if (!(least < most)) return;
  const mean = inner(weights, column);
  const of = (change: (value: number) => number): Feature => ({
    values: column.map(change),
    at: (row) => change(Math.max(least, Math.min(most, row(j)))),
  });
  const place = (value: number): number => (value - least) / (most - least);
  yield [of(place), 0];
  if (column.every((value) => value === least || value === most)) return;
  // The offsets keep the band from closing to a point.
  yield [of((value) => Math.log(place(value) + 0.2)), 0];
  yield [of((value) => Math.log(1.2 - place(value))), 0];
  if (least >= 0 && most > 3 * mean) yield [of((value) => Math.log(value / mean + 0.1)), 0];
  yield [of((value) => Math.log(Math.abs(value - mean) / (most - least) + 0.1)), CURVED];
}

/** What is new in a feature, scaled to length 1, or nothing if those chosen already hold it. It overwrites the values. */
export function orthogonal(
  { values, at }: Feature,
  chosen: readonly Feature[],
  weights: Float64Array,
): Feature | undefined {
  const mean = inner(weights, values);
  for (let i = 0; i < values.length; i++) values[i] -= mean;
  const before = inner(weights, values, values);
  const parts = chosen.map((other) => {
    const share = inner(weights, values, other.values);
    for (let i = 0; i < values.length; i++) values[i] -= share * other.values[i];
    return { share, other };
  });
  const length = Math.sqrt(inner(weights, values, values));
  // Less is rounding, or a row's own error showing through its prediction. Shapes span about 1.
  if (!(length * length > 0.01 * before + 1e-8)) return undefined;
  for (let i = 0; i < values.length; i++) values[i] /= length;
  return {
    values,
    at: (row) => parts.reduce((left, part) => left - part.share * part.other.at(row), at(row) - mean) / length,
  };
}
