/** Clusters, strata and series. */
import { blocks, cluster, mean, median, pearson, ratio, sd, stratified, trimmedMean } from "redeal";
import { type Cell, family, type Textbook } from "../cell.js";
import { single, versus } from "../jobs.js";
import { type Law, normal, revenue } from "../laws.js";
import { type Columns, clusters, equal, type Population, rows, type Size, series, unequal } from "../populations.js";
import { survey } from "../textbook/measurements.js";
import { jackknifeSlope } from "../textbook/regression.js";

const CLUSTERS = { scheme: cluster("c") };
const byCr3: Textbook = ({ x, g, c }) => jackknifeSlope([g], x, c);
const MEAN = single(mean("x"), survey, CLUSTERS);
const EFFECT = versus(mean("x"), byCr3, CLUSTERS);

/** Standard normal margins with an intraclass correlation of 0.25, each value then put through `shape`. */
export function nested(size: Size, shape = (z: number): number => z): Population {
  return clusters(size, (r) => {
    const shared = 0.5 * r.normal();
    return () => ({ x: shape(shared + Math.sqrt(0.75) * r.normal()) });
  });
}

function rates(size: Size, a: number, b: number): Population {
  return clusters(size, (r) => {
    const p = r.beta(a, b);
    return () => ({ x: r.flip(p) });
  });
}

/** The same design as `rates`, with a row for each cluster. */
function hitsAndTries(size: Size, a: number, b: number): Population {
  return rows((r) => {
    const y = size(r);
    return { x: r.binomial(y, r.beta(a, b)), y };
  });
}

/** Whole clusters are treated, which adds 0.5. */
function treated(size: Size, count: (n: number) => number): Population {
  return clusters(size, (r, c, n) => {
    const [g, shared] = [Number(c < count(n)), 0.5 * r.normal()];
    return () => ({ x: 0.5 * g + shared + r.normal(), g });
  });
}

const treatedRates = clusters(unequal(10), (r, c) => {
  const p = c % 2 ? r.beta(3, 7) : r.beta(2, 8);
  return () => ({ x: r.flip(p), g: c % 2 });
});

// Long form: every cluster has rows in both groups.
const bothArms: Size = (r) => 2 * unequal(3)(r);
const shared = clusters(bothArms, (r) => {
  const [level, effect] = [r.normal(), 0.5 + 0.4 * r.normal()];
  return (j) => ({ x: level + effect * (j % 2) + 0.7 * r.normal(), g: j % 2 });
});
const sharedRates = clusters(equal(8), (r) => {
  const p = r.beta(3, 2);
  return (j) => ({ x: r.flip(j % 2 ? 0.2 + 0.8 * p : p), g: j % 2 });
});

const correlated = clusters(equal(6), (r) => {
  const level = r.normal();
  return () => ({ x: level + r.normal(), y: level + r.normal() });
});

const spending: Law = revenue(0.2);
const visits: Population = clusters(unequal(3), (r) => {
  const keenness = r.gamma(3) / 3;
  return () => ({ x: keenness * spending.draw(r) });
});

const HITS = single(ratio("x", "y"), ({ x, y }) => survey({ x }, y));

export const clustered: Cell[] = family("cluster", [
  ["mean-equal", nested(equal(10)), MEAN, [4, 8, 30], 0],
  ["mean-unequal", nested(unequal(10)), MEAN, [6, 12, 40], 0],
  ["mean-skewed", nested(unequal(6), (z) => Math.exp(0.7 * z)), MEAN, [20], Math.exp(0.245)],
  ["revenue", visits, MEAN, [150], spending.mean],
  ["rate90", rates(unequal(15), 9, 1), MEAN, [12], 0.9],
  ["rate30", rates(unequal(15), 1.5, 3.5), MEAN, [12], 0.3],
  ["rate03", rates(equal(20), 0.6, 19.4), MEAN, [30], 0.03],
  ["hits90", hitsAndTries(unequal(15), 9, 1), HITS, [12], 0.9],
  ["hits30", hitsAndTries(unequal(15), 1.5, 3.5), HITS, [12], 0.3],
  ["median", nested(unequal(6)), single(median("x"), undefined, CLUSTERS), [10, 40], 0],
  ["pearson", correlated, single(pearson("x", "y"), undefined, CLUSTERS), [20], 0.5],
  ["effect", treated(unequal(10), (n) => n / 2), EFFECT, [10, 30], 0.5],
  ["three-treated", treated(equal(10), () => 3), EFFECT, [20], 0.5],
  ["effect-rates", treatedRates, EFFECT, [24], 0.1],
  ["shared", shared, EFFECT, [8, 30], 0.5],
  ["shared-rates", sharedRates, EFFECT, [25], 0.08],
  ["shared-lift", sharedRates, versus(mean("x"), undefined, { ...CLUSTERS, contrast: "lift" }), [40], 0.08 / 0.6],
]);

