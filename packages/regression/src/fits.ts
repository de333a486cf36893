import {
  type Draw,
  type FitFailure,
  type Fitter,
  type Model,
  RedealError,
  type Regressor,
  type Sample,
  show,
  type TrainingColumns,
  type TrainingSet,
  type UnitFitter,
} from "@redeal/core";
import { counting, isPromise } from "@redeal/core/engine";
import { type Coded, rowOf } from "./design.js";
import type { Effects, Rows } from "./effects.js";
import { shifted } from "./offset.js";

/** Reads a fit's predictions for the rows of the data, and writes to the replicate's row. @internal */
export type FitReader = (
  draw: Draw,
  fit: Pick<Fitter, "predict" | "errors">,
  failure: FitFailure | undefined,
  out: Float64Array,
) => void;

/** Writes the coefficients and then the predictions for new rows. Tells `reader`, if there is one. */
export type Fit = (draw: Draw, y: Float64Array, out: Float64Array, reader?: FitReader) => void | Promise<void>;

/** The data's clusters, and what fits to them, which is made when it is first needed. */
export interface Whole {
  readonly sample: Sample;
  readonly y: Float64Array;
  fitter(): UnitFitter | undefined;
}

/** The names of a regressor's coefficients, if it has any. */
export function termsOf(model: Regressor, names: readonly string[]): readonly string[] {
  return model.terms?.(names) ?? ["(intercept)", ...names];
}

/** What is read from each fit after its coefficients. */
export interface Readings {
  /** The number of coefficients. */
  readonly count: number;
  readonly effects: Effects | undefined;
  /** Their predictions follow the effects. */
  readonly newRows: Rows;
}

/** The first `n` rows of a coded table. */
export function rowsIn({ x, baseline }: Coded, n: number): Rows {
  return { x: Array.from({ length: n }, (_, row) => rowOf(x, row)), baseline };
}

/** Writes the predictions for `rows` from the coefficients, which start `fit`, at `out[at]` onward. */
function predictRows(fitter: Fitter, { x, baseline }: Rows, fit: Float64Array, out: Float64Array, at: number): void {
  for (let r = 0; r < x.length; r++) out[at + r] = fitter.predictAt?.(x[r], fit, baseline?.[r]) ?? Number.NaN;
}

/** Writes the predictions for the new rows, from the coefficients in `out`. */
export function predictNew(fitter: Fitter, { count, effects, newRows }: Readings, out: Float64Array): void {
  predictRows(fitter, newRows, out, out, count + (effects?.terms.length ?? 0));
}

/** Fits through a regressor's fast form; a draw of the `whole` units of the data through theirs. */
export function fastFit(fitter: Fitter, readings: Readings, whole?: Whole): Fit {
  const { effects } = readings;
  const predictions = new Float64Array(effects?.rows.x.length ?? 0);
  return (draw, y, out, reader) => {
    const drawn = y === whole?.y ? draw.units?.() : undefined;
    const units = drawn && drawn.sample.units === whole?.sample.units ? whole?.fitter() : undefined;
    const failure = units && drawn ? units.fit(drawn.weights, out) : fitter.fit(draw.weights(), y, out, draw.rough);
    if (effects) predictRows(fitter, effects.rows, out, predictions, 0);
    effects?.write(draw, predictions, out);
    predictNew(fitter, readings, out);
    reader?.(draw, fitter, failure, out);
  };
}

/** Returns `values` if they are `count` numbers, and blames the model otherwise. */
export function checkNumbers(
  model: Regressor,
  what: string,
  values: ArrayLike<number> | undefined,
  count: number,
): ArrayLike<number> {
  let found = values?.length === undefined ? show(values) : `${values.length}`;
  if (values?.length === count) {
    const bad = Array.prototype.findIndex.call(values, (value) => typeof value !== "number");
    if (bad < 0) return values;
    found = `${show(values[bad])} at index ${bad}`;
  }
  throw new RedealError(
    "INVALID_PLUGIN",
    `The model ${show(model.name)} must give ${count} numbers as ${what}, but gave ${found}.`,
  );
}

/** Hands a model to `read`, and then disposes of it, whether or not either is asynchronous. @internal */
export function using<T>(model: Model | PromiseLike<Model>, read: (model: Model) => T | Promise<T>): T | Promise<T> {
  if (isPromise(model)) return Promise.resolve(model).then((ready) => using(ready as Model, read));
  if (typeof model?.predict !== "function") {
    const scheme = " That is what a scheme gives: poisson() is one, and the model is poissonRegression().";
    throw new RedealError(
      "INVALID_PLUGIN",
      `A model's fit must return { predict, coefficients? }, but gave ${show(model)}.${"sample" in Object(model) ? scheme : ""}`,
    );
  }
  let pending = false;
  try {
    const result = read(model);
    pending = result instanceof Promise;
    return result instanceof Promise ? result.finally(() => model.dispose?.()) : result;
  } finally {
    if (!pending) model.dispose?.();
  }
}

/** The rows of a draw, repeated; or, for a regressor that takes weights, once each with those. */
function trainingSet({ weighted }: Regressor, { x, y, names }: TrainingColumns, draw: Draw): TrainingSet {
  const counts = weighted ? draw.weights() : undefined;
  const rows = Array.from(counts ? counting(y.length).filter((row) => counts[row] > 0) : draw.rows());
  const weights = counts && { weights: rows.map((row) => counts[row]) };
  return { x: rows.map((row) => rowOf(x, row)), y: rows.map((row) => y[row]), ...weights, names, random: draw.random };
}

/** Fits through a regressor's simple form, on arrays that are new each time. */
export function simpleFit(regressor: Regressor, data: TrainingColumns, { count, effects, newRows }: Readings): Fit {
  const remedy = "its coefficients (the intercept, then one for each predictor, unless it has `terms`)";
  const { baseline } = data;
  return (draw, y, out, reader) => {
    const sample = trainingSet(regressor, { ...data, y: shifted(y, baseline, -1) }, draw);
    return using(regressor.fit(sample), (model) => {
      if (count > 0) out.set(checkNumbers(regressor, remedy, model.coefficients, count));
      const failure = out.subarray(0, count).every(Number.isFinite) ? undefined : "unidentified";
      const batches = [rowsIn(data, reader ? y.length : 0), effects?.rows ?? { x: [] }, newRows];
      const asked = batches.flatMap(({ x }, k) => (k === 0 ? x : x.map((row) => [...row])));
      const finish = (given: ArrayLike<number>): void => {
        const predictions = Float64Array.from(checkNumbers(regressor, "its predictions", given, asked.length));
        let end = 0;
        const [known, altered, added] = batches.map(({ x, baseline }) => {
          end += x.length;
          return shifted(predictions.subarray(end - x.length, end), baseline, 1);
        });
        effects?.write(draw, altered, out);
        out.set(added, count + (effects?.terms.length ?? 0));
        reader?.(draw, { predict: () => known }, failure, out);
      };
      const given = asked.length > 0 ? model.predict(asked) : [];
      return isPromise(given) ? Promise.resolve(given as PromiseLike<ArrayLike<number>>).then(finish) : finish(given);
    });
  };
}
