/**
 * The bootstrap of statistics of sums in one pass, for data that does not fit in memory.
 * @module
 */
export { bootstrapStream, type Items, type StreamOptions } from "./stream.js";
