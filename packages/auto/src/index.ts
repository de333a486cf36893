/**
 * The default interval, and the intervals that it chooses among.
 * @module
 */
export { auto, mover, ofParents } from "./auto.js";
export { edge } from "./edge.js";
export { expandedPercentile } from "./expanded.js";
export { jackknifeT } from "./jackknife-t.js";
export { modelAveraged } from "./model-averaged.js";
export { modelPass } from "./model-pass.js";
export { openPercentile } from "./open.js";
export { pairedScore } from "./paired-score.js";
export { imposedPass, type WildRestrictedOptions, wildRestricted } from "./wild-restricted.js";
