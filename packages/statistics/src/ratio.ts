import { centre, type Named, type Statistic, type Traits } from "@redeal/core";
import { times } from "@redeal/core/engine";
import { defineSums, type Form, numbers, outOfDomain, statistic } from "./define.js";
import { beyondRounding, byWeight, centreIfOffset, centreLike, NON_NEGATIVE, rescale, totalOf } from "./numerics.js";
import { derivedForm } from "./parents.js";

/** The size of what cancels when values of both signs add up to nothing: the lesser of the two signs' mean sizes. */
function cancelling(values: Float64Array): number {
  let [above, below] = [0, 0];
  for (let i = 0; i < values.length; i++) {
    above += Math.max(0, values[i]);
    below += Math.max(0, -values[i]);
  }
  return Math.min(above, below) / values.length;
}

/** Declares hits over tries as the proportion that it is, in rows that are clusters of trials. Hits may be in any one unit. */
function asHits(hits: Float64Array, tries: Float64Array): Traits["proportion"] {
  if (!tries.every(Number.isInteger)) return undefined;
  const fits = (unit: number): boolean =>
    hits.every(
      (value, i) => Math.abs(value / unit - Math.round(value / unit)) < 1e-9 && Math.round(value / unit) <= tries[i],
    );
  const least = hits.reduce((found, value) => (value > 0 ? Math.min(found, value) : found), Infinity);
  const divisor = (a: number, b: number): number =>
    b < 1e-6 * least ? a : divisor(b, Math.abs(a - b * Math.round(a / b)));
  const unit = fits(1) ? 1 : hits.subarray(0, 1000).reduce(divisor, least);
  const trials = totalOf(tries);
  const repeated = unit === 1 || hits.reduce((count, value) => count + Number(value > 0), 0) > 1;
  return repeated && fits(unit)
    ? { successes: Math.round(totalOf(hits) / unit), trials, between: [0, unit], sizes: tries }
    : undefined;
}

function ratioForm(numerator: Float64Array, denominator: Float64Array): Form {
  const [x, y] = [centreIfOffset(numerator), centreIfOffset(denominator)];
  const [offsetX, offsetY, scale] = [x.origin / x.scale, y.origin / y.scale, x.scale / y.scale];
  const size = Math.abs(offsetY) + cancelling(y.values);
  const below = (sums: Float64Array, weight: number): number =>
    beyondRounding(offsetY * weight + sums[1], size * weight, weight);
  const nonNegative = numerator.every((value, i) => value >= 0 && denominator[i] >= 0);
  const form: Form = {
    traits: nonNegative ? { range: NON_NEGATIVE, proportion: asHits(numerator, denominator) } : undefined,
    features: [x.values, y.values],
    featuresOf: (a, b) => [centreLike(x, a), centreLike(y, b)],
    combine(sums, weight, out) {
      out[0] = ((offsetX * weight + sums[0]) / below(sums, weight)) * scale;
    },
    gradient(sums, weight, out) {
      const total = below(sums, weight);
      out[0] = scale / total;
      out[1] = (-out[0] * (offsetX * weight + sums[0])) / total;
      byWeight(sums, weight, out);
    },
  };
  if (cancelling(denominator) === 0) return form;
  return derivedForm(form, {
    terms: [{ name: "numerator" }, { name: "denominator" }],
    combine(sums, weight, out) {
      out[0] = x.origin + (x.scale * sums[0]) / weight;
      out[1] = y.origin + (y.scale * sums[1]) / weight;
    },
    value: (means) => means[0] / means[1],
  });
}

/** The total of one column over the total of another, such as revenue per visit. Infinite where that is zero. */
export const ratio = /* @__PURE__ */ statistic(
  { name: "ratio", title: "Ratio of means", columns: { numerator: "number", denominator: "number" } },
  <C extends string>(numerator?: C, denominator?: C): Statistic<Named<C>> =>
    defineSums("ratio", [numerator, denominator], ratioForm),
);

/** Writes the gradient of `factor * sums[0] / sums[1]`. */
export function quotientGradient(sums: Float64Array, factor: number, out: Float64Array): void {
  out[0] = factor / sums[1];
  out[1] = (-out[0] * sums[0]) / sums[1];
  out[2] = 0;
}

function weightedForm(values: Float64Array, weights: Float64Array): Form {
  // Rows without weight may hold anything, such as a code for "no answer", so they must not set the origin.
  const counted = values.filter((_, i) => weights[i] > 0);
  const [x, w] = [centre(counted.length > 0 ? counted : values), rescale(weights)];
  const expand = (a: Float64Array, b: Float64Array): Float64Array[] => [times(centreLike(x, a), b), b];
  return {
    traits: counted.every((value) => value === 0 || value === 1) ? { range: [0, 1] } : undefined,
    features: expand(values, w.values),
    featuresOf: (a, b) => expand(a, centreLike(w, b)),
    combine(sums, _weight, out) {
      out[0] = sums[1] > 0 ? x.origin + x.scale * (sums[0] / sums[1]) : Number.NaN;
    },
    gradient: (sums, _weight, out) => quotientGradient(sums, x.scale, out),
  };
}

/** The mean of one column, weighted by another. A row is resampled together with its weight. */
export const weightedMean = /* @__PURE__ */ statistic(
  { name: "weightedMean", title: "Weighted mean", columns: { value: "number", weight: "number" } },
  <C extends string>(value?: C, weight?: C): Statistic<Named<C>> =>
    defineSums("weightedMean", [value, weight], weightedForm, (context) => (table) => {
      const columns = numbers(context)(table);
      const bad = columns[1].find((each) => each < 0);
      if (bad === undefined) return columns;
      throw outOfDomain("weightedMean", "weights of 0 or more", context.columns[1], bad, "The weight comes second.");
    }),
);
