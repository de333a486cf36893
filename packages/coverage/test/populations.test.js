import { coverage, parsePopulation, populations, sampleFrom } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import * as is from "@redeal/statistics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const N = 40_000;
const average = (x) => x.reduce((sum, value) => sum + value, 0) / x.length;

/** Whether the mean of independent values is within four standard errors of `expected`. */
function expectMean(values, expected) {
  const centre = average(values);
  const error = Math.sqrt(average(values.map((value) => (value - centre) ** 2)) / values.length);
  expect(Math.abs(centre - expected)).toBeLessThanOrEqual(4 * error);
}

const truths = (statistic, population) =>
  coverage({ statistic, population, n: 50, interval: percentile(), trials: 1, resamples: 9 }).rows.map(
    (row) => row.truth,
  );

// Mean, variance, skewness, excess kurtosis and the 0.9 quantile, from scipy.stats.
test.each([
  ["normal(3,2)", 3.0, 4.0, 0.0, 0.0, 5.56310313109],
  ["lognormal(1,0.5)", 3.08021684892, 2.69475812434, 1.75018965507, 5.89844567378, 5.15917035562],
  ["uniform(-1,3)", 1.0, 1.33333333333, 0.0, -1.2, 2.6],
  ["exponential(2)", 0.5, 0.25, 2.0, 6.0, 1.1512925465],
  ["gamma(0.5,3)", 1.5, 4.5, 2.82842712475, 12.0, 4.05831518114],
  ["beta(2,5)", 0.28571428571, 0.02551020408, 0.596284794, -0.12, 0.51031630655],
  ["t(9)", 0.0, 1.28571428571, 0.0, 1.2, 1.3830287384],
  ["pareto(9,2)", 2.25, 0.08035714286, 2.93972367896, 16.75555555556, 2.58309933003],
  ["bernoulli(0.2)", 0.2, 0.16, 1.5, 0.25, 1.0],
])("%s has SciPy's parameters, and its samples agree", (name, ...expected) => {
  const found = truths([is.mean(), is.variance(), is.skewness(), is.kurtosis(), is.quantile(0.9)], name);
  for (const [i, value] of found.entries()) expect(value).toBeCloseTo(expected[i], 9);
  const { value } = sampleFrom(parsePopulation(name), N, 1);
  expectMean(value, expected[0]);
  expectMean(
    value.map((x) => (x - expected[0]) ** 2),
    expected[1],
  );
  if (!name.startsWith("bernoulli"))
    expectMean(
      value.map((x) => x <= expected[4]),
      0.9,
    );
});

test.each(["bivariateNormal(-0.3)", "bivariateLognormal(0.5)", "bivariateExponential"])(
  "%s has its stated covariance",
  (name) => {
    const { x, y } = sampleFrom(parsePopulation(name), N, 1);
    const [meanX, meanY, covariance] = truths([is.mean("x"), is.mean("y"), is.covariance()], name);
    expectMean(
      x.map((value, i) => (value - meanX) * (y[i] - meanY)),
      covariance,
    );
  },
);

test("a linear model's errors have mean 0, and grow with the predictor if asked", () => {
  const model = populations.linear({
    slopes: [2],
    intercept: 1,
    errors: populations.exponential(),
    heteroskedasticity: 1,
  });
  const { x, y } = sampleFrom(model, N, 1);
  const scaled = y.map((value, i) => (value - 1 - 2 * x[i]) / Math.abs(x[i]));
  expectMean(scaled, 0);
  expectMean(
    scaled.map((value) => value ** 2),
    1,
  );
});

test("two groups have their own sizes and laws", () => {
  const { value, group } = sampleFrom(parsePopulation("two-groups(uniform(0,1),uniform(2,3),2.25)"), 40, 1);
  expect(group).toEqual([...Array(40).fill("a"), ...Array(90).fill("b")]);
  expect(value.every((x, i) => x > 2 === i >= 40)).toBe(true);
});

test("clusters have unequal sizes and the stated correlation", () => {
  const { value, cluster } = sampleFrom(populations.clustered({ icc: 0.4, sizes: [2, 4] }), 10_000, 1);
  const starts = [...cluster.keys()].filter((i) => cluster[i] !== cluster[i - 1]);
  expect(starts).toHaveLength(10_000);
  expect(new Set(starts.slice(1).map((start, k) => start - starts[k]))).toEqual(new Set([2, 3, 4]));
  expectMean(
    starts.map((i) => value[i] * value[i + 1]),
    0.4,
  );
  expectMean(
    starts.map((i) => value[i] ** 2),
    1,
  );
});

test("an AR(1) is stationary from its first value", () => {
  const series = Array.from({ length: 3000 }, (_, seed) => sampleFrom(populations.ar1(0.8), 3, seed).value);
  expectMean(
    series.map(([first]) => first ** 2),
    1,
  );
  expectMean(
    series.map(([, , third]) => third ** 2),
    1,
  );
  expectMean(
    series.map(([first, , third]) => first * third),
    0.64,
  );
});

describe("parsePopulation", () => {
  test.each([
    [" LogNormal ( 0 , .5 ) ", "lognormal(0,0.5)"],
    ["normal(sd=2e-3)", "normal(0,0.002)"],
    ["bivariate-normal", "bivariateNormal(0.5)"],
    ["clustered(icc=0.5, sizes=[2, 20], marginal=t(5))", "clustered(icc=0.5,sizes=[2,20],marginal=t(5))"],
  ])("reads %s", (text, name) => {
    expect(parsePopulation(text).name).toBe(name);
  });

  test("reads back every name, to the same samples", () => {
    const size = fc.double({ min: 0.5, max: 1e6, noNaN: true });
    const property = fc.property(size, size, fc.double({ min: 0.01, max: 0.99, noNaN: true }), (a, b, share) => {
      const { normal, gamma, bernoulli, twoGroups, ar1, linear } = populations;
      const made = [twoGroups(normal(-a, b), gamma(a, b)), ar1(-share, bernoulli(share)), linear({ slopes: [a, -b] })];
      for (const each of made) expect(sampleFrom(parsePopulation(each.name), 3, 1)).toEqual(sampleFrom(each, 3, 1));
    });
    fc.assert(property, { seed: 1, numRuns: 20 });
  });

  test.each([
    ["lognromal(0,1)", /Did you mean "lognormal"/],
    ["constructor", /no population/],
    ["normal(0,1", /expected "," or "\)", but found the end/],
    ["normal(0,1,2)", /too many/],
    ["normal(0,-1)", /sd must be a number above 0/],
    ["normal(0,,1)", /expected a number/],
    ["normal(0,1)x", /expected the end/],
    ["normal(men=1)", /Did you mean "mean"/],
    ["normal(1,mean=1)", /twice/],
    ["normal(1e999)", /finite/],
    ["t", /degrees of freedom/],
    ["uniform(2,1)", /above its low end/],
    ["clustered(0.3)", /by name/],
    ["clustered(ic=0.3)", /Did you mean "icc"/],
    ["clustered(sizes=[9,2])", /in order/],
    ["ar1(0.5,clustered)", /one column/],
    ["linear(errors=t(1))", /has a mean/],
    ["", /expected a name/],
    ["ar1(0,".repeat(1000), /at most/],
  ])("refuses bad text %#", (text, message) => {
    expect(thrown(() => parsePopulation(text))).toMatchObject({
      name: "RedealError",
      message: expect.stringMatching(message),
    });
  });
});
