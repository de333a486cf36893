/**
 * Linear and logistic models for the bootstrap, and the schemes that resample their errors.
 * @module
 */
export {
  coefficients,
  type Extension,
  MODEL_OPTIONS,
  type ModelOptions,
  modelColumns,
  modelEvaluator,
} from "./coefficients.js";
export { designOf, rowOf } from "./design.js";
export { using, type Watcher } from "./fits.js";
export { coefficientInterval } from "./interval.js";
export { logistic } from "./logistic.js";
export { ols } from "./ols.js";
export { type ElasticNetOptions, elasticNet, lasso, type PenaltyOptions, ridge } from "./penalised.js";
export type { ErrorModel } from "./residuals.js";
export { type ErrorScheme, residual, type WildOptions, wild } from "./schemes.js";
