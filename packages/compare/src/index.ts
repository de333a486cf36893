/**
 * Differences, ratios, lifts and tests between groups or paired systems.
 * @module
 */

export type { Contrast } from "@redeal/compose";
export { adjusted } from "./adjusted.js";
export { type ByOptions, bootstrapBy, bootstrapByAsync, type GroupedResult, type GroupTerm } from "./by.js";
export { type CompareOptions, compare, compareAsync } from "./compare.js";
export type { Comparison, ComparisonTerm, GroupSummary } from "./comparison.js";
export type { DesignOptions } from "./design.js";
export type { Keyed } from "./keys.js";
export { ofGroups } from "./of-groups.js";
export { type Overall, withOverall } from "./overall.js";
export { permutationTest, permutationTestAsync } from "./permutation.js";
export type { PermutationOptions, PermutationResult, PermutationTerm } from "./permutation-types.js";
export { relabelledDifference } from "./permute-groups.js";
export { rearranged } from "./permuted.js";
export { type PowerOptions, type PowerResult, type PowerRow, power, powerAsync } from "./power.js";
export { powerTrials } from "./power-trials.js";
export { relabelScheme } from "./relabel.js";
export { relabelledSums } from "./relabel-sums.js";
export { shuffleScheme } from "./shuffle.js";
export { shuffledPass } from "./shuffle-sums.js";
export { simultaneous } from "./simultaneous.js";
export { type Verdict, type VerdictOptions, verdict } from "./verdict.js";
