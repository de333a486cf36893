import { covariance, cv, derive, fromFunction, iqr, kurtosis, mad, max, mean, min, ratio, skewness } from "redeal";
import { family } from "../cell.js";
import { bySd, PEARSON, quantileAt, RATIO, SD, SPEARMAN, single, VARIANCE } from "../jobs.js";
import * as law from "../laws.js";
import { bivariate, dataset, rows, values } from "../populations.js";
import { moment } from "../textbook/basics.js";
import { fieller, fisherZ } from "../textbook/measurements.js";

const TAILS = { hard: "It depends on tails that a sample of this size seldom shows." };
const TIES = { conservative: "With ties, the truth is often an end of the interval." };
const ONE_END = { conservative: "One end is certain or open, so only the other can miss." };
const plain = (compute: (x: Float64Array) => number) => fromFunction({ columns: ["x"], compute: ([x]) => compute(x) });
const plainCorrelation = fromFunction({
  columns: ["x", "y"],
  compute: ([x, y]) => moment(x, y) / Math.sqrt(moment(x) * moment(y)),
});
const normals = values(law.normal());

export const spreads = family("spread", [
  ["sd-normal", normals, SD, [5, 10, 30, 150], 1],
  ["sd-uniform", values(law.uniform), SD, [15, 60], Math.sqrt(1 / 12)],
  ["sd-gamma4", values(law.gamma(4)), SD, [20, 120], 2],
  ["sd-likert", values(law.likert), SD, [25, 80]],
  [
    "sd-plain",
    normals,
    single(
      plain((x) => Math.sqrt(moment(x))),
      bySd,
    ),
    [20, 50],
    1,
  ],
  ["sd-precip", dataset("precip", { x: "inches" }), SD, [20, 60]],
  ["variance-normal", normals, VARIANCE, [8, 50], 1],
  ["variance-exponential", values(law.exponential()), VARIANCE, [50, 300], 1],
  ["variance-t8", values(law.student(8)), VARIANCE, [30, 120], 8 / 6],
  ["variance-lognormal", values(law.lognormal(1)), VARIANCE, [30, 200], Math.E * (Math.E - 1), TAILS],
  ["cv-normal", values(law.normal(10, 2)), single(cv("x")), [10, 40], 0.2],
  ["cv-gamma", values(law.gamma(3)), single(cv("x")), [25, 100], Math.sqrt(1 / 3)],
  ["iqr", values(law.gamma(4)), single(iqr("x")), [20, 100]],
  ["mad", normals, single(mad("x")), [25, 100], 0.6744897501960817],
  ["skewness-normal", normals, single(skewness("x")), [30, 150], 0],
  ["skewness-beta", values(law.beta(2, 5)), single(skewness("x")), [60, 200]],
  ["kurtosis-uniform", values(law.uniform), single(kurtosis("x")), [40, 150], -1.2],
  ["kurtosis-normal", normals, single(kurtosis("x")), [100, 400], 0],
  ["kurtosis-gamma", values(law.gamma(4)), single(kurtosis("x")), [40, 150], 1.5, TAILS],
]);

const midrange = (x: Float64Array): number => (Math.max(...x) + Math.min(...x)) / 2;

export const quantiles = family("quantile", [
  ["median-normal", normals, quantileAt(0.5), [7, 15, 100], 0],
  ["median-lognormal", values(law.lognormal(1)), quantileAt(0.5), [12, 50], 1],
  ["median-counts", values(law.poisson(4)), quantileAt(0.5), [20, 80], 4, TIES],
  ["median-rivers", dataset("rivers", { x: "length" }), quantileAt(0.5), [20, 60]],
  ["quartile", values(law.exponential()), quantileAt(0.75), [25, 90], Math.log(4)],
  ["p95", values(law.exponential()), quantileAt(0.95), [100, 500], Math.log(20)],
  ["p99", values(law.exponential()), quantileAt(0.99), [50, 150], Math.log(100), ONE_END],
  ["max", values(law.uniform), single(max("x")), [30], 1, ONE_END],
  ["min", values(law.exponential()), single(min("x")), [30], 0, ONE_END],
  ["range", values(law.uniform), single(derive([max("x"), min("x")], ([a, b]) => a - b)), [20, 60], 1, ONE_END],
  ["midrange", values(law.uniform), single(plain(midrange)), [20, 60], 0.5],
]);

const costs = (gain: number) => rows((r) => ({ x: 10 + r.normal(), y: gain + r.normal() }));
const visits = rows((r) => {
  const y = 1 + r.poisson(3);
  return { x: y * r.gamma(2), y };
});
const tries = (p: law.Law) =>
  rows((r) => {
    const y = 1 + r.poisson(6 * r.exponential());
    return { x: r.binomial(y, p.draw(r)), y };
  });

export const pairs = family("pair", [
  ["pearson-0", bivariate(0), PEARSON, [6, 30], 0],
  ["pearson-0.5", bivariate(0.5), PEARSON, [12, 80], 0.5],
  ["pearson-0.8", bivariate(0.8), PEARSON, [15, 40], 0.8],
  ["pearson-0.95", bivariate(0.95), PEARSON, [10, 21], 0.95],
  ["pearson-skewed", bivariate(0.5, (z) => Math.exp(z / 2)), PEARSON, [30, 150]],
  ["pearson-plain", bivariate(0.7), single(plainCorrelation, ({ x, y }) => fisherZ(x, y)), [15, 40], 0.7],
  ["pearson-faithful", dataset("faithful", { x: "eruptions", y: "waiting" }), PEARSON, [15, 60]],
  ["pearson-cars", dataset("mtcars", { x: "mpg", y: "hp" }), PEARSON, [16, 32]],
  ["pearson-quakes", dataset("quakes", { x: "mag", y: "stations" }), PEARSON, [20, 100]],
  ["spearman-0.3", bivariate(0.3), SPEARMAN, [12, 50], (6 / Math.PI) * Math.asin(0.15)],
  ["spearman-0.9", bivariate(0.9), SPEARMAN, [20, 60], (6 / Math.PI) * Math.asin(0.45)],
  ["spearman-tied", bivariate(0.5, Math.round), SPEARMAN, [25, 80]],
  ["covariance", bivariate(0.5), single(covariance("x", "y")), [20, 90], 0.5],
  ["ratio-firm", costs(5), RATIO, [6, 30], 2],
  ["ratio-weak", costs(0.5), RATIO, [20, 60], 20],
  ["ratio-per-visit", visits, RATIO, [20, 120], 2],
  ["ratio-hits", tries(law.beta(2, 6)), RATIO, [15, 80], 0.25],
  ["ratio-rare-hits", tries(law.beta(0.5, 15)), single(ratio("x", "y")), [40, 200], 0.5 / 15.5],
  ["ratio-trees", dataset("trees", { x: "volume", y: "girth" }), RATIO, [12, 31]],
  [
    "ratio-derived",
    visits,
    single(
      derive([mean("x"), mean("y")], ([a, b]) => a / b),
      ({ x, y }) => fieller(x, y),
    ),
    [25, 70],
    2,
  ],
]);
