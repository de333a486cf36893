export { blockCounts, blockIndices, heapCounts, pickValues, uniforms, wideIndices, words } from "./draws";
export { select } from "./generator";
export {
  BLOCK,
  COUNTS,
  KNOWN,
  MAX_BATCH,
  MAX_TILES,
  MOST_RANKED,
  OUT,
  PICKED,
  REMAINING,
  TILE,
  TILES,
  TOTALS,
} from "./memory";
export { accumulate, countedSum, countPlaces, orderedPairs, rankMoments } from "./ranks";
export { blend, blockSums, dot, gatherOne, gatherTwo } from "./sums";
export { exponentials, normals, poissonRows, poissons, ROWS } from "./weights";
