/**
 * The adapter for ml-regression-simple-linear.
 * @module
 */
import type { Regressor } from "@redeal/core";
import { SimpleLinearRegression } from "ml-regression-simple-linear";
import { lineBy } from "./basis.js";
import { adapter, checkSurplus } from "./shared.js";

/** The least-squares line on one predictor. */
export function simpleLinear(...surplus: []): Regressor {
  checkSurplus("simpleLinear()", surplus);
  const regressor = lineBy("simpleLinear", (x, y) => new SimpleLinearRegression(x, y).coefficients);
  return adapter(import.meta.url, "ml-regression-simple-linear", "simpleLinear", [], regressor);
}
