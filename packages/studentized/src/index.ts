/**
 * Intervals built on a standard error: the bootstrap-t and the normal interval.
 * @module
 */
export { type NormalOptions, normal } from "./normal.js";
export { pivotsOf } from "./pivots.js";
export { type Scale, scaleFor } from "./scale.js";
export { type StudentizedOptions, studentized } from "./studentized.js";
