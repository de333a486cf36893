import { auto } from "@redeal/auto";
import {
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkBoolean,
  checkOptions,
  type Data,
  isRedealError,
  Random,
  RedealError,
  type Steps,
  show,
  type Table,
} from "@redeal/core";
import {
  BOOTSTRAP_OPTIONS,
  baseWeights,
  inPlace,
  isPromise,
  type Job,
  jobOf,
  keyOf,
  type Plan,
  planOf,
  Run,
  readColumns,
  reasonOf,
  resultOf,
  runAsync,
  runSync,
  sourceOf,
  splitAsync,
} from "@redeal/core/engine";
import {
  formOf,
  MODEL_OPTIONS,
  type ModelOptions,
  modelStatistic,
  ols,
  predictorsOf,
  ratioBase,
  rowOf,
  using,
} from "@redeal/regression";
import { absorbedRegression } from "./absorbed.js";
import type { Loss } from "./losses.js";
import { batchOf, predictionsOf } from "./predictions.js";
import { type Regression, toRegression } from "./result.js";
import { scoredModel, scorerOf } from "./statistic.js";
import type { Measure } from "./validation.js";

/** The options of {@link regress}: what to fit, and those of `bootstrap`. The interval defaults to `auto()`. */
export interface RegressOptions<C extends string = string> extends ModelOptions<C>, Partial<BootstrapOptions<C>> {
  /** Default: the model's own, if it has one; else `"squared"`, or `"misclassification"` for a classifier. */
  readonly loss?: Loss;
  /** Reports coefficients that are logarithms as ratios, such as odds ratios. Their p-values are then against 1. */
  readonly exponentiate?: boolean;
  /** Adds `validation`: the standard scores, corrected for optimism. A list adds its own, such as `[f1()]`, to those. */
  readonly validate?: boolean | readonly Measure[];
  /** Rows to predict, with bands. They need the predictors' columns, in any shape that the data may have. */
  readonly newRows?: Data;
}

/** The keys of {@link RegressOptions}. */
export const REGRESS_OPTIONS: readonly string[] = [
  ...MODEL_OPTIONS,
  "loss",
  "exponentiate",
  "validate",
  "newRows",
  ...BOOTSTRAP_OPTIONS,
];

/** Fits the data once to see whether a model has coefficients: a run must know its terms before it starts. */
function* hasCoefficients({ table, columns, key }: Job, options: RegressOptions): Steps<boolean> {
  const { model = ols() } = options;
  if (model.prepare || model.terms) return true;
  const { x, y, names } = predictorsOf(table, columns, options);
  const weights = model.weighted && { weights: Array.from(baseWeights(table)) };
  const sample = {
    x: Array.from(y, (_, row) => rowOf(x, row)),
    y: Array.from(y),
    ...weights,
    names,
    random: new Random(key),
  };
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

/** The regression of a job whose columns are the target and the predictors. `dropped` rows were left out of its table. */
export function* regressionOf(
  job: Job,
  options: RegressOptions,
  plan: Plan,
  dropped: number,
  paired = false,
  scoredBy?: RegressOptions["model"],
): Steps<Regression> {
  const { target, formula, reference, model = ols(), standardize, marginal, loss, newRows: given } = options;
  const form = formOf(
    options,
    job.columns.filter((name) => !options.absorb?.includes(name)),
  );
  const exponentiate = checkBoolean({ option: "exponentiate" }, options.exponentiate ?? false);
  const base = exponentiate ? ratioBase(form, model) : undefined;
  if (options.absorb) return yield* absorbedRegression(job, options, { ...plan, dropped }, base, paired);
  const read = (): Table => {
    const source = sourceOf(given);
    // With no predictors, any column tells how many rows there are.
    return readColumns(source, form.inputs.length > 0 ? form.inputs : source.names.slice(0, 1), { start: 0 }).table;
  };
  const newRows = given === undefined ? undefined : inPlace("the rows to predict", read);
  const coefficients = yield* hasCoefficients(job, options);
  const scored = {
    target,
    formula,
    reference,
    model,
    standardize,
    marginal,
    loss,
    newRows,
    coefficients,
    paired,
    scoredBy,
  };
  const first = batchOf({ ...scored, validate: options.validate }, 0, job.table.n, plan.resamples);
  const added = first.newRows?.n ?? 0;
  const run = yield* Run.open({ ...job, statistic: scoredModel(first) }, plan.resamples);
  return yield* resultOf<Regression>([run], {
    ...plan,
    dropped,
    baseOf: ({ index }) => (index < scorerOf(run.resampler).scored.coefficients ? base : undefined),
    *extras(fields, fitted, [longest], interval) {
      const result = yield* toRegression(fields, fitted, longest, model, base);
      if (!newRows || added === 0) return result;
      return yield* predictionsOf({ ...scored, newRows }, result, longest, fitted.slice(-added), interval);
    },
  });
}

function* regressSteps(data: Data, options: RegressOptions): Steps<Regression> {
  checkOptions("regress", options, REGRESS_OPTIONS);
  const statistic = modelStatistic(options);
  const plan = planOf({ ...options, interval: options.interval ?? auto() });
  const { job, dropped } = jobOf(data, statistic, options, keyOf(plan.seed));
  return yield* regressionOf(job, options, plan, dropped);
}

/**
 * Fits a model to each resample. From that one set of fits come an interval for each coefficient, the error on the
 * rows that were left out, and bands for new rows.
 *
 * @example
 * ```ts
 * const { terms, oob } = regress(rows, { target: "price", model: ridge(), standardize: true });
 * regress(rows, { formula: "log(price) ~ area * district", exponentiate: true });
 * ```
 */
export function regress<D extends Data, N extends string>(
  data: D,
  options: RegressOptions<ColumnOf<D, N>>,
): Regression {
  return runSync(regressSteps(data, options));
}

/** {@link regress} with progress, stopping, executors and asynchronous models. It gives the same bits. */
export async function regressAsync<D extends Data, N extends string>(
  data: D,
  options: RegressOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<Regression> {
  const [rest, control] = splitAsync<RegressOptions>(options);
  return runAsync(regressSteps(data, rest), control);
}
