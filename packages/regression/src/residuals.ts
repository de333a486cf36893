import { type ModelSpec, Random, RedealError, type Table, type TrainingColumns } from "@redeal/core";
import { addColumns, baseWeights, isPromise, keyOf, rescaleInto, times } from "@redeal/core/engine";
import { splitWithin } from "./absorb/split.js";
import { type Basis, basisOn } from "./basis.js";
import { predictorsOf, rowOf } from "./design.js";
import { checkNumbers, using } from "./fits.js";
import { shifted } from "./offset.js";
import { dot, framed, project, whiten } from "./whiten.js";

/** A target, split into a fit and residuals. */
export interface Split {
  /** The column that a generated target is written to. */
  readonly target: string;
  readonly fitted: Float64Array;
  readonly residuals: Float64Array;
  /** One less each row's leverage: the share of its error's variance that is left in its residual. */
  readonly slack: Float64Array;
}

/** The residuals of least squares. It takes each row's leverage from `slack`. */
function plainResiduals({ matrix: { values, stride }, start, scale }: Basis, slack: Float64Array): Float64Array {
  const [residuals, size] = [new Float64Array(slack.length), start.length];
  for (let i = 0, at = 0; i < slack.length; i++, at += stride) {
    let leverage = 0;
    for (let j = at; j < at + size; j++) leverage += values[j] * values[j];
    slack[i] -= leverage;
    residuals[i] = scale * values[at + size];
  }
  return residuals;
}

/** The same under weights, for which the columns are made orthonormal again in the weighted inner product. */
function weightedResiduals(
  data: Omit<TrainingColumns, "names">,
  weights: Float64Array,
  slack: Float64Array,
): Float64Array {
  const basis = whiten(data).columns.map((column) => column.subarray(0, slack.length));
  for (const [j, column] of basis.entries()) {
    project(column, basis.slice(0, j), weights);
    const length = Math.sqrt(dot(column, times(column, weights))) || 1;
    for (let i = 0; i < slack.length; i++) {
      column[i] /= length;
      slack[i] -= weights[i] * column[i] * column[i];
    }
  }
  const { values, scale } = framed(data.y, data.intercept);
  project(values, basis, weights);
  return rescaleInto(values, scale, 0, values);
}

/** Fits the model to the data. */
export function split(table: Table, columns: readonly string[], options: ModelSpec): Split {
  const { model } = options;
  if (model?.task === "classification") {
    throw new RedealError(
      "UNSUPPORTED",
      "Adding residuals to a fit cannot make classes. For a classifier, resample rows or clusters.",
    );
  }
  if (model?.link === "log") {
    const remedy = "For a model with a log link, resample rows or clusters.";
    throw new RedealError("UNSUPPORTED", `Adding residuals to a fit can make negative counts. ${remedy}`);
  }
  if (model?.quantile !== undefined) {
    throw new RedealError(
      "UNSUPPORTED",
      "The residual and wild schemes make errors that have a mean of 0, which would move a quantile. Resample rows, " +
        "clusters or blocks; to keep every level, use the bayesian scheme.",
    );
  }
  const { x, y, names, baseline, intercept, offsets, response } = predictorsOf(
    table,
    columns.filter((name) => !options.absorb?.includes(name)),
    options,
  );
  const [target, rest] = [response.column, shifted(y, baseline, -1)];
  if (options.absorb) {
    const within = splitWithin({ x, y: rest, names }, table, options);
    return { target, ...within, fitted: shifted(within.fitted, baseline, 1) };
  }
  const slack = new Float64Array(y.length).fill(1);
  const base = baseWeights(table);
  if (model && !model.linear) {
    if (!intercept || (baseline && (model.link ?? "identity") !== "identity")) {
      const lack = `The residual and wild schemes cannot fit ${model.name} ${intercept ? "with an offset" : "without an intercept"}.`;
      throw new RedealError("UNSUPPORTED", `${lack} Resample rows or clusters.`);
    }
    if (table.weights && !model.weighted) {
      throw new RedealError("UNSUPPORTED", [
        `${model.name} takes only whole rows, so it cannot be given a `,
        { option: "weight" },
        " column.",
      ]);
    }
    const weights = model.weighted && { weights: Array.from(base) };
    const rows = (): number[][] => Array.from(y, (_, row) => rowOf(x, row));
    const fit = model.fit({ x: rows(), y: Array.from(rest), ...weights, names, random: new Random(keyOf(0)) });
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
    const fitted = shifted(Float64Array.from(checkNumbers(model, "its predictions", given, y.length)), baseline, 1);
    return { target, fitted, residuals: y.map((value, i) => value - fitted[i]), slack };
  }
  const residuals = table.weights
    ? weightedResiduals({ x, y: rest, intercept }, base, slack)
    : plainResiduals(basisOn(table, { x, y: rest, intercept, offsets }), slack);
  const fitted = y.slice();
  addColumns(fitted, [residuals], [-1]);
  return { target, fitted, residuals, slack };
}
