/**
 * The adapter for ml-regression-multivariate-linear.
 * @module
 */

import type { Regressor } from "@redeal/core";
import MultivariateLinearRegression from "ml-regression-multivariate-linear";
import { type LinearSolver, leastSquares } from "./basis.js";
import { adapter, checkSurplus } from "./shared.js";

const solve: LinearSolver = (predictors, y) => {
  const rows = y.map((_, i) => predictors.map((column) => column[i]));
  const targets = y.map((value) => [value]);
  const weights = new MultivariateLinearRegression(rows, targets, { statistics: false }).weights.flat();
  // The library puts the intercept last.
  return [...weights.slice(-1), ...weights.slice(0, -1)];
};

/** Least squares on any number of predictors. */
export function multivariateLinear(...surplus: []): Regressor {
  checkSurplus("multivariateLinear()", surplus);
  return adapter(import.meta.url, "ml-regression-multivariate-linear", "multivariateLinear", [], {
    name: "multivariateLinear",
    linear: true,
    fit: ({ x, y }) => leastSquares(x, y, solve),
  });
}
