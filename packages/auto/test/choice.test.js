import { auto } from "@redeal/auto";
import { bootstrap, bootstrapAsync, fromFunction } from "@redeal/core";
import { parsePopulation, sampleFrom } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import { auc, iqr, max, mean, median, min, quantile } from "@redeal/statistics";
import { describe, expect, test } from "vitest";
import { hardCase, thrown } from "../../tooling/fixtures.js";

const sample = (population, n) => sampleFrom(parsePopulation(population), n, 1).value;
const x = sample("gamma(4)", 30);
const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
const run = (data, statistic, more) =>
  bootstrap(data, statistic, { interval: auto(), resamples: 399, seed: 1, ...more });
const codes = (result) => result.diagnostics.map(({ code }) => code);
const ends = ({ lower, upper }) => [lower, upper];

test.each([
  ["jackknife-t", "a small sample's mean", x, mean()],
  ["jackknife-t", "a plain mean", x, average],

  ["order-statistic", "a median", x, median()],
  ["endpoint", "a maximum", x, max()],
  ["edge", "a plain range", x, (v) => Math.max(...v) - Math.min(...v)],
  ["endpoint", "a plain tied extreme", [-9, 9, 1, 2, 3, 4, 5, 6], (v) => Math.max(...v.map(Math.abs))],
  ["binomial", "a mean of 0s and 1s", [0, 1, 1, 0, 1], mean()],
  ["expanded-percentile", "an interquartile range", x, iqr()],
  ["expanded-percentile", "a plain log median", x, (v) => Math.log(v.sort()[v.length >> 1])],
])("it uses %s for %s, and says why", (method, _, data, statistic) => {
  const [term] = run(data, statistic).terms;
  expect(term.method).toBe(method);
  expect(term.reason).toMatch(/, so /);
  expect(term.lower).toBeLessThan(term.upper);
});

test("it follows a statistic's preference, and never its name", () => {
  const compute = ([values]) => average(values);
  expect(run(x, fromFunction({ compute, traits: { preferred: percentile() } })).terms[0].method).toBe("percentile");
  expect(ends(run(x, fromFunction({ compute, name: "max" })))).toEqual(ends(run(x, average)));
});

describe("a plain function gets the interval of the statistic that it computes", () => {
  test.each([
    ["max", (v) => Math.max(...v), max()],
    ["min", (v) => Math.min(...v), min()],
    ["median", (v) => v.sort()[v.length >> 1], median()],
    ["95th percentile", (v) => v.sort()[Math.ceil(0.95 * v.length) - 1], quantile(0.95)],
  ])("%s", (_, plain, builtIn) => {
    expect(ends(run(x, plain))).toEqual(ends(run(x, builtIn)).map((end) => expect.closeTo(end, 9)));
  });

  test.each([4, 100, -1])("the share above %d", (cut) => {
    const above = (values) => values.map((value) => Number(value > cut));
    expect(ends(run(x, (v) => average(above(v))))).toEqual(ends(run(above(x), mean())));
  });

  test("also when it is asynchronous", async () => {
    const result = await bootstrapAsync(x, async (v) => Math.max(...v), { interval: auto(), resamples: 99, seed: 1 });
    expect(ends(result)).toEqual(ends(run(x, max())));
  });
});

test("a function that rejects made-up data still gets an interval", () => {
  const strict = (values) => {
    if (!values.every((value) => x.includes(value))) throw new Error("unknown value");
    return average(values);
  };
  expect(ends(run(x, strict))).toEqual(ends(run(x, average)));
});

test("a large sample costs a bounded number of extra calls", () => {
  let calls = 0;
  const counted = (values) => {
    calls++;
    return average(values);
  };
  run(sample("lognormal(0,2)", 10_000), counted, { resamples: 99 });
  // The resamples, 2,000 jackknife groups, and a few calls for the estimate and the probes.
  expect(calls).toBeLessThan(99 + 2000 + 10);
});

test("a count of distinct values is refused", () => {
  expect(thrown(() => run(x, (v) => new Set(v).size)).code).toBe("NO_VALID_INTERVAL");
});

test("a perfect score is not taken as certain", () => {
  const label = Array.from({ length: 30 }, (_, i) => Number(i >= 20));
  const result = run({ label, score: label.map((_, i) => i) }, auc("score", "label"));
  // Ten positives that each beat every negative with chance 0.025^(1/10) bound it from below, whatever the scores' law.
  expect(result.lower).toBeGreaterThan(0.025 ** (1 / 10));
  expect([result.lower < 0.9, result.upper]).toEqual([true, 1]);
});

describe("hard cases", () => {
  test("constant 0/1 data gets a binomial interval, and other constant data a warning", () => {
    const { input, expected } = hardCase("constant-data");
    for (const statistic of [mean(), average]) {
      expect(ends(run(input.x, statistic))).toEqual([expect.closeTo(expected.clopper_pearson[0], 12), 1]);
    }
    const constant = run(
      input.x.map(() => 0.1),
      mean(),
    );
    expect(ends(constant)).toEqual([0.1, 0.1]);
    expect(codes(constant)).toContain("DEGENERATE");
  });

  test("a median with a flat jackknife has finite ends", () => {
    const { lower, upper } = run(hardCase("flat-jackknife").input.x, median());
    expect(lower).toBeCloseTo(2, 0);
    expect(upper).toBeCloseTo(8, 0);
  });

  test("a proportion mirrors", () => {
    const { x: hits } = hardCase("ties-in-z0").input;
    expect(
      run(
        hits.map((hit) => 1 - hit),
        mean(),
      ).upper,
    ).toBeCloseTo(1 - run(hits, mean()).lower, 12);
  });

  test.each([
    ["bca-quadratic", 200_000],
    ["fewer-replicates-than-rows", 1200],
  ])("%s", (name, length) => {
    const { input, expected } = hardCase(name);
    const result = run(
      Array.from({ length }, (_, i) => (i % 100) ** 2),
      mean(),
      { resamples: input.B },
    );
    for (const [i, end] of (expected.approx_interval ?? expected.normal_approx_interval).entries()) {
      expect(Math.abs(ends(result)[i] - end)).toBeLessThan(expected.interval_tolerance);
    }
  });

  test("a missing class is counted", () => {
    const { label, score } = hardCase("class-missing").input;
    const result = run({ label, score }, auc("score", "label"));
    expect(codes(result)).toContain("FAILED_REPLICATES");
    expect(result.lower).toBeGreaterThanOrEqual(0);
    expect(result.upper).toBeLessThanOrEqual(1);
  });
});
