import { centre, isPromise, keyOf, Random, RedealError, type Regressor, type Table } from "@redeal/core";
import { designOf, rowOf } from "./design.js";
import { checkNumbers, using } from "./fits.js";
import { project, whiten } from "./whiten.js";

/** What the residual and wild schemes fit. `regress` supplies all of it. */
export interface ErrorModel {
  /** Default: the first column that the statistic reads. The others are the predictors. */
  readonly target?: string;
  /** The model whose fit and residuals make new targets. Default: least squares. */
  readonly model?: Regressor;
  /** Whether `model` is given standardised predictors. */
  readonly standardize?: boolean;
}

/** A target, split into a fit and residuals. */
export interface Split {
  readonly target: string;
  readonly fitted: Float64Array;
  readonly residuals: Float64Array;
  /** One less each row's leverage: the share of its error's variance that is left in its residual. */
  readonly slack: Float64Array;
}

/** Fits the model to the data. */
export function split(table: Table, columns: readonly string[], options: ErrorModel): Split {
  const { target = columns[0], model, standardize = false } = options;
  if (model?.task === "classification") {
    throw new RedealError(
      "UNSUPPORTED",
      "Adding residuals to a fit cannot make classes. For a classifier, resample rows or clusters.",
    );
  }
  const { x, y, names } = designOf(table, [target, ...columns.filter((name) => name !== target)], false, standardize);
  const slack = new Float64Array(y.length).fill(1);
  if (model && !model.linear) {
    const rows = (): number[][] => Array.from(y, (_, row) => rowOf(x, row));
    const fit = model.fit({ x: rows(), y: Array.from(y), names, random: new Random(keyOf(0)) });
    const given = using(fit, (ready) => {
      const predictions = ready.predict(rows());
      return isPromise(predictions) ? Promise.resolve(predictions) : predictions;
    });
    if (isPromise(given)) {
      given.then(undefined, () => {});
      throw new RedealError(
        "UNSUPPORTED",
        "The residual and wild schemes need a synchronous model. Resample rows or clusters.",
      );
    }
    const fitted = Float64Array.from(checkNumbers(model, "its predictions", given, y.length));
    return { target, fitted, residuals: y.map((value, i) => value - fitted[i]), slack };
  }
  const basis = whiten({ x, y }).columns;
  const { values, scale } = centre(y);
  project(values, basis);
  for (const column of basis) for (let i = 0; i < y.length; i++) slack[i] -= column[i] * column[i];
  const residuals = values.map((value) => scale * value);
  return { target, fitted: y.map((value, i) => value - residuals[i]), residuals, slack };
}
