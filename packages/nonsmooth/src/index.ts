/**
 * Intervals for statistics on which the ordinary bootstrap fails: quantiles, proportions, maxima and minima.
 * @module
 */
export { betaProduct } from "./beta-product.js";
export { type BinomialOptions, binomial, midP } from "./binomial.js";
export { betweenBlocks, pooledError, serialDegrees } from "./effective-size.js";
export { endpoint, type Spacing, spacingLimits } from "./endpoint.js";
export { orderStatistic } from "./order-statistic.js";
export { mOutOfN, type SubsamplingOptions, smallerPass, subsampling } from "./subsampling.js";
