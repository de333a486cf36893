import { assertCoverage, coverage, parsePopulation, sampleFrom } from "@redeal/coverage";
import * as r from "redeal";
import { expect, test } from "vitest";

const exponential = r.parametric("exponential");
const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
// Its standard deviation is a third of its mean, so the exponential that is fitted to it has three times as much.
const x = sampleFrom(parsePopulation("gamma(9)"), 50, 1).value;
const run = (statistic, more, data = x) =>
  r.bootstrap(data, statistic, { scheme: exponential, resamples: 1999, seed: 1, ...more });

test.each([r.sd(), r.cv()])("the default covers the $name, which the exponential is not fitted by", (statistic) => {
  const study = {
    statistic,
    population: "exponential",
    n: 30,
    scheme: exponential,
    resamples: 199,
    trials: 500,
    seed: 1,
  };
  assertCoverage(coverage({ ...study, interval: r.auto() }), { atLeast: 0.94, atMost: 0.96 });
});

test.each([
  ["a standard deviation", r.sd(), average(x)],
  ["a median", r.median(), Math.LN2 * average(x)],
  ["a function of terms", r.derive([r.sd(), r.mean()], ([sd, mean]) => sd / mean), 1],
  ["a plain function", (values) => average(values.map((value) => value * value)), 2 * average(x) ** 2],
])("the errors of %s are measured from the model's value", (_, statistic, truth) => {
  const result = run(statistic, { interval: r.basic() });
  const replicates = new r.Distribution(result.replicates());
  // The basic interval is the estimate, less those errors. Its origin has a Monte Carlo error of about 0.03 standard errors.
  const origin = result.lower - result.estimate + replicates.quantile(0.975);
  expect(Math.abs(origin - truth)).toBeLessThan(0.12 * replicates.sd);
  expect(Math.abs(result.estimate - truth)).toBeGreaterThan(replicates.sd);
});

test.each([
  ["a mean", r.mean()],
  ["a total", r.sum()],
  ["a plain total", (values) => values.length * average(values)],
  ["a function of so many values only", (values) => (values.length === 50 ? average(values) : values.nothing())],
])("%s, which the model reproduces, keeps the textbook's ends", (_, statistic) => {
  const result = run(statistic, { interval: r.basic() });
  expect(result.lower).toBeCloseTo(2 * result.estimate - new r.Distribution(result.replicates()).quantile(0.975), 9);
});

test.each([r.auto(), r.normal(), r.bca(), r.calibrated({ inner: 19 })])(
  "$name gives the same bits on workers, and when a run is extended",
  async (interval) => {
    const [options, ends] = [{ interval, resamples: 499 }, ({ lower, upper }) => [lower, upper]];
    const expected = ends(run(r.sd(), options));
    expect(ends(run(r.sd(), { interval, resamples: 99 }).extend(499))).toEqual(expected);
    const executor = r.workers({ threads: 2 });
    expect(ends(await r.bootstrapAsync(x, r.sd(), { ...options, scheme: exponential, seed: 1, executor }))).toEqual(
      expected,
    );
  },
);

test.each([r.basic, r.bca, r.normal, r.studentized, r.calibrated])("%o bounds a quantile under a model", (interval) => {
  const { lower, upper } = run(r.median(), { scheme: r.parametric("gamma"), interval: interval(), resamples: 199 });
  // The median of a gamma of shape 9, whose estimate from 50 rows has a standard error of 0.52.
  expect(Math.abs((lower + upper) / 2 - 8.669)).toBeLessThan(4 * 0.52);
  expect(upper - lower).toBeGreaterThan(2 * 0.52);
  expect(upper - lower).toBeLessThan(8 * 0.52);
});

test("a derived term may refuse the model's values, which no resample gave it", () => {
  let refusing = false;
  const ratio = ([sd, mean]) => (refusing ? sd.nothing() : sd / mean);
  const result = run(r.derive([r.sd(), r.mean()], ratio), { interval: r.percentile() });
  refusing = true;
  const reflected = 2 * result.estimate - new r.Distribution(result.replicates()).quantile(0.975);
  expect(result.interval(r.basic()).lower).toBeCloseTo(reflected, 9);
});
