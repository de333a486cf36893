/**
 * Coefficients and prediction error for any model, from one set of fits.
 * @module
 */
export type { Band, Prediction } from "./bands.js";
export {
  type CompareModelsOptions,
  compareModels,
  compareModelsAsync,
  type ErrorDifference,
  type ModelComparison,
} from "./compare-models.js";
export type { ErrorInterval } from "./error-interval.js";
export type { Loss, LossFunction } from "./losses.js";
export type { PredictionError, RowPredictions, Spread } from "./prediction-error.js";
export { type RegressOptions, regress, regressAsync } from "./regress.js";
export type { Coefficient, Regression } from "./result.js";
export type { Candidate } from "./sides.js";
export { type ScoredOptions, scoredModel } from "./statistic.js";
export type { Measure, Validated } from "./validation.js";
