/**
 * Linear, logistic and Poisson models for the bootstrap, and the schemes that resample their errors.
 * @module
 */
export { manyLevels } from "./absorb/advice.js";
export { byLevels } from "./absorb/levels.js";
export { coefficients, type Extension, modelStatistic, type Scored } from "./coefficients.js";
export { predictorsOf, rowOf } from "./design.js";
export { type FitReader, using } from "./fits.js";
export { formOf } from "./formula/form.js";
export { mentionsOf } from "./formula/mentions.js";
export { coefficientInterval } from "./interval.js";
export { logistic } from "./logistic.js";
export { ols } from "./ols.js";
export { canRefer, MODEL_OPTIONS, type ModelOptions, modelColumns } from "./options.js";
export { type ElasticNetOptions, elasticNet, lasso, type PenaltyOptions, ridge } from "./penalised.js";
export { poissonRegression } from "./poisson.js";
export { quantileRegression } from "./quantile/index.js";
export { ratioBase } from "./ratios.js";
export { residual, type WildOptions, wild } from "./schemes.js";
