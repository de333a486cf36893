export { labelKey } from "./label-column.js";
export { type Batches, readBatches, readTable } from "./read.js";
export * from "./text.js";
