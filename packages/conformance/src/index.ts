/**
 * Checks a plugin against its contract, under any test runner or none, and names each law that it breaks.
 * @module
 */
export { checkInterval, type Equivariance, type IntervalCheck } from "./interval.js";
export { checkRegressor, type RegressorCheck } from "./regressor.js";
export { type CheckOptions, ConformanceError, type Finding, type Report } from "./report.js";
export { checkScheme, type SchemeCheck } from "./scheme.js";
export { checkStatistic, type StatisticCheck } from "./statistic.js";
