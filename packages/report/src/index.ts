/**
 * Results as text: for a terminal, and as JSON, CSV and Markdown. Plots and pages are in `@redeal/report/plots`.
 * @module
 */
/** How reports round, for the playground's own tables. @internal */
export * as digits from "./digits.js";
export { FORMATS, type Format, type FormatOptions, formatResult } from "./format.js";
export { withMethods } from "./methods.js";
export type * from "./results.js";
export { plain as plainText } from "./text.js";
