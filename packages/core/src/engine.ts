/**
 * The machinery under `@redeal/core`: runs, passes, recipes and the result builder. It is for whole jobs such as `compare`,
 * for executors, and for intervals that define a pass of their own. It holds all of the main entry too.
 * @module
 */
export {
  addColumns,
  childKey,
  fitsRanked,
  type Key,
  type PowerSums,
  powerSums,
  type RankKernels,
  rankedDraws,
  rescaleInto,
  type Survey,
  sumOf,
  weightedSums,
} from "@redeal/kernels";
export { factoriesIn, isFactory } from "./contracts/factory.js";
export { lazy } from "./contracts/lazy.js";
export { fromRecipe, type Loader, toRecipe } from "./contracts/recipe.js";
export { unitLabel } from "./contracts/scheme.js";
export { derivedAt, type Job, type Prepared } from "./contracts/statistic.js";
export { announce, isPromise, type Notice, type Request, runSync, stepsInPlace, type Task } from "./contracts/steps.js";
export { inRange } from "./contracts/traits.js";
export { HEAP, type Kinds, kindsOf } from "./data/kinds.js";
export { labelOfDate, type ReadingOptions, readColumns, weighted } from "./data/read.js";
export {
  eachRow,
  Reusable,
  rowCount,
  soleUnitOfRows,
  spread,
  UnitPicker,
  unitOfRows,
  unitsBetween,
  unitTotals,
  writeRows,
} from "./data/sample.js";
export { type Source, sourceOf, VALUE } from "./data/source.js";
export { concatenated, stackTables } from "./data/stack.js";
export { cellsOf, counting, encode, gather, ITEM, rowIn, select, sortByLabel, takeRows } from "./data/table.js";
export { namesOfValues, toStatistic, writeValues } from "./forms/from-function.js";
export { correlationTraits, LEAST_FOR_TWO_VALUES, proportionTraits, spreadTraits } from "./forms/known-traits.js";
export { baseWeights, evaluatorOf, isWeighted } from "./forms/weigh.js";
export * from "./index.js";
export { checkLevel, endsOf, type Level, monteCarloError, pValueOf } from "./intervals/ends.js";
export { checkInterval, ownTerm } from "./intervals/interval.js";
export { goesByLength, isModelled, joinedPass, PIECES, resampledTruth } from "./intervals/model-value.js";
export { lostVariance, MOST_DELETIONS } from "./intervals/needs.js";
export { invalidOption } from "./messages/checks.js";
export { inPlace, placed, reasonOf } from "./messages/errors.js";
export { checkLimit } from "./messages/limits.js";
export { prefixed, type Voice, wordsOf } from "./messages/wording.js";
export { frameOf, scaleOf } from "./numbers/centre.js";
export { evenlyWeighted, meanOf } from "./numbers/distribution.js";
export { times } from "./numbers/product.js";
export { chooseSeed, keyOf } from "./numbers/random.js";
export { selectQuantile } from "./numbers/ranks.js";
export { onesAmong, surveyOf } from "./numbers/survey.js";
export { designOf } from "./resampling/design.js";
export type { Distinct } from "./resampling/distinct.js";
export { errorMethods, errorPass } from "./resampling/error-pass.js";
export { costOf, deletionPass, type Pass, type PassTask, passTask, replicatePass } from "./resampling/pass.js";
export { prepare, Resampler, samplerOf, statisticFailed } from "./resampling/resampler.js";
export { Run, type Source as RunSource } from "./resampling/run.js";
export { fillRows, runAsync, unlessAborted } from "./resampling/run-async.js";
export { checkScheme } from "./resampling/schemes.js";
export { totalsByUnit } from "./resampling/sums-path.js";
export {
  BOOTSTRAP_OPTIONS,
  bootstrapSteps,
  jobOf,
  type Plan,
  planOf,
  resultOf,
  splitAsync,
} from "./results/bootstrap.js";
export { droppedRows, leftOut, mergeDiagnostics, tooLittle } from "./results/diagnostics.js";
export { type Fields, findTerm } from "./results/result.js";
export type { Behind, Settings } from "./results/summarise.js";
export { type Fitted, fitTerms } from "./results/terms.js";
