import { centre, fromSums, numbersOf, type Statistic } from "@redeal/core";
import { auc, brier, r2 } from "@redeal/statistics";

const COLUMNS = ["prediction", "truth"];
const MOST_STEPS = 100;
/** The log odds of a probability that is one rounding step from 1. */
const CERTAIN = -Math.log(Number.EPSILON);

const mse = (): Statistic =>
  fromSums({
    name: "mse",
    columns: COLUMNS,
    prepare: (predicted, actual) => ({
      features: [actual.map((value, i) => (value - predicted[i]) ** 2)],
      combine: (sums, weight) => sums[0] / weight,
    }),
  });

/** The least-squares slope of the truth on the prediction. */
const linearSlope = (): Statistic =>
  fromSums({
    name: "calibrationSlope",
    columns: COLUMNS,
    prepare(predicted, actual) {
      const [x, y] = [centre(predicted), centre(actual)];
      const times = (other: Float64Array): Float64Array => x.values.map((value, i) => value * other[i]);
      return {
        features: [x.values, y.values, times(x.values), times(y.values)],
        combine([sx, sy, sxx, sxy], weight) {
          const squares = sxx - (sx * sx) / weight;
          return squares > 1e-12 * sxx ? ((y.scale / x.scale) * (sxy - (sx * sy) / weight)) / squares : Number.NaN;
        },
      };
    },
  });

/**
 * The slope of a logistic regression of `y` on `x`, by Newton's method from a slope of 1. It stops where the likelihood is
 * flat, so a fit that separates its own resample has the slope of 1 that every other maximum-likelihood fit has there.
 */
function logisticSlope(x: Float64Array, y: Float64Array, weights: Float64Array): number {
  const drawn = x.filter((_, i) => weights[i] > 0);
  if (drawn.every((value) => value === drawn[0])) return Number.NaN;
  let [a, b, stepA, stepB, best] = [0, 1, 0, 0, Infinity];
  for (let round = 0; round < MOST_STEPS; round++) {
    let [loss, ga, gb, haa, hab, hbb] = [0, 0, 0, 0, 0, 0];
    for (let i = 0; i < x.length; i++) {
      if (weights[i] === 0) continue;
      const sign = 2 * y[i] - 1;
      const right = sign * (a + stepA + (b + stepB) * x[i]);
      const odds = Math.exp(-Math.abs(right));
      const miss = (right > 0 ? odds : 1) / (1 + odds);
      const curvature = (weights[i] * odds) / ((1 + odds) * (1 + odds));
      loss += weights[i] * (Math.max(0, -right) + Math.log1p(odds));
      ga += weights[i] * sign * miss;
      gb += weights[i] * sign * miss * x[i];
      haa += curvature;
      hab += curvature * x[i];
      hbb += curvature * x[i] * x[i];
    }
    if (!(loss <= best)) {
      [stepA, stepB] = [stepA / 2, stepB / 2];
      continue;
    }
    [a, b, best] = [a + stepA, b + stepB, loss];
    if (loss < 1e-6) return b;
    const determinant = haa * hbb - hab * hab;
    [stepA, stepB] = [(hbb * ga - hab * gb) / determinant, (haa * gb - hab * ga) / determinant];
    if (Math.abs(stepA * ga + stepB * gb) < 1e-8) return b + stepB;
    // Among confident misses the curvature is all but zero, and the step absurd. Shrink the slope instead.
    if (!(Math.abs(stepB) < 10 * (1 + Math.abs(b)) && Math.abs(stepA) < CERTAIN)) [stepA, stepB] = [-a / 2, -b / 2];
  }
  return Number.NaN;
}

/** The slope of the truth on the predicted log odds. @see Cox (1958), "Two further applications of a model for binary regression", *Biometrika* 45, 562–565. */
const logOddsSlope = (): Statistic => ({
  name: "calibrationSlope",
  prepare(table, { columns }) {
    const [probabilities, y] = columns.map((name) => numbersOf(table, name));
    const x = probabilities.map((p) => Math.max(-CERTAIN, Math.min(CERTAIN, Math.log(p / (1 - p)))));
    return {
      terms: [{ name: "calibrationSlope" }],
      evaluate(draw, out) {
        out[0] = logisticSlope(x, y, draw.weights());
      },
    };
  },
});

/** What every validation reports. Each takes weights, so equal rows can be scored once. */
export function standardMeasures(classify: boolean): Statistic[] {
  return classify ? [auc(), logOddsSlope(), brier()] : [r2(), linearSlope(), mse()];
}
