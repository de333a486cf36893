export { ar1, clustered } from "./dependent.js";
export { bivariateExponential, bivariateLognormal, bivariateNormal, linear, twoGroups } from "./multivariate.js";
export { bernoulli, beta, exponential, gamma, lognormal, normal, pareto, t, uniform } from "./univariate.js";
