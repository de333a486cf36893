/** For a script that fits constants: `summarize` the `measure` of each cell whose `half` is "tune". */
export type { Cell } from "./cell.js";
export { CELLS } from "./cells/index.js";
export { type Measurement, type MeasureOptions, measure } from "./measure.js";
export { type Summary, summarize } from "./summary.js";
