/**
 * The adapter for ml-regression-polynomial.
 * @module
 */

import type { Regressor } from "@redeal/core";
import { PolynomialRegression } from "ml-regression-polynomial";
import { checkDegree, type PolynomialSolver, polynomialBy } from "./polynomial.js";
import { adapter, checkSurplus } from "./shared.js";

const solve: PolynomialSolver = (x, y, degree) => {
  try {
    return new PolynomialRegression(x, y, degree).coefficients;
  } catch {
    // Values of x that differ only in their last digits make the system singular, and the library then throws.
    return new Array(degree + 1).fill(Number.NaN);
  }
};

/** The least-squares polynomial in one predictor. Its terms are `(intercept)`, `x`, `x^2` and so on. */
export function polynomial(degree = 2, ...surplus: []): Regressor {
  checkSurplus("polynomial(degree)", surplus);
  const regressor = polynomialBy("polynomial", checkDegree("degree", degree), solve);
  return adapter(import.meta.url, "ml-regression-polynomial", "polynomial", [degree], regressor);
}
