/**
 * Ways to resample rows that are not independent, or not by drawing them.
 * @module
 */
export { type BlockOptions, blocks } from "./blocks.js";
export { type ClusterOptions, cluster, stratified } from "./grouped.js";
export type { UnitOptions } from "./units.js";
