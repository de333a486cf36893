import { auto } from "@redeal/auto";
import { bootstrap } from "@redeal/core";
import { coverage } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import { bayesian, blocks, cluster, stratified } from "@redeal/schemes";
import { iqr, max, mean, median, min, pearson, quantile, sd, variance } from "@redeal/statistics";
import fc from "fast-check";
import { expect, test } from "vitest";

const average = (x) => x.reduce((sum, value) => sum + value) / x.length;
const run = (data, statistic, scheme) =>
  bootstrap(data, statistic, { interval: auto(), resamples: 199, seed: 1, scheme });
const check = (...parts) => fc.assert(fc.property(...parts), { seed: 1, numRuns: 60 });

// Whole numbers, so that shifts are exact; tied, skewed, and never all 0 or 1, which would make them a proportion.
const samples = fc
  .array(fc.oneof(fc.integer({ min: 2, max: 5 }), fc.integer({ min: 2, max: 1000 })), {
    minLength: 4,
    maxLength: 80,
    size: "max",
  })
  .filter((x) => new Set(x).size > 1);

function expectEnds(result, expected, slack) {
  for (const [i, end] of [result.lower, result.upper].entries()) {
    if (Number.isFinite(expected[i])) expect(Math.abs(end - expected[i])).toBeLessThanOrEqual(slack);
    else expect(end).toBe(expected[i]);
  }
}

const locations = [
  ["mean", mean(), mean()],
  ["plain mean", average, average],
  ["quantile", quantile(0.75), quantile(0.25)],
  ["max", max(), min()],
];

test.each(locations)("the interval for a %s follows a shift, a scale and a mirror", (_, statistic, mirrored) => {
  check(samples, fc.constantFrom(2 ** -500, 1e-9, 3, 2 ** 500), (x, scale) => {
    const { lower, upper } = run(x, statistic);
    expectEnds(
      run(
        x.map((v) => v + 1e9),
        statistic,
      ),
      [lower + 1e9, upper + 1e9],
      1e-3,
    );
    expectEnds(
      run(
        x.map((v) => v * scale),
        statistic,
      ),
      [lower * scale, upper * scale],
      1e-6 * scale,
    );
    expectEnds(
      run(
        x.map((v) => -v),
        mirrored,
      ),
      [-upper, -lower],
      1e-6,
    );
  });
});

test.each([
  ["sd", sd()],
  ["iqr", iqr()],
])("the interval for the %s ignores a shift, and follows a scale", (_, statistic) => {
  check(samples, (x) => {
    const { lower, upper } = run(x, statistic);
    expectEnds(
      run(
        x.map((v) => 1e12 + 4 * v),
        statistic,
      ),
      [4 * lower, 4 * upper],
      1e-6 * upper,
    );
  });
});

const LEVELS = [1e-9, 0.1, 0.5, 0.8, 0.95, 0.99, 0.999999, 1 - 1e-15];
const statistics = [
  mean("x"),
  mean("hit"),
  variance("x"),
  median("x"),
  quantile(0.9, "x"),
  max("x"),
  iqr("x"),
  pearson("x", "at"),
];

test.each([undefined, cluster("id"), stratified("half"), blocks({ length: 2 }), bayesian()])(
  "intervals are nested and in range, under scheme %#",
  (scheme) => {
    check(samples, fc.constantFrom(...statistics), (x, statistic) => {
      const at = x.map((_, i) => i);
      const data = {
        x,
        at,
        hit: x.map((v) => Number(v > 5)),
        id: at.map((i) => Math.floor(Math.sqrt(i))),
        half: at.map((i) => i % 2),
      };
      let result;
      try {
        result = run(data, statistic, scheme);
      } catch (error) {
        // Up to nine rows make at most three clusters or blocks, where a deletion can leave nothing to measure.
        expect([error.code, x.length <= 9]).toEqual(["TOO_FEW_UNITS", true]);
        return;
      }
      const nested = LEVELS.map((level) => result.interval({ level }));
      const ends = [...nested.map(({ lower }) => lower).reverse(), ...nested.map(({ upper }) => upper)];
      for (let i = 1; i < ends.length; i++) expect(ends[i]).toBeGreaterThanOrEqual(ends[i - 1]);
      if (statistic.name === "variance") expect(ends[0]).toBeGreaterThanOrEqual(0);
      if (statistic.name === "pearson") expect(Math.max(-ends[0], ends.at(-1))).toBeLessThanOrEqual(1);
    });
  },
);

function measure(statistic, population, n, more) {
  const study = { statistic, population, n, interval: [auto(), percentile()], trials: 1000, resamples: 399, seed: 1 };
  return coverage({ ...study, ...more }).rows;
}

test.each([
  ["a skewed mean", mean(), "exponential", 10],
  ["a variance", variance(), "normal", 10],
  ["a variance of skewed data", variance(), "exponential", 100],
  ["a correlation", pearson("x", "y"), "bivariateNormal(0.5)", 20],
  ["a mean of 8 clusters", mean(), "clustered", 8, { scheme: cluster("cluster") }],
  ["the mean of a series", mean(), "ar1(0.5)", 200, { scheme: blocks() }],
  [
    "a mean over strata of two",
    mean("x"),
    (n, random) => ({ g: Array.from({ length: n }, (_, i) => i >> 1), x: random.fill(new Float64Array(n)) }),
    40,
    { scheme: stratified("g"), truth: 0.5 },
  ],
])("it covers %s, where the percentile interval falls short", (_, statistic, population, n, more = {}) => {
  const [chosen, plain] = measure(statistic, population, n, more);
  // Four standard errors: a method that covers 95% fails for under 1 seed in 10,000.
  const slack = 4 * Math.sqrt((0.95 * 0.05) / 1000);
  expect(Math.abs(chosen.coverage - 0.95)).toBeLessThan(slack);
  expect(plain.coverage).toBeLessThan(chosen.coverage - 0.01);
});

test("it falls short for the variance of a small lognormal sample, with the truth above", () => {
  const [chosen] = measure(variance(), "lognormal(0,1)", 10);
  expect(chosen.coverage).toBeLessThan(0.9);
  expect(chosen.truthAbove).toBeGreaterThan(4 * chosen.truthBelow);
});
