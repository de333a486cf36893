/** Statistics of one column of independent rows. */
import { cv, geometricMean, iqr, kurtosis, mad, max, mean, median, min, skewness, sum } from "redeal";
import { type Cell, type Entry, family, type Job } from "../cell.js";
import { byStudent, MEAN, PROPORTION, quantileAt, SD, single, trimmedBy, VARIANCE } from "../jobs.js";
import * as laws from "../laws.js";
import { rows, values } from "../populations.js";
import { mapBounds } from "../textbook/basics.js";
import { wilson } from "../textbook/counts.js";
import { orderStatistics, student } from "../textbook/measurements.js";
import { ENDPOINT, FOURTH_MOMENT, RARE, TIED, UNBOUNDED } from "./marks.js";

const { beta, coin, contaminated, exponential, gamma, likert, lognormal, normal, poisson, revenue, uniform } = laws;

const meanOf = (name: string, law: laws.Law, sizes: number[]): Entry => [name, values(law), MEAN, sizes, law.mean];
const total: Job = single(sum("x"), (data) => mapBounds(byStudent(data), (end) => end * data.x.length));
const geometric: Job = single(geometricMean("x"), ({ x }) => mapBounds(student(x.map(Math.log)), Math.exp));

export const means: Cell[] = family("mean", [
  meanOf("normal", normal(50, 10), [3, 4, 5, 10, 30]),
  meanOf("uniform", uniform, [8]),
  meanOf("exponential", exponential(), [8, 25, 150]),
  meanOf("lognormal", lognormal(1), [20, 60, 500]),
  meanOf("latency", lognormal(0.5, 200), [15]),
  meanOf("near-one", beta(18, 1.5), [5, 30]),
  meanOf("likert", likert, [12]),
  meanOf("stars", laws.stars, [15, 80]),
  meanOf("counts", poisson(0.7), [25]),
  meanOf("revenue3", revenue(0.03), [300, 1000]),
  meanOf("revenue30", revenue(0.3), [50]),
  meanOf("contaminated", contaminated, [20, 100]),
  meanOf("t4", laws.student(4), [25]),
  ["sum", values(gamma(2)), total, [40], 80],
  ["geometric", values(lognormal(1, 3)), geometric, [6], 3],
  ["geometric-gamma", values(gamma(2)), geometric, [30], Math.exp(1 - 0.5772156649015329)],
  ["trimmed", values(contaminated), trimmedBy(0.2), [10, 40], 0],
  ["trimmed-skewed", values(lognormal(1)), trimmedBy(0.1), [30]],
]);

const percentage: Job = single(mean("x"), ({ x }) => mapBounds(wilson(x.map(Math.sign)), (end) => 100 * end));
const oneOrTwo: Job = single(mean("x"), ({ x }) => mapBounds(wilson(x.map((value) => value - 1)), (end) => end + 1));

export const proportions: Cell[] = family("proportion", [
  ["half", values(coin(0.5)), PROPORTION, [10, 100], 0.5],
  ["p30", values(coin(0.3)), PROPORTION, [25], 0.3],
  ["p90", values(coin(0.9)), PROPORTION, [20, 50, 200], 0.9],
  ["p98", values(coin(0.98)), PROPORTION, [150], 0.98],
  ["p01", values(coin(0.01)), PROPORTION, [600], 0.01],
  ["p005", values(coin(0.005)), PROPORTION, [100], 0.005, RARE],
  ["percent", values(coin(0.08, 100)), percentage, [40], 8],
  ["one-or-two", rows((r) => ({ x: 1 + r.flip(0.15) })), oneOrTwo, [30], 1.15],
]);

export const spreads: Cell[] = family("spread", [
  ["sd-normal", values(normal(100, 15)), SD, [5, 12, 50], 15],
  ["sd-gamma", values(gamma(4)), SD, [25, 150], 2],
  ["sd-likert", values(likert), SD, [30], Math.sqrt(1.4275)],
  ["sd-contaminated", values(contaminated), SD, [40], Math.sqrt(2.2), FOURTH_MOMENT],
  ["var-normal", values(normal()), VARIANCE, [25], 1],
  ["var-uniform", values(uniform), VARIANCE, [15], 1 / 12],
  ["var-counts", values(poisson(3)), VARIANCE, [60], 3],
  ["var-exponential", values(exponential()), VARIANCE, [200], 1],
  ["var-lognormal", values(lognormal(1)), VARIANCE, [30], Math.E * (Math.E - 1), FOURTH_MOMENT],
  ["cv-assay", values(normal(100, 8)), single(cv("x")), [8], 0.08],
  ["cv-gamma", values(gamma(4)), single(cv("x")), [50], 0.5],
  ["cv-weak", values(normal(0.3, 1)), single(cv("x")), [30], 1 / 0.3, UNBOUNDED],
  ["iqr", values(gamma(4)), single(iqr("x")), [20, 120]],
  ["mad", values(contaminated), single(mad("x")), [80, 25]],
  ["skew-normal", values(normal()), single(skewness("x")), [40], 0],
  ["skew-gamma", values(gamma(8)), single(skewness("x")), [300], Math.SQRT1_2],
  ["kurt-uniform", values(uniform), single(kurtosis("x")), [60], -1.2],
  ["kurt-normal", values(normal()), single(kurtosis("x")), [500], 0],
  ["kurt-exponential", values(exponential()), single(kurtosis("x")), [50], 6, FOURTH_MOMENT],
]);

const MEDIAN: Job = single(median("x"), ({ x }) => orderStatistics(x, 0.5));

export const quantiles: Cell[] = family("quantile", [
  ["median-normal", values(normal()), MEDIAN, [9, 30], 0],
  ["median-skewed", values(lognormal(1)), MEDIAN, [15, 60, 400], 1],
  ["median-few", values(normal()), MEDIAN, [5], 0, UNBOUNDED],
  ["median-likert", values(likert), MEDIAN, [40], 3, TIED],
  ["median-counts", values(poisson(12)), MEDIAN, [50], 12, TIED],
  ["p25", values(uniform), quantileAt(0.25), [40], 0.25],
  ["p90", values(exponential()), quantileAt(0.9), [60], Math.log(10)],
  ["p95", values(exponential()), quantileAt(0.95), [200], Math.log(20)],
  ["p99", values(exponential()), quantileAt(0.99), [1000], Math.log(100)],
  ["p99-few", values(exponential()), quantileAt(0.99), [100], Math.log(100), UNBOUNDED],
  ["max-uniform", values(uniform), single(max("x")), [30], 1, ENDPOINT],
  ["min-timing", rows((r) => ({ x: 10 + r.gamma(2) })), single(min("x")), [50], 10, ENDPOINT],
]);
