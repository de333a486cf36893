/**
 * The contracts of redeal and the loop that runs them. Core knows no plugin: each is a plain object passed as a value.
 * @module
 */
export { childKey, type Key } from "@redeal/kernels";
export {
  BOOTSTRAP_OPTIONS,
  type BootstrapOptions,
  bootstrap,
  bootstrapAsync,
  bootstrapSteps,
  jobOf,
  splitAsync,
} from "./bootstrap.js";
export { type Centred, type ColumnNames, centre, pickColumns, scaleOf } from "./columns.js";
export { type ArrowTable, type ArrowVector, type Cell, type Data, type Source, sourceOf, VALUE } from "./data.js";
export { droppedRows } from "./diagnostics.js";
export { Distribution } from "./distribution.js";
export { type Alternative, checkLevel, endsOf, type Level, type LevelOptions } from "./ends.js";
export { type ErrorMethod, errorMethods, errorPass } from "./error-pass.js";
export {
  checkBoolean,
  checkChoice,
  checkColumn,
  checkInteger,
  checkOptions,
  invalidOption,
  isRedealError,
  list,
  RedealError,
  reasonOf,
  show,
  suggest,
} from "./errors.js";
export type { AsyncOptions, Executor, Progress, Session } from "./executor.js";
export { type FunctionSpec, fromFunction, toStatistic } from "./from-function.js";
export {
  fromSums,
  type ScalarSums,
  type StatisticSpec,
  type SumsSpec,
  sumsEvaluator,
  type VectorSums,
} from "./from-sums.js";
export {
  fromWeighted,
  type ScalarWeighted,
  type Shortcuts,
  type VectorWeighted,
  type WeightedSpec,
} from "./from-weighted.js";
export {
  defineInterval,
  type Interval,
  type IntervalSpec,
  type Limits,
  type Need,
  type RunTerm,
} from "./interval.js";
export { checkLimit, LIMITS } from "./limits.js";
export {
  checkCentred,
  type Jackknife,
  jackknife,
  MOST_DELETIONS,
  replicates,
  type StandardErrorOptions,
  type StandardErrors,
  standardErrors,
} from "./needs.js";
export { costOf, deletionPass, type Pass, type PassTask, passTask, replicatePass } from "./pass.js";
export { chooseSeed, keyOf, Random, type Seed } from "./random.js";
export { type Missing, readColumns } from "./read-table.js";
export { fromRecipe, type Loader, type Origin, portable, type Recipe, toRecipe } from "./recipe.js";
export type { FitErrors, FitFailure, Fitter, Model, Regressor, TrainingColumns, TrainingSet } from "./regressor.js";
export { type Job, Resampler } from "./resampler.js";
export type { IntervalOptions, Result, TermResult } from "./result.js";
export { type Design, Run } from "./run.js";
export { fillRows, runAsync, unlessAborted } from "./run-async.js";
export { Reusable, rowsOf, type Sample, strataOf, UnitPicker, unitCount } from "./sample.js";
export { checkScheme, iid, replay, type Sampler, type Scheme } from "./scheme.js";
export type {
  Deleter,
  Draw,
  Evaluator,
  PlainFunction,
  Preparation,
  Statistic,
  Sums,
  Tally,
  Term,
  UnitWeights,
  Values,
} from "./statistic.js";
export { isPromise, type Request, runSync, type Steps, type Task } from "./steps.js";
export { checkInterval, findTerm, severalTerms } from "./summarise.js";
export { unitTotals } from "./sums-path.js";
export {
  type Column,
  cellsOf,
  columnOf,
  gather,
  type Labels,
  labelsOf,
  numbersOf,
  type Table,
  takeRows,
  withColumn,
} from "./table.js";
export type { Traits } from "./traits.js";
export {
  type Diagnostic,
  diagnostic,
  type Mention,
  type OptionMention,
  type Text,
  type Voice,
  wordsOf,
} from "./wording.js";
