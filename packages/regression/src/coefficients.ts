import {
  checkOptions,
  columnOf,
  type Diagnostic,
  type Evaluator,
  type Named,
  type Preparation,
  portable,
  RedealError,
  type Regressor,
  type Sampler,
  type Statistic,
  show,
  type Table,
  type UnitFitter,
} from "@redeal/core";
import { baseWeights, inPlace, lazy } from "@redeal/core/engine";
import { absorbAdvice } from "./absorb/advice.js";
import { absorbing } from "./absorb/statistic.js";
import { type Predictors, predictorsOf } from "./design.js";
import { effectsOf, linkOf } from "./effects.js";
import { type Fit, type FitReader, fastFit, predictNew, rowsIn, simpleFit, termsOf } from "./fits.js";
import { checkHonoured, fitterOf } from "./offset.js";
import { ols } from "./ols.js";
import { MODEL_OPTIONS, type ModelOptions, marginalsOf, modelColumns } from "./options.js";
import { ORIGIN } from "./origin.js";
import { meaningsIn, type Scenarios, scenariosOf } from "./scenarios.js";
import { namedTerms } from "./terms.js";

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
  readonly link: Regressor["link"];
  /** How many coefficients lead the terms, counting a hidden intercept. */
  readonly coefficients: number;
  /** For each marginal effect that follows them, its column. */
  readonly effects: readonly string[];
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

const SPARSE: Diagnostic = {
  code: "NOT_A_CONFIDENCE_INTERVAL",
  message:
    "This model shrinks coefficients to exactly zero, so the bands show how the fit varies between resamples and are " +
    "not confidence intervals. Read how often each predictor is selected.",
};

/** What stays the same on every table that a model is fitted to. */
interface Setting {
  readonly model: Regressor;
  readonly extension: Extension;
  readonly scenarios: readonly Scenarios[];
  readonly formula: string | undefined;
}

const NO_PREDICTIONS = new Float64Array(0);

