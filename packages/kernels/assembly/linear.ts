// A module of its own, whose memory the caller supplies and lays out.
export { factor, solve, substitute } from "./linear-cholesky";
export { cross, diagonalTile, fullTile, gram, listedTimes, pack, RUN, times, unweighted } from "./linear-matrix";
