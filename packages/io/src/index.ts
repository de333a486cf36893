/**
 * Reads tables from CSV, JSON, Parquet, Arrow and xlsx files, whole or in batches.
 * @module
 */
export { labelKey } from "./label-column.js";
export { type Batches, readBatches, readTable } from "./read.js";
export * from "./text.js";
