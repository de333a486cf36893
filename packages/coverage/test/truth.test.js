import { fromFunction, fromSums } from "@redeal/core";
import { betweenGroups, coverage, fromData, populations } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import { coefficients } from "@redeal/regression";
import { blocks, cluster, stratified } from "@redeal/schemes";
import * as is from "@redeal/statistics";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const rowsOf = (statistic, population, options) =>
  coverage({ statistic, population, n: 20, interval: percentile(), trials: 1, resamples: 9, seed: 1, ...options }).rows;
const truthOf = (...design) => rowsOf(...design)[0];
const averageOf = (f) => (x) => x.reduce((sum, value) => sum + f(value), 0) / x.length;
const named = (name, f) => fromFunction({ name, compute: ([x]) => f(x) });
const plainVariance = (x) => {
  const centre = averageOf(Number)(x);
  return (averageOf((value) => (value - centre) ** 2)(x) * x.length) / (x.length - 1);
};

// Decimals are from scipy.stats.
test.each([
  ["variance", is.variance(), "lognormal(0,0.5)", Math.exp(0.25) * Math.expm1(0.25)],
  ["plain variance", plainVariance, "lognormal(0,0.5)", Math.exp(0.25) * Math.expm1(0.25)],
  ["plain maximum", (x) => Math.max(...x), "uniform", 1],
  ["maximum", is.max(), "beta(1,2)", 1],
  ["minimum", is.min(), "pareto(1,3)", 3],
  ["median", is.median(), "pareto(1)", 2],
  ["quantile", is.quantile(0.95), "gamma(2,3)", 14.231593555171731],
  ["quantile", is.quantile(0.95), "t(5)", 2.0150483733330233],
  ["quantile", is.quantile(0.95), "clustered(marginal=exponential)", Math.log(20)],
  ["kurtosis", is.kurtosis(), "lognormal", 110.93639217631153],
  ["sum", is.sum(), "exponential(2)", 10],
  ["mean", is.mean(), "bernoulli(0.0001)", 0.0001],
  ["mean", is.mean(), "ar1(0.5,gamma(3))", 3],
  ["sd", is.sd(), "normal(1e12,2)", 2],
  ["correlation", is.pearson(), "bivariateNormal(0.5)", 0.5],
  ["correlation", is.pearson(), "bivariateLognormal(0.5)", Math.expm1(0.5) / Math.expm1(1)],
  ["ratio", is.ratio("x", "y"), "bivariateExponential", 2],
  ["ratio", is.ratio("y", "x"), "bivariateExponential", 0.5],
  ["difference of means", betweenGroups(is.mean()), "twoGroups(exponential,gamma(3),2.25)", 2],
  ["lift in medians", betweenGroups(is.median(), "lift"), "twoGroups(lognormal,lognormal(1,2))", Math.E - 1],
  ["lift in means", betweenGroups(is.mean(), "lift"), "twoGroups(normal(-10,1),normal(-8,1))", 0.2],
])("the %s is exact: %#", (_, statistic, population, expected) => {
  const { truth, truthError, truthSource } = truthOf(statistic, population);
  expect([truthError, truthSource]).toEqual([0, "exact"]);
  expect(Math.abs(truth / expected - 1)).toBeLessThan(1e-12);
});

test("least-squares coefficients are exact, also under skewed and uneven errors", () => {
  const population = "linear(slopes=[2,-1],intercept=5,predictors=lognormal,errors=exponential,heteroskedasticity=1)";
  const rows = rowsOf(coefficients({ target: "y" }), population);
  expect(rows.map(({ term, truth, truthSource }) => [term, truth, truthSource])).toEqual([
    ["(intercept)", 5, "exact"],
    ["x1", 2, "exact"],
    ["x2", -1, "exact"],
  ]);
});

test.each([
  [
    "a mean of absolute values that is called mean",
    named("mean", averageOf(Math.abs)),
    "normal",
    Math.sqrt(2 / Math.PI),
  ],
  [
    "a mean clipped far out",
    named(
      "mean",
      averageOf((x) => Math.min(x, 1e4)),
    ),
    "pareto(1)",
    1 + Math.log(1e4),
  ],
  ["a quartile under a huge offset", (x) => x.sort()[x.length >> 2], "normal(1e9,1)", 1e9 - 0.6744897501960817],
  ["a rare event", averageOf((x) => Number(x > 3)), "normal", 0.0013498980316300933],
  ["a geometric mean", is.geometricMean(), "lognormal(1,1)", Math.E],
  ["Spearman's correlation", is.spearman(), "bivariateNormal(0.5)", (6 / Math.PI) * Math.asin(0.25)],
  ["a mean from a generator", is.mean(), (n, random) => Array.from({ length: n }, () => random.next() ** 2), 1 / 3],
])("%s is simulated to within its stated error, which is negligible", (_, statistic, population, expected) => {
  const { truth, truthError, truthSource } = truthOf(statistic, population);
  expect(truthSource).toBe("simulated");
  expect(Math.abs(truth - expected)).toBeLessThan(4 * truthError);
  expect(truthError).toBeLessThan(0.004 * Math.min(10, Math.abs(expected)));
});

test("a statistic that throws outside its domain still gets its truth", () => {
  const positiveMean = (x) => {
    if (x.some((value) => value < 0)) throw new RangeError("negative");
    return averageOf(Number)(x);
  };
  const { truth, truthError } = truthOf(positiveMean, "uniform");
  expect(Math.abs(truth - 0.5)).toBeLessThan(4 * truthError);
});

test("the largest absolute value is not taken for the maximum", () => {
  const { truth } = truthOf((x) => Math.max(...x.map(Math.abs)), "uniform(-1.001,1)");
  expect(truth).toBeGreaterThan(1.0005);
});

