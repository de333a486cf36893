/** Quantile regression, and series under the autoregressive sieve. */
import { normalQuantile } from "@redeal/distributions";
import { cluster, mean, median, quantileRegression, sd, sieve } from "redeal";
import { type Cell, family, type Job } from "../cell.js";
import { single, slope } from "../jobs.js";
import { clusters, type Population, rows, series, unequal } from "../populations.js";
import { average } from "../textbook/basics.js";
import { sandwichSlope } from "../textbook/quantile.js";

const at = (p: number): Job => slope(({ x, y }) => sandwichSlope(p, x, y), { model: quantileRegression(p) });

const plain = rows((r) => {
  const x = r.normal();
  return { x, y: x + r.normal() };
});
/** The slope of the p quantile is 1 + the error's own p quantile. */
const fanned = rows((r) => {
  const x = 2 * r.uniform();
  return { x, y: x + (0.5 + x) * r.normal() };
});
const skewed = rows((r) => {
  const x = r.normal();
  return { x, y: x + r.exponential() };
});
const dummy = rows((r, i) => ({ x: Number(i % 3 === 0), y: (i % 3 === 0 ? 2 : 1) * r.exponential() }));
const schools = clusters(unequal(8), (r) => {
  const [level, shock] = [0.7 * r.normal(), 0.5 * r.normal()];
  return () => {
    const x = level + 0.7 * r.normal();
    return { x, y: x + shock + r.normal() };
  };
});
const clustered = (p: number): Job => slope(undefined, { model: quantileRegression(p), scheme: cluster("c") });

export const quantileRegressions: Cell[] = family("quantile-regression", [
  ["median", plain, at(0.5), [50], 1],
  ["median-fanned", fanned, at(0.5), [100], 1],
  ["upper-fanned", fanned, at(0.9), [100, 400], 1 + normalQuantile(0.9)],
  ["upper-skewed", skewed, at(0.9), [200, 50], 1],
  ["median-dummy", dummy, at(0.5), [60], Math.LN2],
  ["upper-dummy", dummy, at(0.9), [200], Math.LN10],
  ["upper-clusters", schools, clustered(0.9), [30], 1],
  ["median-clusters", schools, clustered(0.5), [15], 1],
]);

function lagOne(x: Float64Array): number {
  const centre = average(x);
  let [products, squares] = [0, 0];
  for (let i = 0; i < x.length; i++) {
    squares += (x[i] - centre) ** 2;
    if (i > 0) products += (x[i] - centre) * (x[i - 1] - centre);
  }
  return products / squares;
}

/** A moving average of order 1, with coefficient 0.6. */
const moving: Population = {
  draw(random, n) {
    const shocks = Float64Array.from({ length: n + 1 }, () => random.normal());
    return { x: shocks.subarray(1).map((shock, i) => shock + 0.6 * shocks[i]) };
  },
};

const SIEVE = { scheme: sieve() };
const [LEVEL, SD, MEDIAN, LAG] = [mean("x"), sd("x"), median("x"), lagOne].map((of) => single(of, undefined, SIEVE));

export const sieves: Cell[] = family("sieve", [
  ["mean-ar80", series(0.8), LEVEL, [50, 100], 0],
  ["mean-ma", moving, LEVEL, [100], 0],
  ["mean-skewed", series(0.5, (z) => Math.exp(z / 2)), LEVEL, [150], Math.exp(1 / 8)],
  ["sd-ar80", series(0.8), SD, [200], 1],
  ["sd-ar50", series(0.5), SD, [50], 1],
  ["median-ar50", series(0.5), MEDIAN, [50], 0],
  ["lag-ar50", series(0.5), LAG, [100], 0.5],
  ["lag-ar80", series(0.8), LAG, [50], 0.8],
  ["lag-ma", moving, LAG, [60], 0.6 / 1.36],
]);
