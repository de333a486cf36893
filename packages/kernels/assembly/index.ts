export { blockCounts, blockIndices, heapCounts, pickValues, uniforms, wideIndices, words } from "./draws";
export { select } from "./generator";
export { BLOCK, MAX_BATCH, MAX_TILES, OUT, PICKED, REMAINING, TILE, TILES } from "./memory";
export { blockSums, gatherOne, gatherTwo } from "./sums";
export { blend, dot, powers, survey } from "./vectors";
export { exponentials, normals, poissonRows, poissons, ROWS } from "./weights";