const STRATA = { scheme: stratified("s") };
const STRATIFIED = single(mean("x"), survey, STRATA);

/** Strata of `size` rows, whose levels are spread evenly from -1 to 1. */
function layers(size: number, noise: Law): Population {
  return rows((r, i, n) => {
    const s = Math.floor(i / size);
    return { x: (2 * s) / (n / size - 1) - 1 + noise.draw(r), s };
  });
}

const skewedSites = rows((r, i) => ({ x: (1 + (i % 3)) * r.exponential(), s: i % 3 }));
const passes = rows((r, i, n) => ({ x: r.flip(0.5 + (0.45 * (i >> 2)) / (n / 4 - 1)), s: i >> 2 }));
const pairedClusters = clusters(unequal(6), (r, c) => {
  const level = ((c >> 1) % 2) * 0.5 + 0.5 * r.normal();
  return () => ({ x: level + r.normal(), s: c >> 1 });
});

export const strata: Cell[] = family("strata", [
  ["mean-of-2", layers(2, normal()), STRATIFIED, [16], 0],
  ["mean-of-3", layers(3, normal(0, 0.5)), STRATIFIED, [30], 0],
  ["mean-of-20", layers(20, normal()), STRATIFIED, [80], 0],
  ["mean-skewed", skewedSites, STRATIFIED, [45], 2],
  ["trimmed-of-3", layers(3, normal()), single(trimmedMean(0.25, "x"), undefined, STRATA), [30, 78], 0],
  ["median-of-5", layers(5, normal()), single(median("x"), undefined, STRATA), [50], 0],
  ["rate-of-4", passes, STRATIFIED, [60], 0.725],
  [
    "two-clusters-each",
    pairedClusters,
    single(mean("x"), survey, { scheme: cluster("c", { strata: "s" }) }),
    [16, 40],
    0.25,
  ],
]);

const BLOCKS = { scheme: blocks() };
const LEVEL = single(mean("x"), undefined, BLOCKS);

const twoSeries: Population = {
  draw(random, n): Columns {
    const [a, b] = [series(0.5).draw(random, n / 2).x, series(0.5).draw(random, n / 2).x];
    return { x: Float64Array.of(...a, ...b), g: new Float64Array(n).fill(1, n / 2) };
  },
};

export const timeSeries: Cell[] = family("series", [
  ["ar0", series(0), LEVEL, [60], 0],
  ["ar50", series(0.5), LEVEL, [40, 200], 0],
  ["ar70", series(0.7), LEVEL, [100], 0],
  ["ar90", series(0.9), LEVEL, [120, 600], 0],
  ["ar-negative", series(-0.4), LEVEL, [100], 0],
  ["skewed", series(0.6, (z) => Math.exp(z / 2)), LEVEL, [150], Math.exp(1 / 8)],
  ["rate", series(0.7, (z) => Number(z > 0)), LEVEL, [200], 0.5],
  ["median", series(0.5), single(median("x"), undefined, BLOCKS), [150], 0],
  ["sd", series(0.5), single(sd("x"), undefined, BLOCKS), [200], 1],
  ["difference", twoSeries, versus(mean("x"), undefined, BLOCKS), [160], 0],
]);
