/**
 * Statistics and model scores, each written once in its fastest form, and ways to combine them.
 * @module
 */

export { byGroup, type DeriveOptions, derive, type Parts, together } from "@redeal/compose";
export { kappa, mcc } from "./agreement.js";
export { covariance, pearson } from "./association.js";
export { auc } from "./auc.js";
export { averagePrecision } from "./average-precision.js";
export { type AverageOptions, accuracy, brier, f1, logLoss, precision, recall } from "./classification.js";
export { type CohensDOptions, cohensD } from "./cohens-d.js";
export { gini } from "./gini.js";
export { kendall } from "./kendall.js";
export type { Label, LabelOptions } from "./labels.js";
export { mad } from "./mad.js";
export { geometricMean, mean, sum } from "./mean.js";
export { mae, r2, rmse } from "./prediction-error.js";
export { iqr, max, median, min, quantile } from "./quantile.js";
export { ratio, weightedMean } from "./ratio.js";
export { spearman } from "./spearman.js";
export { coefficientOfVariation, coefficientOfVariation as cv, kurtosis, sd, skewness, variance } from "./spread.js";
export { type SurvivalOptions, survival, survivalMedian } from "./survival.js";
export { passAtK, taskMean } from "./tasks.js";
export { trimmedMean } from "./trimmed-mean.js";
export { winsorizedMean } from "./winsorized-mean.js";
