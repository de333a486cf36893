/**
 * Linear and logistic models for the bootstrap, and the schemes that resample their errors.
 * @module
 */
export { coefficients, type Extension, MODEL_OPTIONS, type ModelOptions, modelColumns, modelEvaluator } from "./coefficients.js";
export { designOf, rowOf } from "./design.js";
export { using, type Watcher } from "./fits.js";
export { ols } from "./ols.js";
export { coefficientInterval } from "./interval.js";
