/**
 * Leaderboards with an interval on each score and each rank, from scores or from battles.
 * @module
 */

export { bradleyTerry } from "./bradley-terry.js";
export { itemSums } from "./item-sums.js";
export { type BattleOptions, type RankOptions, rank, rankAsync } from "./rank.js";
export type { RankedPair, RankedTerm, Ranking } from "./ranking.js";
