import {
  type Evaluator,
  type Model,
  numbersOf,
  type Preparation,
  type Random,
  type Regressor,
  type Statistic,
  type Table,
  type TrainingSet,
} from "@redeal/core";
import { demand } from "./report.js";

/** Rows whose predictions stand for the model's. */
const WATCHED = [0, 7, 20];

const columnsOf = (
  table: Table,
  [target, ...names]: readonly string[],
): { x: Float64Array[]; y: Float64Array; names: string[] } => ({
  x: names.map((name) => numbersOf(table, name)),
  y: numbersOf(table, target),
  names,
});

/** Some rows of a table whose first column is the target. */
export function trainingSet(
  table: Table,
  columns: readonly string[],
  rows: ArrayLike<number>,
  random: Random,
): TrainingSet {
  const { x, y, names } = columnsOf(table, columns);
  return {
    x: Array.from(rows, (row) => x.map((column) => column[row])),
    y: Array.from(rows, (row) => y[row]),
    names,
    random,
  };
}

/** Reads a model's coefficients and its predictions for `x`, checking their shape. */
export async function readModel(model: Model, x: number[][], count: number): Promise<number[]> {
  const [coefficients, predictions] = [model.coefficients ?? [], await model.predict(x)].map((values) =>
    Array.from(values ?? []),
  );
  demand(coefficients.length === count, `It gave ${coefficients.length} coefficients for ${count} terms.`);
  demand(predictions.length === x.length, `It gave ${predictions.length} predictions for ${x.length} rows.`);
  const all = [...coefficients, ...predictions];
  demand(
    all.every((value) => typeof value === "number"),
    "Its coefficients and predictions must be plain numbers.",
  );
  return all;
}

const termsOf = (count: number): Evaluator["terms"] =>
  Array.from({ length: count }, (_, t) => ({ name: `output ${t}` }));

/** A regressor's own `fit`, as a statistic: its `count` coefficients, then some predictions. */
export function simpleForm(regressor: Regressor, count: number): Statistic {
  return {
    name: regressor.name,
    prepare: (table, { columns }) => ({
      terms: termsOf(count + WATCHED.length),
      async evaluate(draw, out) {
        const model = await regressor.fit(trainingSet(table, columns, draw.rows(), draw.random));
        try {
          out.set(await readModel(model, trainingSet(table, columns, WATCHED, draw.random).x, count));
        } finally {
          model.dispose?.();
        }
      },
    }),
  };
}

/** The same through its `prepare`. Without `predictions`, it is the coefficients alone, with their shortcuts. */
export function preparedForm(regressor: Regressor, count: number, predictions = true): Statistic {
  function prepare(table: Table, context: Preparation): Evaluator {
    const data = columnsOf(table, context.columns);
    const fitter = (regressor as Required<Regressor>).prepare(data, context);
    const evaluate: Evaluator["evaluate"] = (draw, out) => {
      fitter.fit(draw.weights(), data.y, out);
      if (!predictions) return;
      const predicted = fitter.predict();
      for (const [k, row] of WATCHED.entries()) out[count + k] = predicted[row];
    };
    if (predictions) return { terms: termsOf(count + WATCHED.length), evaluate };
    const leaveOut = fitter.leaveOut?.bind(fitter);
    return {
      terms: termsOf(count),
      evaluate,
      sums: fitter.sums?.(),
      leaveOut: leaveOut && ((draw) => leaveOut(draw.weights(), data.y)),
    };
  }
  return { name: regressor.name, prepare };
}
