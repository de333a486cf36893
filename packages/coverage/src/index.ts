/**
 * Measures how often an interval holds the truth, on populations whose truth is known or on data like your own.
 * @module
 */

export type { Contrast } from "@redeal/compose";
export { assertCoverage, type CoverageBounds } from "./assert.js";
export { betweenGroups } from "./between-groups.js";
export type { ClusteredOptions } from "./dependent.js";
export type { LinearOptions } from "./multivariate.js";
export type { CoverageOptions, Grid, Method } from "./options.js";
export { type DataOptions, type DataPopulation, fromData } from "./own-data.js";
export type { Univariate } from "./parameters.js";
export { parsePopulation } from "./parse.js";
export {
  type Columns,
  fromGenerator,
  type GeneratorOptions,
  type Population,
  type SampleGenerator,
  sampleFrom,
} from "./population.js";
/** The built-in populations. */
export * as populations from "./populations.js";
export type { Ends, Procedure, ProcedureOptions } from "./procedure.js";
export type { CoverageRow, Outcome, RowLabels, TrialInterval } from "./rows.js";
export { coverage, coverageAsync, type Study } from "./study.js";
export { trialTask } from "./trials.js";
export type { GivenTruth, Truth, TruthQuery } from "./truth.js";
