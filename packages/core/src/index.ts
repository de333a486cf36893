/**
 * The contracts of redeal, and what a plugin is written with. Core knows no plugin: each is a plain object passed as a
 * value. The machinery that whole jobs and executors are built from is in `@redeal/core/engine`.
 * @module
 */
export type { AsyncOptions, Executor, Progress, Session } from "./contracts/executor.js";
export { type Descriptor, type Factory, factory } from "./contracts/factory.js";
export type { Deleter, Draw, DrawnSums, Perturbation, Sums, Tally, UnitWeights } from "./contracts/forms.js";
export type { Brought, Limits } from "./contracts/limits.js";
export { type Origin, portable, type Recipe } from "./contracts/recipe.js";
export type {
  FitContext,
  FitErrors,
  FitFailure,
  Fitter,
  Model,
  Regressor,
  TrainingColumns,
  TrainingSet,
  UnitFitter,
} from "./contracts/regressor.js";
export type { ModelSpec, Sampler, Scheme } from "./contracts/scheme.js";
export type {
  Derivation,
  Evaluator,
  PlainFunction,
  Preparation,
  Statistic,
  Term,
  Values,
} from "./contracts/statistic.js";
export type { Steps } from "./contracts/steps.js";
export type { Imposed, Textbook, Traits } from "./contracts/traits.js";
export { type ColumnNames, type ColumnOf, type ColumnsOf, type Named, pickColumns } from "./data/names.js";
export type { Missing } from "./data/read.js";
export { rowsOf, type Sample, strataOf, unitCount } from "./data/sample.js";
export type { ArrowTable, ArrowVector, Cell, Data } from "./data/source.js";
export { type Column, columnOf, type Labels, labelsOf, numbersOf, type Table, withColumn } from "./data/table.js";
export { type FunctionColumn, type FunctionSpec, type FunctionValues, fromFunction } from "./forms/from-function.js";
export {
  fromSums,
  type ScalarSums,
  type StatisticSpec,
  type SumsSpec,
  sumsEvaluator,
  type VectorSums,
} from "./forms/from-sums.js";
export {
  fromWeighted,
  type ScalarWeighted,
  type Shortcuts,
  type VectorWeighted,
  type WeightedSpec,
} from "./forms/from-weighted.js";
export type { Alternative, LevelOptions } from "./intervals/ends.js";
export { defineInterval, firstOf, type Interval, type IntervalSpec, type Need } from "./intervals/interval.js";
export {
  type Jackknife,
  jackknife,
  replicates,
  type StandardErrorOptions,
  type StandardErrors,
  standardErrors,
} from "./intervals/needs.js";
export { checkBoolean, checkChoice, checkColumn, checkInteger, checkOptions } from "./messages/checks.js";
export { isRedealError, list, RedealError, show, suggest } from "./messages/errors.js";
export { LIMITS } from "./messages/limits.js";
export { type Diagnostic, diagnostic, type Mention, type OptionMention, type Text } from "./messages/wording.js";
export { type Centred, centre } from "./numbers/centre.js";
export { Distribution } from "./numbers/distribution.js";
export { Random, type Seed } from "./numbers/random.js";
export type { Design } from "./resampling/design.js";
export type { ErrorMethod } from "./resampling/error-pass.js";
export type { RunTerm } from "./resampling/run.js";
export { iid, replay } from "./resampling/schemes.js";
export { type BootstrapOptions, bootstrap, bootstrapAsync, type StatisticOf } from "./results/bootstrap.js";
export { parseResult, type ResultKind, type Stored } from "./results/parse.js";
export type { IntervalOptions, Result, SchemeSummary, TermResult } from "./results/result.js";
