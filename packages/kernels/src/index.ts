/**
 * The SIMD loops behind redeal. Nothing here is statistical, and nothing checks its arguments.
 * @module
 */
export { drawCounts, drawIndices, drawSequence, drawValues, MOST_VALUES, type Urn } from "./draws.js";
export { cellCounter, drawHeaps, type HeapedUrn, unitsIn } from "./heaps.js";
export { Cholesky } from "./linear-cholesky.js";
export { type KnownFit, Refitter } from "./linear-glm.js";
export { Matrix, type Rescaled } from "./linear-matrix.js";
export { poissonSums } from "./poisson-sums.js";
export { fitsRanked, type RankKernels, rankedDraws } from "./ranked.js";
export { childKey, fillRandom, type Key, type Law } from "./streams.js";
export { drawSums, type Summand } from "./sums.js";
export {
  addColumns,
  type PowerSums,
  powerSums,
  rescaleInto,
  type Survey,
  sumOf,
  survey,
  weightedSums,
} from "./vectors.js";
