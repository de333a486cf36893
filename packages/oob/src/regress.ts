import {
  type AsyncOptions,
  BOOTSTRAP_OPTIONS,
  type BootstrapOptions,
  bootstrapSteps,
  checkOptions,
  type Data,
  type Interval,
  isPromise,
  isRedealError,
  jobOf,
  keyOf,
  Random,
  RedealError,
  type Result,
  readColumns,
  reasonOf,
  runAsync,
  runSync,
  type Steps,
  show,
  sourceOf,
  splitAsync,
  type Table,
} from "@redeal/core";
import {
  coefficientInterval,
  designOf,
  type ErrorScheme,
  MODEL_OPTIONS,
  type ModelOptions,
  modelColumns,
  ols,
  rowOf,
  using,
} from "@redeal/regression";
import type { Loss } from "./losses.js";
import { type Regression, toRegression } from "./result.js";
import { scoredModel } from "./statistic.js";

/** The options of {@link regress}: what to fit, and those of `bootstrap`. */
export interface RegressOptions extends ModelOptions, Omit<BootstrapOptions, "interval"> {
  /** Default: `coefficientInterval()`, the one that was measured to cover best for the model. */
  readonly interval?: Interval;
  /** Default: `"squared"`, or `"misclassification"` for a classifier. */
  readonly loss?: Loss;
  /** Rows to predict, with bands. They need the predictors' columns, in any shape that the data may have. */
  readonly newRows?: Data;
}

/** The keys of {@link RegressOptions}. */
export const REGRESS_OPTIONS: readonly string[] = [...MODEL_OPTIONS, "loss", "newRows", ...BOOTSTRAP_OPTIONS];

function readNewRows(newRows: Data, predictors: readonly string[]): Table {
  try {
    return readColumns(sourceOf(newRows), predictors, "error", 0).table;
  } catch (error) {
    throw isRedealError(error) ? new RedealError(error.code, `In newRows: ${error.message}`) : error;
  }
}

/** Fits the data once to see whether a model has coefficients: a run must know its terms before it starts. */
function* hasCoefficients(data: Data, options: RegressOptions): Steps<boolean> {
  const { model = ols(), standardize = false } = options;
  if (model.prepare || model.terms) return true;
  const { table, columns, key } = jobOf(data, scoredModel({ ...options, newRows: undefined }), options, keyOf(0)).job;
  const { x, y, names } = designOf(table, columns, model.task === "classification", standardize);
  const sample = { x: Array.from(y, (_, row) => rowOf(x, row)), y: Array.from(y), names, random: new Random(key) };
  try {
    const found = using(model.fit(sample), ({ coefficients }) => coefficients !== undefined);
    return (isPromise(found) ? yield found : found) as boolean;
  } catch (error) {
    if (isRedealError(error)) throw error;
    const reason = reasonOf(error);
    throw new RedealError("STATISTIC_FAILED", `The model ${show(model.name)} threw on the data: ${reason}`, {
      cause: error,
    });
  }
}

function withDropped(result: Result, dropped: number): Result {
  const note = {
    code: "DROPPED_ROWS",
    message: `Rows with a value missing for either model were left out: ${dropped}.`,
  };
  return Object.assign(result, { dropped, diagnostics: [note, ...result.diagnostics] });
}

/** The predictors that a call reads. */
export function predictorsOf(data: Data, options: RegressOptions): string[] {
  const available = sourceOf(data).names.filter((name) => !options.scheme?.columns?.includes(name));
  return modelColumns(options)(available).slice(1);
}

/** {@link regress} as steps. `dropped` counts the incomplete rows that the caller has already left out. */
export function* regressSteps(data: Data, options: RegressOptions, dropped = 0): Steps<Regression> {
  checkOptions("regress", options, REGRESS_OPTIONS);
  modelColumns(options);
  const { target, predictors, model = ols(), standardize, loss, newRows: given, ...rest } = options;
  const newRows = given === undefined ? undefined : readNewRows(given, predictorsOf(data, options));
  const coefficients = yield* hasCoefficients(data, options);
  const statistic = scoredModel({ target, predictors, model, standardize, loss, newRows, coefficients });
  const scheme = (rest.scheme as Partial<ErrorScheme> | undefined)?.around?.({ model, standardize }) ?? rest.scheme;
  const { interval = coefficientInterval() } = rest;
  return yield* bootstrapSteps(data, statistic, { ...rest, scheme, interval }, (result, run) =>
    toRegression(dropped > 0 ? withDropped(result, dropped) : result, run, model, newRows?.n ?? 0),
  );
}

/**
 * Fits a model to each resample. From that one set of fits come an interval for each coefficient, the error on the
 * rows that were left out, and bands for new rows.
 *
 * @example
 * ```ts
 * const { terms, oob } = regress(rows, { target: "price", model: ridge(), standardize: true });
 * ```
 */
export function regress(data: Data, options: RegressOptions): Regression {
  return runSync(regressSteps(data, options));
}

/** {@link regress} with progress, stopping, executors and asynchronous models. It gives the same bits. */
export async function regressAsync(data: Data, options: RegressOptions & AsyncOptions): Promise<Regression> {
  const [rest, control] = splitAsync<RegressOptions>(options);
  return runAsync(regressSteps(data, rest), control);
}
