// A module of its own, whose memory the caller supplies and lays out.
export { factor, solve, substitute } from "./linear-cholesky";
export { addProducts, BLOCK_ROWS, changes, MOST_PASSES, moves, refit, refitMeans, weighBlock } from "./linear-glm";
export {
  addListed,
  cross,
  diagonalTile,
  fullTile,
  gram,
  LIST,
  listedTimes,
  pack,
  RUN,
  times,
  unweighted,
} from "./linear-matrix";
export { setColumn, transform } from "./linear-prepare";
export { crossSingle, gramSingle, narrowTile, packSingle, wideTile } from "./linear-single";
