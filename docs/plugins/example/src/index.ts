export { batches } from "./batches.js";
export { giniDifference, harmonicMean, meanDeviation } from "./statistics.js";
export { symmetric } from "./symmetric.js";
export { theilSen } from "./theil-sen.js";