function modelEvaluator(design: Predictors, table: Table, context: Preparation, setting: Setting): Evaluator {
  const { model, extension, scenarios, formula } = setting;
  const { y, form, response } = design;
  const names = extension.coefficients === false ? [] : termsOf(model, design.names);
  const added = extension.newRows;
  const newRows = added ? inPlace("the rows to predict", () => rowsIn(design.code(added), added.n)) : { x: [] };
  const prepared = fitterOf(model, design, context);
  const predicts = newRows.x.length > 0 || (scenarios.length > 0 && !linkOf(model));
  const fitter = !predicts || prepared?.predictAt ? prepared : undefined;
  checkHonoured(model, design, fitter !== undefined);
  const effects = effectsOf(scenarios, table, model, names.length, fitter);
  const readings = { count: names.length, effects, newRows };
  const { sample } = context;
  const byUnits = lazy(() => fitter?.byUnits?.(sample));
  const whole = sample.units && !table.weights ? { sample, y, fitter: byUnits } : undefined;
  const fit: Fit = fitter ? fastFit(fitter, readings, whole) : simpleFit(model, design, readings);
  const own = namedTerms(model, names, design, fitter, readings, added?.origins);
  const sampler = context.outer?.sampler;
  if (sampler?.perturbation && sampler.perturbation.column !== response.column) {
    const found = `This scheme makes new errors for one target, which is not ${show(response.details.target)}.`;
    throw new RedealError("UNSUPPORTED", `${found} For models of several targets, resample rows or clusters.`);
  }
  const predict = fitter && ((out: Float64Array): void => predictNew(fitter, readings, out));
  const linear = !effects || effects.leaveOut !== undefined;
  const scorer = extension.score?.({
    table,
    y,
    link: model.link,
    coefficients: names.length,
    effects: scenarios.flatMap(({ column, terms }) => terms.map(() => column)),
    x: design.x,
    newRows: newRows.x,
    at: own.length,
    sampler,
    units: sampler && !sampler.pool && !sampler.draw ? whole?.fitter() : undefined,
    predict,
  });
  const terms = [...own, ...(scorer?.terms ?? [])];

  const on = (other: Table): Evaluator => {
    const targets = response.of(other);
    if (!other.copies && form.inputs.every((name) => columnOf(other, name) === columnOf(table, name)))
      return forTarget(targets);
    const moved = { ...design, ...design.code(other), y: targets };
    return modelEvaluator(moved, other, { ...context, sample: { table: other }, outer: undefined }, setting);
  };
  const forTarget = (targets: Float64Array): Evaluator => ({
    terms,
    on,
    evaluate: (draw, out) => fit(draw, targets, out, scorer?.readerOf(draw.replicate)),
    leaveOut:
      fitter?.leaveOut && linear
        ? (draw) => {
            const [without, moved] = [fitter.leaveOut?.(draw.weights(), targets), effects?.leaveOut?.(draw.weights())];
            return (rows, count, out) => {
              without?.(rows, count, out);
              moved?.(rows, count, out);
              predict?.(out);
            };
          }
        : undefined,
  });
  return {
    ...forTarget(y),
    tally: scorer?.tally,
    perturbed(by, over) {
      const move = linear && by.column === response.column ? fitter?.perturbed?.(by, over) : undefined;
      if (!move) return undefined;
      const weights = baseWeights(table);
      const draw = { weights: () => weights };
      return (multipliers, out) => {
        move(multipliers, out);
        effects?.write(draw, NO_PREDICTIONS, out);
        predict?.(out);
        scorer?.blank(out);
      };
    },
    sums: terms.length === names.length && !sampler?.perturbation && !table.copies ? fitter?.sums?.() : undefined,
    details: { ...response.details, ...(formula !== undefined && { formula }), ...fitter?.details },
    diagnostics: [
      ...(model.sparse ? [SPARSE] : []),
      ...(fitter?.diagnostics ?? []),
      ...absorbAdvice(form.inputs, context, model),
    ],
  };
}

/** A model's coefficients, and whatever `extension` reads from the same fits. @internal */
export function modelStatistic(options: ModelOptions, extension: Extension = {}): Statistic {
  if (options.absorb !== undefined) return absorbing(options, (own) => modelStatistic(own, extension));
  const columns = modelColumns(options);
  const { target, formula, reference, model = ols(), standardize = false } = options;
  const spec = { target, formula, reference, model, standardize };
  return {
    name: model.name,
    columns,
    model: spec,
    prepare(table, context) {
      const design = predictorsOf(table, context.columns, spec);
      const link = linkOf(model);
      const smooth = link !== undefined;
      const scenarios = marginalsOf(options).map((column) => scenariosOf(design, table, column, spec, smooth));
      const evaluator = modelEvaluator(design, table, context, { model, extension, scenarios, formula });
      // For a report to say what each number means. Without a link, a coefficient's scale is not known.
      const terms = [...(link ? design.meanings : []), ...scenarios.flatMap(meaningsIn)];
      const said = { ...(standardize && { standardizedPredictors: true }), meanings: { ...(link && { link }), terms } };
      return { ...evaluator, details: { ...evaluator.details, ...said } };
    },
  };
}

/**
 * A model's coefficients, as a statistic for `bootstrap`. For prediction error from the same fits, use `regress`.
 *
 * @example
 * ```ts
 * bootstrap(rows, coefficients({ target: "price", predictors: ["area", "district"] }));
 * bootstrap(rows, coefficients({ formula: "log(price) ~ area * district" }));
 * ```
 */
export function coefficients<C extends string = never>(options: ModelOptions<C>): Statistic<Named<C>> {
  checkOptions("coefficients", options, MODEL_OPTIONS);
  return portable(ORIGIN, "coefficients", [options], modelStatistic(options));
}
