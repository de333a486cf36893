import { assertCoverage, coverage } from "@redeal/coverage";
import * as r from "redeal";
import { expect, test } from "vitest";

// R's `aircondit` (Proschan 1963) and the heights in `women`. The textbook's ends are from R's qchisq, qgamma and qt.
const hours = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const heights = Array.from({ length: 15 }, (_, i) => 58 + i);
const events = (count, n) => Array.from({ length: n }, (_, i) => Number(i < count));
const run = (data, statistic, family, resamples = 9999) =>
  r.bootstrap(data, statistic, { scheme: r.parametric(family), resamples, seed: 1 });

test.each([
  ["an exponential mean", hours, r.mean(), "exponential", [65.8976, 209.1741]],
  ["a normal standard deviation", heights, r.sd(), "normal", [3.27417, 7.053]],
  ["a normal mean", heights, r.mean(), "normal", [62.5234, 67.4766]],
  ["a Poisson total of no events", events(0, 10), r.sum(), "poisson", [0, 2.511943]],
  ["a Poisson total of 3 events in many rows", events(3, 2000), r.sum(), "poisson", [0.844935, 8.006382]],
])("%s is near its textbook interval", (_, data, statistic, family, [lower, upper]) => {
  const result = run(data, statistic, family);
  // An end's Monte Carlo error is at most 4% of the width, from 313 models.
  const allowed = 3 * 0.04 * (upper - lower);
  expect(Math.abs(result.lower - lower)).toBeLessThan(allowed);
  expect(Math.abs(result.upper - upper)).toBeLessThan(allowed);
});

test("a total of counts is never negative", () => {
  expect(run(events(1, 10), r.sum(), "poisson").lower).toBe(0);
});

test.each(["normal", "exponential", "gamma", "poisson"])("the %s family lets a mean of 0s and 1s pass 1", (family) => {
  expect(run(events(5, 6), r.mean(), family, 999).upper).toBeGreaterThan(1);
});

test("a family of one's own leaves that mean a proportion", () => {
  const coin = (values) => {
    const p = values.reduce((sum, value) => sum + value) / values.length;
    return (random, out) => out.set(out.map(() => Number(random.next() < p)));
  };
  expect(run(events(5, 6), r.mean(), coin, 999).upper).toBeLessThanOrEqual(1);
});

test.each([
  ["exponential", "exponential"],
  ["lognormal", "lognormal"],
  ["gamma", "gamma(3)"],
])("the %s family covers a quantile past the data, which the percentile interval does not", (family, population) => {
  const scheme = r.parametric(family);
  const study = { statistic: r.quantile(0.99), population, n: 12, scheme, resamples: 199, trials: 400, seed: 1 };
  assertCoverage(coverage({ ...study, interval: r.auto() }), { atLeast: 0.94, atMost: 0.96 });
  assertCoverage(coverage({ ...study, interval: r.expandedPercentile() }), { atMost: 0.88 });
});

const lowGamma = (statistic, n) => {
  const scheme = r.parametric("gamma");
  return coverage({
    statistic,
    population: "gamma(0.4)",
    n,
    scheme,
    interval: r.auto(),
    resamples: 199,
    trials: 400,
    seed: 1,
  });
};

test.each([r.median(), r.quantile(0.1)])("the gamma family covers the $name of 20 very skewed rows", (statistic) => {
  assertCoverage(lowGamma(statistic, 20), { atLeast: 0.94, atMost: 0.96 });
});

test("the gamma family falls short for a low quantile far past the data", () => {
  assertCoverage(lowGamma(r.quantile(0.01), 10), { atMost: 0.6 });
});

test.each([
  ["a 0", [0, ...hours]],
  ["a value near 0", [1e-12, ...hours]],
  ["a large offset", hours.map((value) => value + 1e9)],
])("the gamma family gives a median finite ends on data with %s", (_, data) => {
  const { lower, estimate, upper } = run(data, r.median(), "gamma", 999);
  expect(lower).toBeLessThan(estimate);
  expect(upper).toBeGreaterThan(estimate);
  expect(upper).toBeLessThan(Infinity);
});

/** The exponential as a user would write it, times a `sign`. It makes only as many values as the data has. */
const own = (sign) => (values) => {
  const mean = values.reduce((sum, value) => sum + Math.abs(value), 0) / values.length;
  return (random, out) => out.set(random.fill(values.slice(), "exponentials").map((value) => sign * mean * value));
};

test.each([r.median(), r.quantile(0.99)])("a family of one's own covers the $name of 10 rows", (statistic) => {
  const study = { statistic, population: "exponential", n: 10, resamples: 199, trials: 800, seed: 1 };
  assertCoverage(coverage({ ...study, scheme: r.parametric(own(1)), interval: r.auto() }), { atLeast: 0.94 });
});

test("a term that is negative under its family is not held to 0", () => {
  expect(
    run(
      hours.map((value) => -value),
      r.median(),
      own(-1),
      199,
    ).upper,
  ).toBeLessThan(0);
  const logMean = (values) => Math.log(values.reduce((sum, value) => sum + value) / values.length / 100);
  expect(run(hours, logMean, "exponential", 199).lower).toBeLessThan(0);
});

test("the median of small counts keeps to values that it can take", () => {
  const { lower, upper } = run([0, 1, 0, 2, 1, 0, 1, 0, 3, 1, 0], r.median(), "poisson");
  expect([lower, upper].every((end) => Number.isInteger(end) && end <= 2)).toBe(true);
});

const average = (values) => values.reduce((sum, value) => sum + value) / values.length;

test.each([
  ["throws", (values) => values.nothing()],
  ["is infinite", () => Infinity],
])("a member of the family under which the statistic %s counts for nothing", (_, beyond) => {
  // The fitted exponential all but never gives a mean this large. The members that the data allows do.
  const { lower, upper } = run(
    hours,
    (values) => (average(values) > 330 ? beyond(values) : average(values)),
    "exponential",
  );
  const allowed = 3 * 0.04 * (209.1741 - 65.8976);
  expect(Math.abs(lower - 65.8976)).toBeLessThan(allowed);
  expect(Math.abs(upper - 209.1741)).toBeLessThan(allowed);
});

test.each([
  ["a normal location", heights, r.geometricMean(), "normal", "studentized"],
  ["a range", hours, (values) => Math.max(...values) - Math.min(...values), "exponential", "expanded-percentile"],
  ["an IQR", hours, r.iqr(), "exponential", "model-averaged"],
  ["a plain median", hours, (values) => new r.Distribution(values).quantile(0.5), "gamma", "model-averaged"],
])("%s gets its own method", (_, data, statistic, family, method) => {
  expect(run(data, statistic, family, 199).terms[0].method).toBe(method);
});
