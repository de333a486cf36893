/**
 * Distribution functions for interval plugins. An argument outside a function's domain gives NaN.
 * @module
 */
export { betaCdf, betaQuantile } from "./beta.js";
export { logGamma } from "./log-gamma.js";
export { normalCdf, normalQuantile } from "./normal.js";
export { gammaQuantile, tQuantile } from "./quantiles.js";
