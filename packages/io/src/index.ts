export { type Batches, readBatches, readTable } from "./read.js";
export * from "./text.js";
