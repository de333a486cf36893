import { centre, type Named, type Statistic } from "@redeal/core";
import { times } from "@redeal/core/engine";
import { defineSums, type Form, numbers, statistic } from "./define.js";
import { meanForm } from "./mean.js";
import { byWeight, centreIfOffset, centreLike, NON_NEGATIVE, rescale, squaresAbout } from "./numerics.js";

const PREDICTIONS = { prediction: "number", truth: "number" } as const;

function absoluteErrors(prediction: Float64Array, truth: Float64Array): Float64Array {
  const errors = new Float64Array(truth.length);
  for (let i = 0; i < errors.length; i++) errors[i] = Math.abs(prediction[i] - truth[i]);
  return errors;
}

/** The mean absolute error. */
export const mae = /* @__PURE__ */ statistic(
  { name: "mae", title: "Mean absolute error", columns: PREDICTIONS },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> =>
    defineSums(
      "mae",
      [prediction, truth],
      (errors) => meanForm(errors, { range: NON_NEGATIVE }, centreIfOffset),
      (context) => (table) => {
        const [predicted, actual] = numbers(context)(table);
        return [absoluteErrors(predicted, actual)];
      },
    ),
);

function rmseForm(prediction: Float64Array, truth: Float64Array): Form {
  const errors = centreIfOffset(absoluteErrors(prediction, truth));
  const offset = errors.origin / errors.scale;
  // Each square less that of the offset, so that a constant bias does not drown the rest.
  const squares = (values: Float64Array): Float64Array[] => [values.map((value) => value * (value + 2 * offset))];
  const rootOf = (sums: Float64Array, weight: number): number => Math.sqrt(offset * offset + sums[0] / weight);
  return {
    traits: { range: NON_NEGATIVE },
    features: squares(errors.values),
    featuresOf: (a, b) => squares(centreLike(errors, absoluteErrors(a, b))),
    combine(sums, weight, out) {
      out[0] = errors.scale * rootOf(sums, weight);
    },
    gradient(sums, weight, out) {
      const root = rootOf(sums, weight);
      out[0] = root === 0 ? 0 : errors.scale / (2 * root * weight);
      byWeight(sums, weight, out);
    },
  };
}

/** The root of the mean squared error. */
export const rmse = /* @__PURE__ */ statistic(
  { name: "rmse", title: "Root mean squared error", columns: PREDICTIONS },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> =>
    defineSums("rmse", [prediction, truth], rmseForm),
);

function r2Form(prediction: Float64Array, truth: Float64Array): Form {
  const [y, errors] = [centre(truth), rescale(absoluteErrors(prediction, truth))];
  const expand = (a: Float64Array, e: Float64Array): Float64Array[] => [a, times(a, a), times(e, e)];
  const scale = errors.values.some((error) => error > 0) ? errors.scale : y.scale;
  const factor = (scale / y.scale) ** 2;
  return {
    traits: { range: [Number.NEGATIVE_INFINITY, 1] },
    features: expand(y.values, errors.values),
    featuresOf: (a, b) => expand(centreLike(y, b), centreLike({ origin: 0, scale }, absoluteErrors(a, b))),
    combine(sums, weight, out) {
      const total = squaresAbout(sums[0], sums[1], weight);
      out[0] = total > 0 ? 1 - (factor * sums[2]) / total : Number.NaN;
    },
    gradient(sums, weight, out) {
      const total = squaresAbout(sums[0], sums[1], weight);
      out[2] = -factor / total;
      out[1] = (-out[2] * sums[2]) / total;
      out[0] = (-2 * out[1] * sums[0]) / weight;
      byWeight(sums, weight, out);
    },
  };
}

/** R²: 1 less the squared error over the truth's squares about its mean. Undefined where the truth is constant. */
export const r2 = /* @__PURE__ */ statistic(
  { name: "r2", title: "R²", columns: PREDICTIONS },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> => defineSums("r2", [prediction, truth], r2Form),
);