test.each([
  [is.mean(), "pareto(1)", /no finite mean/],
  [averageOf(Number), "t(1)", /no finite mean/],
  [is.variance(), "t(2)", /no finite variance/],
  [is.max(), "normal", /no finite maximum/],
  [is.min(), "t(4)", /no finite minimum/],
  [is.max(), "gamma(2)", /no finite maximum/],
  [averageOf((x) => 2 * x), "pareto(1)", /does not settle/],
  [(x) => x.reduce((most, value) => Math.max(most, value * value), 0), "exponential", /does not settle/],
])("a truth that does not exist is an error: %#", (statistic, population, message) => {
  expect(thrown(() => truthOf(statistic, population))).toMatchObject({
    code: "NO_TRUTH",
    message: expect.stringMatching(message),
  });
});

test("a given truth wins, and the rest are worked out", () => {
  expect(truthOf(is.mean(), "t(1)", { truth: 0 })).toMatchObject({ truth: 0, truthSource: "given" });
  const truths = (truth) => rowsOf(is.quantile([0.25, 0.5]), "uniform", { truth }).map((row) => row.truth);
  expect(truths({ "quantile(0.5)": 7 })).toEqual([0.25, 7]);
  expect(truths(({ term, n }) => (term === "quantile(0.25)" ? n : undefined))).toEqual([20, 0.5]);
});

describe("your own data as the population", () => {
  const values = [1, 2, 3, 5, 9, 20];
  const meanSquare = fromSums({
    name: "variance",
    prepare: (x) => ({ features: [x.map((v) => v * v)], combine: (sums, weight) => sums[0] / weight }),
  });

  test.each([
    ["variance has divisor n", is.variance(), 380 / 9],
    ["plain variance has too", plainVariance, 380 / 9],
    ["median is the data's", is.median(), 4],
    ["maximum is the data's", (x) => Math.max(...x), 20],
    ["total is that of n rows", is.sum(), (20 * 40) / 6],
    ["standard error is that of n rows", (x) => Math.sqrt(plainVariance(x) / x.length), Math.sqrt(380 / 9 / 20)],
    ["statistic is not judged by its name", meanSquare, 520 / 6],
  ])("the %s", (title, statistic, expected) => {
    const { truth, truthSource } = truthOf(statistic, fromData(values));
    expect(truthSource).toBe("data");
    expect(Math.abs(truth / expected - 1)).toBeLessThan(title.includes("error") ? 1e-3 : 1e-7);
  });

  function samplesOf(population, options) {
    const seen = [];
    const spy = (sample) => ({ lower: -seen.push(sample), upper: 0 });
    const { rows } = coverage({
      statistic: is.mean("score"),
      population,
      interval: spy,
      trials: 30,
      seed: 1,
      ...options,
    });
    return { seen, row: rows[0] };
  }

  const school = ["a", "a", "b", "b", "b", "c", "d", "d"];
  const data = { score: [1, 1, 2, 2, 2, 3, 4, 4], school, region: school.map((id) => (id < "c" ? "north" : "south")) };
  const clustersOf = (sample) => {
    const groups = new Map();
    for (const [i, id] of sample.school.entries()) groups.set(id, `${groups.get(id) ?? ""}${sample.score[i]}`);
    return [...groups.values()];
  };

  test("clusters are drawn whole, and one drawn twice counts as two", () => {
    const { seen, row } = samplesOf(fromData(data), { scheme: cluster("school") });
    expect(row.n).toBe(4);
    for (const clusters of seen.map(clustersOf)) {
      expect(clusters).toHaveLength(4);
      for (const rows of clusters) expect(["11", "222", "3", "44"]).toContain(rows);
    }
    expect(seen.some((sample) => new Set(clustersOf(sample)).size < 4)).toBe(true);
  });

  test("strata keep their labels and their share", () => {
    for (const sample of samplesOf(fromData(data), { scheme: stratified("region"), n: 16 }).seen) {
      expect(sample.region.filter((region) => region === "north")).toHaveLength(10);
    }
    for (const sample of samplesOf(fromData(data), { scheme: cluster("school", { strata: "region" }) }).seen) {
      expect(clustersOf(sample).map((rows) => rows < "3")).toEqual([true, true, false, false]);
      expect(new Set(sample.region)).toEqual(new Set(["north", "south"]));
    }
  });

  test("the data's own scheme can differ from the one that is studied", () => {
    const { seen, row } = samplesOf(fromData(data, { scheme: cluster("school") }));
    expect(row).toMatchObject({ n: 4, scheme: "iid" });
    expect(seen.map(clustersOf).every((clusters) => clusters.length === 4)).toBe(true);
  });

  test("a series is drawn in stretches", () => {
    const series = fromData({ score: Array.from({ length: 60 }, (_, i) => i) });
    for (const { score } of samplesOf(series, { scheme: blocks({ length: 5 }) }).seen) {
      expect(score.every((value, i) => i % 5 === 0 || value === (score[i - 1] + 1) % 60)).toBe(true);
    }
  });

  test("a missing value is an error, or is dropped and reported", () => {
    const rows = [...values, null].map((score) => ({ score, note: null }));
    expect(thrown(() => truthOf(is.mean("score"), fromData(rows))).code).toBe("MISSING_VALUE");
    const population = fromData(rows, { missing: "drop" });
    const study = coverage({ statistic: is.mean("score"), population, interval: percentile(), trials: 2 });
    expect([study.rows[0].n, study.diagnostics[0].code]).toEqual([6, "DROPPED_ROWS"]);
  });

  test("a built-in population is no data", () => {
    expect(thrown(() => truthOf(is.mean(), fromData(populations.normal()))).code).toBe("INVALID_DATA");
  });
});
