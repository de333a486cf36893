/** Statistics that users put together or write themselves, and streams. */
import { derive, fromFunction, mean, median, pearson, quantile, ratio, sd, together, variance } from "redeal";
import { type Cell, family } from "../cell.js";
import { bySd, byStudent, single, streamed } from "../jobs.js";
import { coin, exponential, gamma, lognormal, normal, uniform } from "../laws.js";
import { bivariate, type Population, rows, unequal, values } from "../populations.js";
import { average, moment, total } from "../textbook/basics.js";
import { wilson } from "../textbook/counts.js";
import { bonett, fieller, fisherZ, orderStatistics, student, survey } from "../textbook/measurements.js";
import { nested } from "./dependent.js";
import { ENDPOINT, RANK } from "./marks.js";

/** The place of one value, with 1 for the largest. */
export const rankOf = (index: number): ((all: number[]) => number) => {
  return (all) => 1 + all.filter((value) => value > all[index]).length;
};

/** Four models' scores on the same items, each `step` below the last. */
function leaderboard(step: number): Population {
  return rows((r) => {
    const item = r.normal();
    const score = (place: number): number => item - step * place + r.normal();
    return { a: score(0), b: score(1), c: score(2), d: score(3) };
  });
}

const MODELS = ["a", "b", "c", "d"].map((name) => mean(name));
const SHARPE = single(derive([mean("x"), sd("x")], ([gain, risk]) => gain / risk));
const QUOTIENT = single(
  derive([mean("x"), mean("y")], ([a, b]) => a / b),
  ({ x, y }) => fieller(x, y),
);
const GAP = single(
  derive([mean("x"), mean("y")], ([a, b]) => a - b),
  ({ x, y }) => student(x.map((v, i) => v - y[i])),
);
const TAIL_RATIO = single(derive([quantile(0.9, "x"), median("x")], ([tail, middle]) => tail / middle));
const DISPERSION = single(derive([variance("x"), mean("x")], ([spread, level]) => spread / level));
const BOTH = together([mean("x"), sd("x"), median("x")]);
const amounts = bivariate(
  0.6,
  (z) => 2 * Math.exp(z / 2),
  (z) => Math.exp(z / 2),
);

export const derived: Cell[] = family("derived", [
  ["sharpe", values(normal(0.3, 1)), SHARPE, [12, 60], 0.3],
  ["quotient", amounts, QUOTIENT, [25], 2],
  ["gap", bivariate(0.5), GAP, [10], 0],
  ["tail-ratio", values(exponential()), TAIL_RATIO, [150], Math.log2(10)],
  ["dispersion", rows((r) => ({ x: r.poisson(4) })), DISPERSION, [50], 1],
  ["rank-first", leaderboard(0.05), single(derive(MODELS, rankOf(0))), [50], 1, RANK],
  ["rank-last", leaderboard(0.03), single(derive(MODELS, rankOf(3))), [100], 4, RANK],
  ["together-mean", values(gamma(4)), single(BOTH, byStudent), [15], 4],
  ["together-sd", values(normal()), single(BOTH, bySd, {}, 1), [30], 1],
  ["together-median", values(lognormal(1)), single(BOTH, ({ x }) => orderStatistics(x, 0.5), {}, 2), [40], 1],
]);

function middle(x: Float64Array): number {
  const sorted = x.toSorted();
  return (sorted[(x.length - 1) >> 1] + sorted[x.length >> 1]) / 2;
}

function gini(x: Float64Array): number {
  const n = x.length;
  return total(x.toSorted().map((value, i) => (2 * i + 1 - n) * value)) / ((n - 1) * total(x));
}

const correlation = fromFunction({
  columns: ["x", "y"],
  compute: ([x, y]) => moment(x, y) / Math.sqrt(moment(x) * moment(y)),
});
const PLAIN_SD = single((x) => Math.sqrt(moment(x)), bySd);

export const functions: Cell[] = family("function", [
  ["mean", values(normal()), single(average, byStudent), [6], 0],
  ["mean-skewed", values(exponential()), single(average, byStudent), [40], 1],
  ["sd", values(gamma(4)), PLAIN_SD, [100, 101], 2],
  ["sd-normal", values(normal()), PLAIN_SD, [20], 1],
  ["median", values(lognormal(1)), single(middle, ({ x }) => orderStatistics(x, 0.5)), [25], 1],
  ["gini", values(exponential()), single(gini), [50], 0.5],
  ["rate", values(coin(0.1)), single(average, ({ x }) => wilson(x)), [50], 0.1],
  ["correlation", bivariate(0.6), single(correlation, ({ x, y }) => fisherZ(x, y)), [25], 0.6],
  ["midrange", values(uniform), single((x) => (Math.min(...x) + Math.max(...x)) / 2), [40], 0.5, ENDPOINT],
  ["range", values(uniform), single((x) => Math.max(...x) - Math.min(...x)), [40], 1, ENDPOINT],
]);

export const streams: Cell[] = family("stream", [
  ["mean", values(gamma(2)), streamed(mean("x"), byStudent), [20, 1000], 2],
  ["rate", values(coin(0.03)), streamed(mean("x"), ({ x }) => wilson(x)), [300], 0.03],
  ["ratio", amounts, streamed(ratio("x", "y"), ({ x, y }) => fieller(x, y)), [80], 2],
  ["variance", values(normal()), streamed(variance("x"), ({ x }) => bonett(x)), [100], 1],
  ["pearson", bivariate(0.7), streamed(pearson("x", "y"), ({ x, y }) => fisherZ(x, y)), [50], 0.7],
  ["clusters", nested(unequal(6)), streamed(mean("x"), survey, { cluster: "c" }), [25], 0],
]);
