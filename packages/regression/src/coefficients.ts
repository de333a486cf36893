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
  type Sampler,
  type Statistic,
  type Table,
  type Term,
  type UnitFitter,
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
  score?(scored: Scored): Pick<Evaluator, "terms" | "tally"> & {
    readerOf(replicate: number | undefined): FitReader | undefined;
    /** Writes its terms for a resample that leaves no row out. */
    blank(out: Float64Array): void;
  };
}

/** What an extension is told of the fits. @internal */
export interface Scored {
  readonly table: Table;
  readonly y: Float64Array;
  /** The coded predictors: the data's by column, and the new rows' by row. */
  readonly x: readonly Float64Array[];
  readonly newRows: readonly number[][];
  /** The position of its first term. */
  readonly at: number;
  readonly sampler: Sampler | undefined;
  /** What fits every replicate, if each is a draw of whole units. */
  readonly units: UnitFitter | undefined;
  /** Writes the predictions for new rows after the coefficients, if those decide them. */
  readonly predict: ((out: Float64Array) => void) | undefined;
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
  origins: Int32Array | undefined,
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
    name: `(new row ${origins?.[r] ?? r})`,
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
  const { sample } = context;
  let units: [UnitFitter | undefined] | undefined;
  const byUnits = (): UnitFitter | undefined => {
    units ??= [fitter?.byUnits?.(sample)];
    return units[0];
  };
  const whole = sample.units && !table.weights ? { sample, y, fitter: byUnits } : undefined;
  const fit: Fit = fitter
    ? fastFit(fitter, names.length, newRows, whole)
    : simpleFit(model, design, names.length, newRows);
  const own = namedTerms(model, names, design, fitter, newRows, extension.newRows?.origins);
  const sampler = context.outer?.sampler;
  const predict = fitter && ((out: Float64Array): void => predictNew(fitter, newRows, names.length, out));
  const scorer = extension.score?.({
    table,
    y,
    x: design.x,
    newRows,
    at: own.length,
    sampler,
    units: sampler && !sampler.pool && !sampler.draw ? whole?.fitter() : undefined,
    predict,
  });
  const terms = [...own, ...(scorer?.terms ?? [])];

  const on = (other: Table): Evaluator => {
    const targets = targetOf(other, target, classify);
    if (!other.copies && predictors.every((name) => columnOf(other, name) === columnOf(table, name)))
      return forTarget(targets);
    const moved = { ...design, x: design.code(other), y: targets };
    return modelEvaluator(moved, other, { ...context, sample: { table: other }, outer: undefined }, model, extension);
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
    perturbed(by, over) {
      const linear = by.column === target ? fitter?.perturbed?.(by, over) : undefined;
      if (!linear) return undefined;
      return (multipliers, out) => {
        linear(multipliers, out);
        predict?.(out);
        scorer?.blank(out);
      };
    },
    sums: terms.length === names.length && !sampler?.perturbation && !table.copies ? fitter?.sums?.() : undefined,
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
