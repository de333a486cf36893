/**
 * Statistics and model scores, each written once in its fastest form, and ways to combine them.
 * @module
 */
export { covariance, pearson } from "./association.js";
export { joinEvaluators, type Mapping, mapEvaluator } from "./evaluators.js";
export { geometricMean, mean, sum } from "./mean.js";
export { iqr, max, median, min, quantile } from "./quantile.js";
export { ratio, weightedMean } from "./ratio.js";
export { coefficientOfVariation, coefficientOfVariation as cv, kurtosis, sd, skewness, variance } from "./spread.js";
