import { type ModelSpec, Random, RedealError, type Table } from "@redeal/core";
import { baseWeights, isPromise, keyOf, rescaleInto } from "@redeal/core/engine";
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

function takeLeverage(slack: Float64Array, column: Float64Array, weights: Float64Array): void {
  for (let i = 0; i < slack.length; i++) slack[i] -= weights[i] * column[i] * column[i];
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
  const { x, y, names, baseline, intercept, response } = predictorsOf(table, columns, options);
  const [target, rest] = [response.column, shifted(y, baseline, -1)];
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
  const basis = whiten({ x, y, intercept }).columns.map((column) => column.subarray(0, y.length));
  const { values, scale } = framed(rest, intercept);
  // Under weights, the columns are made orthonormal again in the weighted inner product.
  for (const [j, column] of table.weights ? basis.entries() : []) {
    project(column, basis.slice(0, j), base);
    const length =
      Math.sqrt(
        dot(
          column,
          column.map((value, i) => value * base[i]),
        ),
      ) || 1;
    for (let i = 0; i < y.length; i++) column[i] /= length;
  }
  project(values, basis, table.weights && base);
  for (const column of basis) takeLeverage(slack, column, base);
  const residuals = rescaleInto(values, scale, 0, values);
  const fitted = new Float64Array(y.length);
  for (let i = 0; i < y.length; i++) fitted[i] = y[i] - residuals[i];
  return { target, fitted, residuals, slack };
}
