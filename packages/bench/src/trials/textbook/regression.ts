/** Textbook intervals for the first predictor's coefficient, in a model with an intercept. */
import { around, type Bounds, critical, members, OPEN, Z } from "./basics.js";

/** Normal equations: p rows, each of p cross-products and then the right-hand side. */
type Equations = Float64Array;

function addRow(to: Equations, design: readonly Float64Array[], i: number, weight: number, right: number): void {
  const p = design.length;
  for (let j = 0; j < p; j++) {
    for (let k = 0; k < p; k++) to[j * (p + 1) + k] += weight * design[j][i] * design[k][i];
    to[j * (p + 1) + p] += right * design[j][i];
  }
}

/** Gauss-Jordan, which needs no pivoting on a positive definite matrix. Undefined if it is singular. */
function solve(equations: Equations, p: number): Float64Array | undefined {
  const [a, width] = [equations.slice(), p + 1];
  for (let j = 0; j < p; j++) {
    if (!(a[j * width + j] > 1e-12 * equations[j * width + j])) return undefined;
    for (let row = 0; row < p; row++) {
      if (row === j) continue;
      const factor = a[row * width + j] / a[j * width + j];
      for (let k = j; k < width; k++) a[row * width + k] -= factor * a[j * width + k];
    }
  }
  return new Float64Array(p).map((_, j) => a[j * width + p] / a[j * width + j]);
}

const withIntercept = (x: readonly Float64Array[]): Float64Array[] => [x[0].map(() => 1), ...x];

/** Least squares. HC3 (MacKinnon and White 1985) on n - p degrees; under clusters, CR3 (the jackknife) on G - 1. */
export function jackknifeSlope(
  x: readonly Float64Array[],
  y: Float64Array,
  ids?: Float64Array,
  w?: Float64Array,
): Bounds {
  const design = withIntercept(x);
  const p = design.length;
  const all = new Float64Array(p * (p + 1));
  const add = (to: Equations, i: number, sign: number): void => {
    const weight = sign * (w?.[i] ?? 1);
    addRow(to, design, i, weight, weight * y[i]);
  };
  for (let i = 0; i < y.length; i++) add(all, i, 1);
  const estimate = solve(all, p)?.[1] ?? Number.NaN;
  const units = members(y.length, ids);
  let variance = 0;
  for (const unit of units) {
    const rest = all.slice();
    for (const i of unit) add(rest, i, -1);
    const fit = solve(rest, p);
    if (fit === undefined) return OPEN;
    variance += (fit[1] - estimate) ** 2;
  }
  const [scale, df] = ids ? [1 - 1 / units.length, units.length - 1] : [1, y.length - p];
  return around(estimate, critical(df) * Math.sqrt(scale * variance));
}

interface Fit {
  readonly beta: Float64Array;
  readonly deviance: number;
}

/** One row's part of minus the log likelihood, its mean and its variance. */
type Law = (y: number, eta: number) => [loss: number, mean: number, variance: number];

const BINARY: Law = (y, eta) => {
  const odds = Math.exp(-Math.abs(eta));
  return [Math.log1p(odds) + Math.max(eta, 0) - y * eta, (eta > 0 ? 1 : odds) / (1 + odds), odds / (1 + odds) ** 2];
};

export const COUNT: Law = (y, eta) => [Math.exp(eta) - y * eta, Math.exp(eta), Math.exp(eta)];

/** Newton's method, halving any step that raises the deviance. */
function fitLaw(
  law: Law,
  design: readonly Float64Array[],
  y: Float64Array,
  offset: Float64Array,
  start: Float64Array,
): Fit {
  const p = design.length;
  const at = (beta: Float64Array): Fit & { equations: Equations } => {
    const equations = new Float64Array(p * (p + 1));
    let deviance = 0;
    for (let i = 0; i < y.length; i++) {
      let eta = offset[i];
      for (let j = 0; j < p; j++) eta += beta[j] * design[j][i];
      const [loss, mean, variance] = law(y[i], eta);
      deviance += 2 * loss;
      // The floor on the weight keeps steps finite when the classes are separated.
      addRow(equations, design, i, variance + 1e-9, y[i] - mean);
    }
    return { beta, deviance, equations };
  };
  let fit = at(start);
  for (let round = 0; round < 100; round++) {
    const [last, step] = [fit, solve(fit.equations, p)];
    if (step === undefined) break;
    let length = 1;
    do {
      fit = at(last.beta.map((value, j) => value + length * step[j]));
      length /= 2;
    } while (fit.deviance > last.deviance + 1e-9 && length > 1e-12);
    if (last.deviance - fit.deviance < 1e-6) break;
  }
  return fit;
}

/** Logistic or Poisson regression, by profile likelihood (Venzon and Moolgavkar 1988). An end that is never reached is open. */
export function profileSlope(x: readonly Float64Array[], y: Float64Array, law = BINARY): Bounds {
  const design = withIntercept(x);
  const best = fitLaw(law, design, y, new Float64Array(y.length), new Float64Array(design.length));
  const others = design.filter((_, j) => j !== 1);
  const firstStep = 0.5 / (Math.max(...x[0]) - Math.min(...x[0]));
  const end = (side: number): number => {
    let start: Float64Array = best.beta.filter((_, j) => j !== 1);
    const rejects = (distance: number): boolean => {
      const slope = best.beta[1] + side * distance;
      const fit = fitLaw(
        law,
        others,
        y,
        x[0].map((value) => slope * value),
        start,
      );
      start = fit.beta;
      return fit.deviance - best.deviance > Z * Z;
    };
    let [inside, outside] = [0, firstStep];
    while (!rejects(outside)) {
      if (outside > 1000 * firstStep) return side * Infinity;
      [inside, outside] = [outside, 2 * outside];
    }
    for (let round = 0; round < 11; round++) {
      const middle = (inside + outside) / 2;
      if (rejects(middle)) outside = middle;
      else inside = middle;
    }
    return best.beta[1] + (side * (inside + outside)) / 2;
  };
  return [end(-1), end(1)];
}
