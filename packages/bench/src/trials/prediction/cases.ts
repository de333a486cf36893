/** The populations and models on which the interval for prediction error is measured. */
import { blocks, cluster, lasso, logistic, ols, type RegressOptions, ridge, stratified } from "redeal";
import { expit } from "../laws.js";
import { clusters, dataset, type Population, rows, unequal } from "../populations.js";
import type { Source } from "../random.js";
import { neighbours, tree } from "./learners.js";

export type Side = Pick<RegressOptions, "model" | "predictors">;

/** One model, or two whose difference is wanted, at each size. */
export type Case = readonly [
  name: string,
  population: Population,
  sizes: readonly number[],
  sides: readonly Side[],
  options?: Pick<RegressOptions, "scheme" | "weight"> & { loss?: "absolute" | "brier" | "log" },
];

type Outcome = (signal: number, r: Source, x: number[]) => number;
const normal: Outcome = (signal, r) => signal + r.normal();
const binary: Outcome = (signal, r) => r.flip(expit(signal));

/** `p` standard normal predictors, of which the first have these slopes. */
function linear(p: number, slopes: readonly number[], outcome = normal, value = (r: Source) => r.normal()): Population {
  return rows((r) => {
    const x = Array.from({ length: p }, () => value(r));
    const row: Record<string, number> = {};
    for (let j = 0; j < p; j++) row[`x${j}`] = x[j];
    const signal = slopes.reduce((sum, slope, j) => sum + slope * x[j], 0);
    row.y = outcome(signal, r, x);
    return row;
  });
}

const five = linear(5, [1, 0.5, 0.5]);
const risk = linear(5, [1, 0.7, 0.5], binary);
const skewed = linear(5, [1], (signal, r) => signal + r.exponential());
const fanned = linear(5, [1], (signal, r, x) => signal + (0.5 + Math.abs(x[0])) * r.normal());
const rare = linear(3, [1], (signal, r) => binary(signal - 2.5, r, []));
const curved = linear(3, [2], (signal, r, x) => signal + x[1] * x[2] + r.normal());
const classes = linear(3, [2, 1], binary);
const categories = linear(2, [1, -1.5], binary, (r) => r.flip(0.5));
const patients = dataset("diabetes", { x0: "bmi", x1: "bp", x2: "s5", x3: "age", x4: "s1", x5: "s3", y: "y" });

const schools = clusters(unequal(6), (r) => {
  const [x0, shock] = [r.normal(), 0.6 * r.normal()];
  return () => {
    const x1 = r.normal();
    return { x0, x1, y: x0 + x1 + shock + r.normal() };
  };
});

const survey = rows((r, i) => {
  const [s, x0, x1] = [i % 2, r.normal(), r.normal()];
  return { s, w: 1 + 2 * s + r.uniform(), x0, x1, y: x0 + (1 + s / 2) * r.normal() };
});

const series: Population = {
  draw(random, n) {
    let [x0, error] = [random.normal(), random.normal()];
    return rows((r) => {
      [x0, error] = [x0, error].map((last) => 0.6 * last + 0.8 * r.normal());
      return { x0, y: x0 + error };
    }).draw(random, n);
  },
};

const [OLS, LOGISTIC, LASSO] = [[{ model: ols() }], [{ model: logistic() }], [{ model: lasso() }]];
const on = (model: Side["model"], ...sets: number[][]): Side[] =>
  sets.map((set) => ({ model, predictors: set.map((j) => `x${j}`) }));

export const CASES: readonly Case[] = [
  ["ols/five", five, [30, 100, 400], OLS],
  ["ols/twenty", linear(20, [1, 0.5, 0.5]), [100, 400], OLS],
  ["ols/noise", linear(20, []), [100], OLS],
  ["ols/forty", linear(40, [1, 1, 1]), [100], OLS],
  ["ols/skewed", skewed, [100, 400], OLS],
  ["ols/fanned", fanned, [100], OLS],
  ["ols/absolute", five, [100], OLS, { loss: "absolute" }],
  ["ols/diabetes", patients, [100], OLS],
  ["ols/clusters", schools, [30], OLS, { scheme: cluster("c") }],
  ["ols/survey", survey, [200], OLS, { scheme: stratified("s"), weight: "w" }],
  ["ols/series", series, [300], OLS, { scheme: blocks() }],
  ["logistic/misclassification", risk, [100, 400], LOGISTIC],
  ["logistic/brier", risk, [100, 400], LOGISTIC, { loss: "brier" }],
  ["logistic/log", risk, [100, 400], LOGISTIC, { loss: "log" }],
  ["logistic/twelve", linear(12, [1, 1], binary), [100], LOGISTIC],
  ["logistic/twelve-log", linear(12, [1, 1], binary), [100], LOGISTIC, { loss: "log" }],
  ["logistic/noise", linear(5, [], binary), [100], LOGISTIC],
  ["logistic/strong-log", linear(3, [3, 1], binary), [100], LOGISTIC, { loss: "log" }],
  ["logistic/rare", rare, [100], LOGISTIC],
  ["logistic/rare-brier", rare, [100], LOGISTIC, { loss: "brier" }],
  ["logistic/categories", categories, [2000], LOGISTIC],
  ["lasso/sparse", linear(50, [1, 1, 0.5, 0.5]), [100], LASSO],
  ["lasso/dense", linear(50, Array(50).fill(0.2)), [100], LASSO],
  ["lasso/noise", linear(50, []), [100], LASSO],
  ["lasso/wide", linear(120, [1, 1, 0.5, 0.5]), [100], LASSO],
  ["ridge/dense", linear(50, Array(50).fill(0.2)), [100], [{ model: ridge() }]],
  ["memory/nearest", curved, [100], [{ model: neighbours(1) }]],
  ["memory/five-nearest", curved, [100], [{ model: neighbours(5) }]],
  ["memory/nearest-class", classes, [100], [{ model: neighbours(1, "classification") }]],
  ["memory/tree", curved, [100], [{ model: tree(1) }]],
  ["memory/pruned-tree", curved, [100], [{ model: tree(5) }]],
  ["memory/tree-class", classes, [100], [{ model: tree(3, "classification") }]],
  ["equal/rivals", linear(2, [0.7, 0.7]), [100, 400], on(ols(), [0], [1])],
  ["equal/useless", linear(7, [1]), [100], on(ols(), [0, 1, 2, 3], [0, 4, 5, 6])],
  // The second slope gains just what it costs to estimate.
  ["equal/nested", linear(2, [1, 0.102]), [100], on(ols(), [0], [0, 1])],
  ["equal/logistic", linear(2, [1, 1], binary), [100], on(logistic(), [0], [1])],
  ["equal/logistic-useless", linear(3, [1], binary), [100], on(logistic(), [0, 1], [0, 2])],
  ["equal/nearest", linear(2, [1, 1]), [100], on(neighbours(1), [0], [1])],
  ["equal/trees", linear(2, [1, 1]), [100], on(tree(3), [0], [1])],
  ["equal/lasso", linear(6, [0.7, 0, 0, 0.7]), [100], on(lasso(), [0, 1, 2], [3, 4, 5])],
  ["better/nested", linear(2, [1, 0.5]), [100, 400], on(ols(), [0], [0, 1])],
  ["better/logistic", linear(2, [1, 1.5], binary), [100, 400], on(logistic(), [0], [0, 1])],
  ["better/than-tree", linear(3, [1, 1]), [100], [{ model: tree(1) }, { model: ols() }]],
];
