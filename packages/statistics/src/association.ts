import { centre, type Named, type Statistic } from "@redeal/core";
import { correlationTraits, times } from "@redeal/core/engine";
import { defineSums, type Form, PAIR, statistic } from "./define.js";
import { byWeight, centreLike, squaresAbout } from "./numerics.js";

/** The sum of products about the means, from the sums of x, y and xy. */
const productsAbout = (sums: Float64Array, weight: number): number => sums[2] - sums[0] * (sums[1] / weight);

/** √(a b), with no product to overflow, and exactly `a` if they are equal. */
const rootOfProduct = (a: number, b: number): number => a * Math.sqrt(b / a);

function covarianceForm(first: Float64Array, second: Float64Array): Form {
  const [x, y] = [centre(first), centre(second)];
  const expand = (a: Float64Array, b: Float64Array): Float64Array[] => [a, b, times(a, b)];
  const scale = x.scale * y.scale;
  return {
    traits: { nullValue: 0 },
    features: expand(x.values, y.values),
    featuresOf: (a, b) => expand(centreLike(x, a), centreLike(y, b)),
    combine(sums, weight, out) {
      out[0] = weight > 1 ? (productsAbout(sums, weight) / (weight - 1)) * scale : Number.NaN;
    },
    gradient(sums, weight, out) {
      const meanX = sums[0] / weight;
      const meanY = sums[1] / weight;
      out[2] = scale / (weight - 1);
      out[0] = -meanY * out[2];
      out[1] = -meanX * out[2];
      out[3] = (meanX * meanY - productsAbout(sums, weight) / (weight - 1)) * out[2];
    },
  };
}

/** The covariance, with divisor n − 1. */
export const covariance = /* @__PURE__ */ statistic(
  { name: "covariance", title: "Covariance", columns: PAIR },
  <C extends string>(x?: C, y?: C): Statistic<Named<C>> => defineSums("covariance", [x, y], covarianceForm),
);

function pearsonForm(first: Float64Array, second: Float64Array): Form {
  const [x, y] = [centre(first), centre(second)];
  const expand = (a: Float64Array, b: Float64Array): Float64Array[] => [a, b, times(a, b), times(a, a), times(b, b)];
  return {
    traits: correlationTraits(),
    features: expand(x.values, y.values),
    featuresOf: (a, b) => expand(centreLike(x, a), centreLike(y, b)),
    combine(sums, weight, out) {
      const norm = rootOfProduct(squaresAbout(sums[0], sums[3], weight), squaresAbout(sums[1], sums[4], weight));
      out[0] = norm > 0 ? Math.max(-1, Math.min(1, productsAbout(sums, weight) / norm)) : Number.NaN;
    },
    gradient(sums, weight, out) {
      const xx = squaresAbout(sums[0], sums[3], weight);
      const yy = squaresAbout(sums[1], sums[4], weight);
      out[2] = 1 / rootOfProduct(xx, yy);
      const r = productsAbout(sums, weight) * out[2];
      out[3] = -r / (2 * xx);
      out[4] = -r / (2 * yy);
      out[0] = -(sums[1] * out[2] + 2 * sums[0] * out[3]) / weight;
      out[1] = -(sums[0] * out[2] + 2 * sums[1] * out[4]) / weight;
      byWeight(sums, weight, out);
    },
  };
}

/** Pearson's correlation. Undefined where a column is constant. */
export const pearson = /* @__PURE__ */ statistic(
  { name: "pearson", title: "Pearson correlation", columns: PAIR },
  <C extends string>(x?: C, y?: C): Statistic<Named<C>> => defineSums("pearson", [x, y], pearsonForm),
);
