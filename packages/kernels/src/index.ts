/**
 * The SIMD loops behind redeal. Nothing here is statistical, and nothing checks its arguments.
 * @module
 */
export { drawCounts, drawIndices, drawSequence, type Urn } from "./draws.js";
export { childKey, fillUniform, type Key } from "./streams.js";
export { drawSums, type Summand, weightedSums } from "./sums.js";
