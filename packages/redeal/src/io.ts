/**
 * Reads CSV, TSV, JSON, JSON Lines, Parquet, Feather and xlsx files, in Node.
 * @module
 */
export * from "@redeal/io";
