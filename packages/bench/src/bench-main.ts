import * as redeal from "redeal";
import { type Case, fitting, on } from "./bench-case.js";
import { DATA } from "./bench-data.js";

const { mean, auc, cluster, percentile } = redeal;
const slopes = redeal.coefficients({ target: "y" });

function row(
  name: string,
  rows: number,
  data: Case["data"],
  ours: Case["ours"],
  peer: Case["peer"],
  target?: number,
): Case {
  return { name, rows, data, ours, peer, target };
}

/** The jobs that people bring most. */
export const MAIN: readonly Case[] = [
  row(
    "Conversion, two arms",
    800_000,
    DATA.conversions,
    ({ x }, options) => redeal.compare([x.subarray(0, x.length / 2), x.subarray(x.length / 2)], mean(), options),
    ["arms"],
    0.5,
  ),
  row(
    "Conversion, by a column of arms",
    800_000,
    DATA.conversions,
    (data, options) => redeal.compare(data, mean(), { ...options, group: "y" }),
    ["conversions"],
    0.5,
  ),
  row("F1", 150_000, DATA.classified, on(redeal.f1("x", "y")), ["confusion"], 0.5),
  row("Mean of counts", 250_000, DATA.counts, on(mean()), ["tied", "mean"]),
  row("Standard deviation of counts", 250_000, DATA.counts, on(redeal.sd()), ["tied", "sd"]),
  row("Revenue, 3% buy", 200_000, DATA.revenue, on(mean()), ["sparse"], 3),
  row("Mean", 1000, DATA.one, on(mean()), ["statistic", "mean"], 4),
  row("Mean, percentile interval", 1000, DATA.one, on(mean(), { interval: percentile() }), ["statistic", "mean"]),
  row("95th percentile", 100_000, DATA.one, on(redeal.quantile(0.95)), ["ranks", "quantile"], 2),
  row("Correlation", 1000, DATA.two, on(redeal.pearson()), ["statistic", "pearson"]),
  row("AUC", 5000, DATA.scored, on(auc("x", "y")), ["ranks", "auc"], 2),
  row("Spearman's correlation", 5000, DATA.two, on(redeal.spearman()), ["ranks", "spearman"], 2),
  row("Trimmed mean", 5000, DATA.one, on(redeal.trimmedMean(0.2)), ["ranks", "trimmedMean"], 2),
  row(
    "Means of 500 groups",
    10_000,
    DATA.smallGroups,
    (data, options) => redeal.bootstrapBy(data, mean(), { ...options, by: "y" }),
    ["groups"],
    3,
  ),
  row("Mean over 10,000 users", 100_000, DATA.clusters, on(mean("x"), { scheme: cluster("y") }), ["scheme", "cluster"]),
  { ...row("Least squares, 20 predictors", 3000, DATA.wide, on(slopes), ["least_squares"], 1.2), resamples: 999 },
  row("Least squares with out-of-bag error", 442, DATA.modelled, fitting(redeal.ols()), ["least_squares", "oob"], 1.2),
  row("Least squares, 60 clusters", 60_000, DATA.panel, on(slopes, { scheme: cluster("id") }), ["clustered"]),
  row("Wild cluster", 60_000, DATA.panel, on(slopes, { scheme: redeal.wild({ cluster: "id" }) }), ["wild"], 0.5),
  row("Logistic regression on categories", 100_000, DATA.categories, fitting(redeal.logistic()), ["grouped_logistic"]),
];
