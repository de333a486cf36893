import { readFileSync } from "node:fs";
import { Random } from "@redeal/core";
import { keyOf, readColumns, sourceOf } from "@redeal/core/engine";
import * as s from "@redeal/statistics";

export const peers = JSON.parse(readFileSync(new URL("peers.json", import.meta.url), "utf8"));

export const exported = { ...s };

const named = (names, ...columns) => names.split(" ").map((name) => [name, exported[name](...columns)]);

/** Every statistic, on the columns of `peers.data`. */
export const catalogue = Object.fromEntries([
  ...named("mean sum geometricMean median min max variance sd iqr mad cv skewness kurtosis gini", "x"),
  ["trimmedMean", s.trimmedMean(0.12, "x")],
  ["winsorizedMean", s.winsorizedMean(0.12, "x")],
  ["quantile", s.quantile(0.9, "x")],
  ...named("weightedMean ratio covariance pearson spearman kendall rmse mae r2", "x", "y"),
  ...named("cohensD", "x", "label"),
  ...named("accuracy precision recall f1 kappa mcc", "guess", "label"),
  ["macroF1", s.f1("guess", "label", { average: "macro" })],
  ["weightedPrecision", s.precision("guess", "label", { average: "weighted" })],
  ...named("auc averagePrecision logLoss brier", "score", "label"),
]);

export const randomOf = (seed) => new Random(keyOf(seed));

export function tableOf(data) {
  const source = sourceOf(data);
  return readColumns(source, source.names).table;
}

export function prepare(statistic, data) {
  const table = tableOf(data);
  const columns = statistic.columns([...table.columns.keys()]);
  return statistic.prepare(table, { columns, sample: { table }, random: randomOf(0) });
}

export const drawOf = (weights) => ({ weights: () => Float64Array.from(weights) });

/** The terms when each row counts as often as its weight. */
export function weighted(evaluator, weights) {
  const out = new Float64Array(evaluator.terms.length);
  evaluator.evaluate(drawOf(weights), out);
  return out;
}

export const ones = (data) => Array.from(Object.values(data)[0], () => 1);

export const valueOn = (statistic, data, weights = ones(data)) => weighted(prepare(statistic, data), weights)[0];

export const mapColumns = (data, change) =>
  Object.fromEntries(Object.entries(data).map(([name, column]) => [name, change(column, name)]));
