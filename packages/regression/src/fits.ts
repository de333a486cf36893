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
import { rowOf } from "./design.js";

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

/** Writes the predictions for `newRows` after the `count` coefficients in `out`. */
export function predictNew(fitter: Fitter, newRows: readonly number[][], count: number, out: Float64Array): void {
  for (let r = 0; r < newRows.length; r++) out[count + r] = fitter.predictAt?.(newRows[r], out) ?? Number.NaN;
}

/** Fits through a regressor's fast form; a draw of the `whole` units of the data through theirs. */
export function fastFit(fitter: Fitter, count: number, newRows: readonly number[][], whole?: Whole): Fit {
  return (draw, y, out, reader) => {
    const drawn = y === whole?.y ? draw.units?.() : undefined;
    const units = drawn && drawn.sample.units === whole?.sample.units ? whole?.fitter() : undefined;
    const failure = units && drawn ? units.fit(drawn.weights, out) : fitter.fit(draw.weights(), y, out, draw.rough);
    predictNew(fitter, newRows, count, out);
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
export function simpleFit(
  regressor: Regressor,
  { x, names }: Omit<TrainingColumns, "y">,
  count: number,
  newRows: readonly number[][],
): Fit {
  const remedy = "its coefficients (the intercept, then one for each predictor, unless it has `terms`)";
  return (draw, y, out, reader) => {
    const sample = trainingSet(regressor, { x, y, names }, draw);
    return using(regressor.fit(sample), (model) => {
      if (count > 0) out.set(checkNumbers(regressor, remedy, model.coefficients, count));
      const failure = out.subarray(0, count).every(Number.isFinite) ? undefined : "unidentified";
      const known = reader ? y.length : 0;
      const asked = [...Array.from({ length: known }, (_, row) => rowOf(x, row)), ...newRows.map((row) => [...row])];
      const finish = (given: ArrayLike<number>): void => {
        const predictions = Float64Array.from(
          checkNumbers(regressor, "its predictions", given, known + newRows.length),
        );
        out.set(predictions.subarray(known), count);
        reader?.(draw, { predict: () => predictions }, failure, out);
      };
      if (asked.length === 0) return undefined;
      const given = model.predict(asked);
      return isPromise(given) ? Promise.resolve(given as PromiseLike<ArrayLike<number>>).then(finish) : finish(given);
    });
  };
}
