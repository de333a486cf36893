import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { fixturePath } from "../../tooling/fixtures.js";
import { folder } from "./run.js";

const { json, run } = folder();
const { regression, coverage, replicatesAtMaximum } = json("demo");
const term = (name) => regression.terms.find(({ term }) => term === name);

/** Whether a measured share is within four standard errors of `expected`, which is itself rounded by `rounding`. */
const near = (share, expected, trials, rounding = 0) =>
  Math.abs(share - expected) < 4 * Math.sqrt((expected * (1 - expected)) / trials) + rounding;

test("its data is the published data", () => {
  expect(readFileSync(new URL("../data/diabetes.csv", import.meta.url))).toEqual(
    readFileSync(fixturePath("diabetes.csv")),
  );
});

test("the coefficients have their converged bands", () => {
  const { estimate, lower, upper, monteCarloError, method } = term("bmi");
  expect([estimate.toFixed(2), method]).toEqual(["24.73", "percentile"]);
  // The converged ends are known to one decimal.
  expect(Math.abs(lower - 18.3)).toBeLessThan(4 * monteCarloError.lower + 0.05);
  expect(Math.abs(upper - 31.0)).toBeLessThan(4 * monteCarloError.upper + 0.05);
  const crossing = regression.terms.filter(({ crossesZero }) => crossesZero).map(({ term }) => term);
  expect(crossing).toEqual(["age", "s1", "s2", "s3", "s4", "s6"]);
  expect(term("s1").upper / (term("s1").upper - term("s1").lower)).toBeLessThan(0.05);
});

test("the out-of-bag share and RMSE are the known ones", () => {
  const { share, rmse } = regression.oob;
  expect(near(share, (1 - 1 / 442) ** 442, 442 * regression.resamples)).toBe(true);
  // Scores have a spread of 2.35, so a 2.5% quantile of 19,999 is good to 0.045; the figures are rounded to 0.05.
  const gaps = [rmse.mean - 55.4, rmse.lower - 50.8, rmse.upper - 60.0];
  expect(Math.max(...gaps.map(Math.abs))).toBeLessThan(4 * 0.045 + 0.05);
});

test("the percentile interval holds for a mean and fails for a variance and a maximum, where the default does better", () => {
  const [mean, autoMean, variance, autoVariance, maximum, autoMaximum] = coverage.rows;
  expect(coverage.rows.map(({ n, method }) => `${n} ${method}`).join()).toBe(
    "100 percentile,100 auto,10 percentile,10 auto,40 percentile,40 auto",
  );
  expect(near(mean.coverage, 0.945, 2000, 0.0005)).toBe(true);
  expect(near(variance.coverage, 0.61, 2000, 0.005)).toBe(true);
  expect(maximum).toMatchObject({ coverage: 0, truthBelow: 0, truthAbove: 2000 });
  expect(near(replicatesAtMaximum, 1 - (1 - 1 / 40) ** 40, 199_999)).toBe(true);
  expect(near(autoMean.coverage, 0.95, 2000)).toBe(true);
  expect(autoVariance.coverage).toBeGreaterThan(variance.coverage + 4 * variance.standardError);
  expect(autoMaximum.coverage).toBeGreaterThan(0.92);
});

test("the text credits the data, gives each case's n, and says that s1 is a close call", () => {
  const text = run("demo").stdout.replace(/\s+/g, " ");
  for (const words of ["Efron, Hastie", "s1 only barely crosses zero", "n = 100", "n = 10", "n = 40"]) {
    expect(text).toContain(words);
  }
});
