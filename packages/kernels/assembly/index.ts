export { blockCounts, blockIndices, uniforms, wideIndices, words } from "./draws";
export { select } from "./generator";
export { BLOCK, MAX_BATCH, MAX_TILES, OUT, REMAINING, TILE, TILES } from "./memory";
export { blockSums, dot, gatherOne, gatherTwo } from "./sums";
export { exponentials, poissonRows, poissons, ROWS } from "./weights";
