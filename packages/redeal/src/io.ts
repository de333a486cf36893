/**
 * Reads CSV, TSV, JSON, JSON Lines, Parquet and xlsx files, in Node.
 * @module
 */
export * from "@redeal/io";
