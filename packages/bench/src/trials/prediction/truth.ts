/** The loss of a fitted model over a population. */
import { logistic, Random, type Regression } from "redeal";
import { expit } from "../laws.js";
import type { Columns } from "../populations.js";
import type { Side } from "./cases.js";

const LOSSES: Record<string, (y: number, p: number) => number> = {
  squared: (y, p) => (y - p) ** 2,
  brier: (y, p) => (y - p) ** 2,
  absolute: (y, p) => Math.abs(y - p),
  misclassification: (y, p) => Number(Number(p > 0.5) !== y),
  log: (y, p) => -Math.log(Math.max(Number.EPSILON, y ? p : 1 - p)),
};

export const predictorsOf = (data: Columns): string[] => Object.keys(data).filter((name) => name.startsWith("x"));

function predictions({ model = logistic(), predictors }: Side, fit: Regression, data: Columns, fresh: Columns) {
  const names = predictors ?? predictorsOf(data);
  if (fit.terms.length === 0) {
    const rowsOf = (table: Columns): number[][] => Array.from(table.y, (_, i) => names.map((name) => table[name][i]));
    const fitted = model.fit({ x: rowsOf(data), y: Array.from(data.y), names, random: new Random([1, 2, 3, 4]) });
    return (fitted as { predict(x: number[][]): number[] }).predict(rowsOf(fresh));
  }
  const sums = new Float64Array(fresh.y.length).fill(fit.terms[0].estimate);
  for (const { term, estimate } of fit.terms.slice(1)) {
    for (let i = 0, column = fresh[term]; estimate !== 0 && i < sums.length; i++) sums[i] += estimate * column[i];
  }
  return model.task === "classification" ? sums.map(expit) : sums;
}

/** The mean loss, on the rows of `fresh`, of the model that was fitted to `data`. */
export function trueError(side: Side, fit: Regression, data: Columns, fresh: Columns): number {
  const [predicted, loss] = [predictions(side, fit, data, fresh), LOSSES[fit.oob?.loss as string]];
  let [total, weight] = [0, 0];
  for (let i = 0; i < fresh.y.length; i++) {
    total += (fresh.w?.[i] ?? 1) * loss(fresh.y[i], predicted[i]);
    weight += fresh.w?.[i] ?? 1;
  }
  return total / weight;
}
