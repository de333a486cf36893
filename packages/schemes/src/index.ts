/**
 * Ways to resample: within strata, by cluster, in blocks, by random weights and from a fitted model.
 * @module
 */
export { type BlockOptions, blocks } from "./blocks.js";
export type { Family, FamilyName } from "./families.js";
export { type ClusterOptions, cluster, stratified } from "./grouped.js";
export { parametric } from "./parametric.js";
export { type SieveOptions, sieve } from "./sieve.js";
export type { UnitOptions } from "./units.js";
export { bayesian, poisson } from "./weights.js";
