import { blocks, cluster, mean, median, ratio, stratified, trimmedMean } from "redeal";
import { family } from "../cell.js";
import { single, streamed, versus } from "../jobs.js";
import * as law from "../laws.js";
import { clusters, equal, rows, type Size, series, unequal } from "../populations.js";
import { survey } from "../textbook/measurements.js";

const byCluster = { scheme: cluster("c") };
const byStratum = { scheme: stratified("s") };
const inBlocks = { scheme: blocks() };
const CLUSTERED = single(mean("x"), survey, byCluster);
const SHORT = { hard: "The series is only a few times as long as its memory." };

const levels = (size: Size, shape = (z: number): number => z) =>
  clusters(size, (r) => {
    const level = 0.55 * r.normal();
    return () => ({ x: shape(level + Math.sqrt(1 - 0.55 ** 2) * r.normal()) });
  });

const rates = (size: Size, p: law.Law) =>
  clusters(size, (r) => {
    const own = p.draw(r);
    return () => ({ x: r.flip(own) });
  });

/** Whole clusters are in one arm. */
const assigned = (size: Size, treated: number) =>
  clusters(size, (r, c, n) => {
    const [level, g] = [0.55 * r.normal(), Number(c < treated * n)];
    return () => ({ x: level + r.normal() + g, g });
  });

const tasks = clusters(equal(6), (r) => {
  const [ease, edge] = [r.normal(), 0.5 * r.normal()];
  return (j) => ({ g: j % 2, x: r.flip(law.expit(ease + (j % 2) * edge)) });
});

const sessions = clusters(unequal(4), (r) => {
  const taste = r.gamma(4) / 4;
  return () => ({ x: taste * r.poisson(2), y: 1 + r.poisson(1) });
});

/** Strata of equal size, whose levels are spread evenly about 0. */
const layers = (size: number, noise: law.Law) =>
  rows((r, i, n) => {
    const s = Math.floor(i / size);
    return { s, x: (2 * (s + 0.5) * size) / n - 1 + noise.draw(r) - noise.mean };
  });

const weighted = (each: law.Law) => rows((r) => ({ x: each.draw(r), w: Math.exp(0.7 * r.normal()) }));
const WEIGHTED = single(mean("x"), survey, { weight: "w" });

export const designs = family("design", [
  ["clusters", levels(equal(10)), CLUSTERED, [4, 8, 30], 0],
  ["unequal-clusters", levels(unequal(8)), CLUSTERED, [6, 12, 50], 0],
  ["skewed-clusters", levels(unequal(6), (z) => Math.exp(0.7 * z)), CLUSTERED, [15, 60], Math.exp(0.245)],
  ["clustered-rates", rates(equal(15), law.beta(3, 5)), CLUSTERED, [8, 30], 0.375],
  ["unequal-rates", rates(unequal(15), law.beta(2, 3)), CLUSTERED, [12, 40], 0.4],
  ["unequal-high-rates", rates(unequal(15), law.beta(6, 1)), CLUSTERED, [12, 40], 6 / 7],
  ["clustered-median", levels(unequal(6)), single(median("x"), undefined, byCluster), [12, 40], 0],
  ["clustered-ratio", sessions, single(ratio("x", "y"), (data) => survey(data, data.y), byCluster), [20, 100], 1],
  ["clustered-stream", levels(unequal(5)), streamed(mean("x"), survey, { cluster: "c" }), [15, 50], 0],
  ["assigned", assigned(unequal(6), 0.5), versus(mean("x"), undefined, byCluster), [12, 50], 1],
  ["few-treated", assigned(equal(8), 0.15), versus(mean("x"), undefined, byCluster), [20, 40], 1],
  ["shared-tasks", tasks, versus(mean("x"), undefined, byCluster), [15, 60], 0],
  ["strata-of-2", layers(2, law.normal()), single(mean("x"), survey, byStratum), [12, 60], 0],
  ["skewed-strata", layers(5, law.exponential()), single(mean("x"), survey, byStratum), [30, 100], 0],
  ["trimmed-strata", layers(3, law.normal(0, 0.5)), single(trimmedMean(0.25, "x"), undefined, byStratum), [24, 78], 0],
  ["median-strata", layers(4, law.normal()), single(median("x"), undefined, byStratum), [40, 120], 0],
  ["weights", weighted(law.gamma(4)), WEIGHTED, [25, 150], 4],
  ["weighted-rates", weighted(law.coin(0.2)), WEIGHTED, [60, 300], 0.2],
  ["ar0", series(0), single(mean("x"), undefined, inBlocks), [40, 200], 0],
  ["ar0.5", series(0.5), single(mean("x"), undefined, inBlocks), [60, 300], 0],
  ["ar0.9", series(0.9), single(mean("x"), undefined, inBlocks), [120, 500], 0],
  ["ar0.9-short", series(0.9), single(mean("x"), undefined, inBlocks), [30, 50], 0, SHORT],
  [
    "ar0.6-skewed",
    series(0.6, (z) => Math.exp(z / 2)),
    single(mean("x"), undefined, inBlocks),
    [100, 400],
    Math.exp(0.125),
  ],
  ["ar0.7-median", series(0.7), single(median("x"), undefined, inBlocks), [100, 400], 0],
  ["ar0.7-share", series(0.7, (z) => Number(z > 0)), single(mean("x"), undefined, inBlocks), [100, 400], 0.5],
]);
