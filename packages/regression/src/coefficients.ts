import {
  checkOptions,
  columnOf,
  type Diagnostic,
  defineInterval,
  type Evaluator,
  type Fitter,
  list,
  type Named,
  type Preparation,
  portable,
  RedealError,
  type Regressor,
  replicates,
  type Statistic,
  type Table,
  type Term,
} from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { classesOf, type Predictors, predictorsOf, rowOf, targetOf } from "./design.js";
import { type Fit, type FitReader, fastFit, predictNew, simpleFit, termsOf } from "./fits.js";
import { ols } from "./ols.js";
import { ORIGIN } from "./origin.js";

/** What to fit. */
export interface ModelOptions<C extends string = string> {
  /** The column to predict. */
  readonly target: C;
  /** Default: every other column that the scheme does not use. Text is coded against its alphabetically first level. */
  readonly predictors?: readonly C[];
  /** Default: `ols()`. */
  readonly model?: Regressor;
  /** Gives each coded predictor mean 0 and standard deviation 1 (divisor n), once, before resampling. */
  readonly standardize?: boolean;
}

/** The keys of {@link ModelOptions}. @internal */
export const MODEL_OPTIONS: readonly string[] = ["target", "predictors", "model", "standardize"];

/** What a statistic that builds on the fits adds to them. @internal */
export interface Extension {
  /** False for a model that has no coefficients. */
  readonly coefficients?: boolean;
  /** Rows whose predictions follow the coefficients as terms. */
  readonly newRows?: Table;
  /** Adds terms from position `at`, which its reader writes for each draw that it wants. */
  score?(
    y: Float64Array,
    at: number,
    weights: Float64Array | undefined,
  ): Pick<Evaluator, "terms" | "tally"> & { readerOf: (replicate: number | undefined) => FitReader | undefined };
}

/** Checks the options, and returns the `columns` method of a statistic: the target, then the predictors. @internal */
export function modelColumns(options: ModelOptions): (available: readonly string[]) => string[] {
  const { target, predictors, model = ols(), standardize = false } = options;
  const check = (valid: boolean, name: string, value: unknown, rule: string): void => {
    if (!valid) throw invalidOption({ option: name }, `be ${rule}`, value);
  };
  const isNames = Array.isArray(predictors) && predictors.every((name) => typeof name === "string");
  check(typeof target === "string", "target", target, "the name of the column to predict");
  check(predictors === undefined || isNames, "predictors", predictors, "an array of column names");
  check(typeof model?.fit === "function", "model", model, "a regressor such as ols(), with its brackets");
  check(typeof standardize === "boolean", "standardize", standardize, "true or false");
  return (available) => {
    const columns = [target, ...(predictors ?? available.filter((name) => name !== target))];
    const twice = columns.filter((name, j) => columns.indexOf(name) < j);
    if (twice.length === 0) return columns;
    throw new RedealError(
      "INVALID_OPTION",
      `${list(twice)} appears twice among the target and the predictors. Name it once.`,
    );
  };
}

const SPARSE: Diagnostic = {
  code: "NOT_A_CONFIDENCE_INTERVAL",
  message:
    "This model shrinks coefficients to exactly zero, so the bands show how the fit varies between resamples and are " +
    "not confidence intervals. Read how often each predictor is selected.",
};

/** A sparse model's replicates pile up at zero, so their quantiles claim no confidence. */
const SPREAD = /* @__PURE__ */ defineInterval({
  name: "spread",
  needs: { replicates },
  limit: (p, { replicates }) => replicates.quantile(p),
});

function namedTerms(
  model: Regressor,
  names: readonly string[],
  design: Predictors,
  fitter: Fitter | undefined,
  newRows: readonly number[][],
): Term[] {
  const unit = (j: number): Float64Array => Float64Array.from(names, (_, other) => Number(other === j));
  const shared = { ...(model.sparse && { preferred: SPREAD }) };
  const range = model.task === "classification" ? ([0, 1] as const) : undefined;
  const slope = (name: string, j: number): Term => ({
    ...shared,
    ...fitter?.traits?.(unit(j)),
    classes: design.classesOf(design.names.indexOf(name)),
    name,
  });
  const prediction = (row: number[], r: number): Term => ({
    ...shared,
    ...fitter?.traits?.(Float64Array.of(1, ...row), true),
    range,
    name: `(new row ${r})`,
  });
  return [...names.map(slope), ...newRows.map(prediction)];
}

function modelEvaluator(
  design: Predictors,
  table: Table,
  context: Preparation,
  model: Regressor,
  extension: Extension,
): Evaluator {
  const { y } = design;
  const [target, ...predictors] = context.columns;
  const classify = model.task === "classification";
  const names = extension.coefficients === false ? [] : termsOf(model, design.names);
  const added = extension.newRows && design.code(extension.newRows);
  const newRows = Array.from({ length: extension.newRows?.n ?? 0 }, (_, row) => rowOf(added ?? [], row));
  const prepared = model.prepare?.(design, context);
  const fitter = newRows.length === 0 || prepared?.predictAt ? prepared : undefined;
  const fit: Fit = fitter ? fastFit(fitter, names.length, newRows) : simpleFit(model, design, names.length, newRows);
  const own = namedTerms(model, names, design, fitter, newRows);
  const scorer = extension.score?.(y, own.length, table.weights);
  const terms = [...own, ...(scorer?.terms ?? [])];

  const on = (other: Table): Evaluator => {
    const targets = targetOf(other, target, classify);
    if (predictors.every((name) => columnOf(other, name) === columnOf(table, name))) return forTarget(targets);
    const moved = { ...design, x: design.code(other), y: targets };
    return modelEvaluator(moved, other, { ...context, sample: { table: other } }, model, extension);
  };
  const forTarget = (targets: Float64Array): Evaluator => ({
    terms,
    on,
    evaluate: (draw, out) => fit(draw, targets, out, scorer?.readerOf(draw.replicate)),
    leaveOut:
      fitter?.leaveOut &&
      ((draw) => {
        const without = fitter.leaveOut?.(draw.weights(), targets);
        return (rows, count, out) => {
          without?.(rows, count, out);
          predictNew(fitter, newRows, names.length, out);
        };
      }),
  });
  return {
    ...forTarget(y),
    tally: scorer?.tally,
    sums: terms.length === names.length ? fitter?.sums?.() : undefined,
    details: { target, ...(classify && { positive: classesOf(table, target).levels[1] }), ...fitter?.details },
    diagnostics: [...(model.sparse ? [SPARSE] : []), ...(fitter?.diagnostics ?? [])],
  };
}

/** A model's coefficients, and whatever `extension` reads from the same fits. @internal */
export function modelStatistic(options: ModelOptions, extension: Extension = {}): Statistic {
  const columns = modelColumns(options);
  const { target, model = ols(), standardize = false } = options;
  return {
    name: model.name,
    columns,
    model: { target, model, standardize },
    prepare(table, context) {
      const design = predictorsOf(table, context.columns, model.task === "classification", standardize);
      return modelEvaluator(design, table, context, model, extension);
    },
  };
}

/**
 * A model's coefficients, as a statistic for `bootstrap`. For prediction error from the same fits, use `regress`.
 *
 * @example
 * ```ts
 * bootstrap(rows, coefficients({ target: "price", predictors: ["area", "district"] }));
 * ```
 */
export function coefficients<C extends string>(options: ModelOptions<C>): Statistic<Named<C>> {
  checkOptions("coefficients", options, MODEL_OPTIONS);
  return portable(ORIGIN, "coefficients", [options], modelStatistic(options));
}
