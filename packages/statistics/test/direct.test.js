import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { cluster } from "@redeal/schemes";
import * as s from "@redeal/statistics";
import { expect, test } from "vitest";
import { prepare, randomOf, tableOf } from "./catalogue.js";

const resamples = 40_000;
const options = { interval: percentile(), seed: 1, resamples };
const counted = (statistic) => ({
  ...statistic,
  prepare: (table, context) => ({ ...statistic.prepare(table, context), direct: undefined }),
});

/** The Kolmogorov–Smirnov distance between two samples of one size. Equal values must be equal to the bit. */
function distance(first, second) {
  const [a, b] = [first.sort(), second.sort()];
  let most = 0;
  for (let i = 0, j = 0; i < a.length && j < b.length; ) {
    const next = Math.min(a[i], b[j]);
    while (a[i] === next) i++;
    while (b[j] === next) j++;
    most = Math.max(most, Math.abs(i - j) / a.length);
  }
  return most;
}

// Two samples of one law are further apart than this less than once in 100,000.
const BOUND = Math.sqrt(-Math.log(1e-5 / 2) / resamples);

test.each([2, 3, 10, 21, 128, 150])("direct draws have the law of counted resamples at n = %i", (n) => {
  const x = randomOf(n).fill(new Float64Array(n));
  for (const statistic of [s.median(), s.quantile(0.95), s.min(), s.max(), s.iqr()]) {
    const [quick, slow] = [statistic, counted(statistic)].map((each) => bootstrap(x, each, options).replicates());
    expect(distance(quick, slow), statistic.name).toBeLessThan(BOUND);
  }
});

test("quantiles in a list are drawn jointly", () => {
  const x = randomOf(1).fill(new Float64Array(30));
  const statistic = s.quantile([0.6, 0.5]);
  const [quick, slow] = [statistic, counted(statistic)].map((each) => {
    const result = bootstrap(x, each, options);
    const lower = result.replicates("quantile(0.5)");
    return result.replicates("quantile(0.6)").map((upper, b) => upper - lower[b]);
  });
  expect(distance(quick, slow)).toBeLessThan(BOUND);
});

test("direct draws respect a sample's rows, and are not offered for clusters or strata", () => {
  const x = [5, 1, 9, 3];
  const { direct } = prepare(s.max(), x);
  const table = tableOf(x);
  const law = direct({ table, rows: Int32Array.of(3, 1, 1) });
  const [random, out] = [randomOf(1), new Float64Array(1)];
  let hits = 0;
  for (let b = 0; b < resamples; b++) {
    law(random, out);
    hits += out[0] === 1 ? 1 : 0;
  }
  expect(Math.abs(hits / resamples - 8 / 27)).toBeLessThan(4 * Math.sqrt(0.25 / resamples));
  expect(direct({ table, strata: Int32Array.of(0, 2, 4) })).toBeUndefined();
  expect(direct({ table, units: { starts: Int32Array.of(0, 2), ends: Int32Array.of(2, 4) } })).toBeUndefined();
});

test("under clusters, weighing whole units gives the replicates that weighing rows does", () => {
  const x = randomOf(2).fill(new Float64Array(500));
  const data = { x, user: x.map((_, i) => (i * i) % 37) };
  const statistic = s.quantile(0.95);
  const byRows = {
    ...statistic,
    prepare(table, context) {
      const { terms, evaluate } = statistic.prepare(table, context);
      return { terms, evaluate: (draw, out) => evaluate({ weights: () => draw.weights() }, out) };
    },
  };
  const run = (each) => bootstrap(data, each, { ...options, resamples: 499, scheme: cluster("user") }).replicates();
  expect(run(statistic)).toEqual(run(byRows));
});
