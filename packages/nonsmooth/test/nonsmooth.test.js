import { bootstrap } from "@redeal/core";
import { coverage } from "@redeal/coverage";
import { betaCdf, betaQuantile } from "@redeal/distributions";
import { binomial, endpoint, mOutOfN, orderStatistic, subsampling } from "@redeal/nonsmooth";
import { bayesian, cluster, parametric, stratified } from "@redeal/schemes";
import { max, mean, median, min, quantile } from "@redeal/statistics";
import { describe, expect, test } from "vitest";
import { hardCase, thrown } from "../../tooling/fixtures.js";

const ranks = (n) => Array.from({ length: n }, (_, i) => i + 1);
const run = (data, statistic, interval, more) =>
  bootstrap(data, statistic, { interval, resamples: 9, seed: 1, ...more });

/** Four standard errors: a correct method fails for under 1 seed in 10,000. */
function expectCoverage(expected, study) {
  const [row] = coverage({ trials: 2000, resamples: 2, seed: 1, ...study }).rows;
  expect(Math.abs(row.coverage - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / row.trials));
}

describe("the order-statistic interval", () => {
  test("is the sign test's interval at the levels that test can reach", () => {
    // P(Binomial(10, 1/2) ≤ 1) = 11/1024.
    const { lower, upper } = run(ranks(10), median(), orderStatistic(), { level: 1 - 22 / 1024 });
    expect(lower).toBeCloseTo(2, 9);
    expect(upper).toBeCloseTo(9, 9);
  });

  test.each([
    [100, 0.05],
    [400, 0.95],
    [100_000, 0.999],
  ])("reads the ranks that meet the level, for n = %d and p = %d", (n, p) => {
    const { lower, upper } = run(ranks(n), quantile(p), orderStatistic());
    expect(betaCdf(p, lower, n + 1 - lower)).toBeCloseTo(0.975, 8);
    expect(betaCdf(p, upper, n + 1 - upper)).toBeCloseTo(0.025, 8);
  });

  test("leaves the 95th percentile open above until n = 72, and says so", () => {
    const open = run(ranks(71), quantile(0.95), orderStatistic());
    expect(open.upper).toBe(Infinity);
    expect(open.diagnostics).toMatchObject([{ code: "OPEN_END", message: expect.stringContaining("72 rows") }]);
    expect(run(ranks(72), quantile(0.95), orderStatistic()).upper).toBeLessThanOrEqual(72);
  });

  test("ends on values of the data when they are tied", () => {
    const { lower, upper } = run(
      ranks(30).map((i) => i % 5),
      median(),
      orderStatistic(),
    );
    expect([lower, upper]).toEqual([1, 3]);
  });

  test("covers a median under 8 clusters, which taking rows as independent does not", () => {
    const study = { statistic: median(), population: "clustered", n: 8, interval: orderStatistic(), trials: 500 };
    expectCoverage(0.95, { ...study, scheme: cluster("cluster") });
    expect(coverage({ ...study, resamples: 2, seed: 1 }).rows[0].coverage).toBeLessThan(0.7);
  });
});

describe("the binomial interval", () => {
  const ofCount = (k, n, method) =>
    run(
      ranks(n).map((i) => Number(i <= k)),
      mean(),
      binomial({ method }),
    );

  test("matches the reference values when every trial succeeds", () => {
    const { clopper_pearson, wilson } = hardCase("constant-data").expected;
    expect(ofCount(20, 20).lower).toBeCloseTo(clopper_pearson[0], 12);
    expect(ofCount(20, 20, "wilson").lower).toBeCloseTo(wilson[0], 12);
    expect(ofCount(20, 20).upper).toBe(1);
  });

  test.each([
    [1, 2],
    [1, 30],
    [14, 20],
    [3, 100_000],
    [50_000, 100_000],
    [30_000, 100_000],
  ])("inverts the binomial for %d of %d", (k, n) => {
    const exact = ofCount(k, n, "clopper-pearson");
    expect(exact.lower / betaQuantile(0.025, k, n - k + 1)).toBeCloseTo(1, 8);
    expect(exact.upper / betaQuantile(0.975, k + 1, n - k)).toBeCloseTo(1, 8);
    const { lower } = ofCount(k, n);
    expect((betaCdf(lower, k, n - k + 1) + betaCdf(lower, k + 1, n - k)) / 2).toBeCloseTo(0.025, 8);
  });

  test("covers at least 92% for every proportion at n = 30, by enumeration", () => {
    const intervals = [0, ...ranks(30)].map((k) => ofCount(k, 30));
    const atLeast = (k, p) => (k === 0 ? 1 : k > 30 ? 0 : betaCdf(p, k, 31 - k));
    for (let p = 0.001; p < 1; p += 0.002) {
      const held = intervals.map(({ lower, upper }, k) =>
        lower <= p && p <= upper ? atLeast(k, p) - atLeast(k + 1, p) : 0,
      );
      expect(held.reduce((sum, chance) => sum + chance)).toBeGreaterThan(0.92);
    }
  });

  test.each([0, 3])("counts clusters of copies as single trials, with %d successes", (k) => {
    const id = ranks(200).map((i) => i % 10);
    const { upper } = run({ id, x: id.map((i) => Number(i < k)) }, mean("x"), binomial(), { scheme: cluster("id") });
    expect(upper).toBeCloseTo(ofCount(k, 10).upper, 9);
  });

  test("is not misled when the few large clusters happen to agree", () => {
    const id = [200, 150, 3, 3, 3, 3, 3, 3, 3, 3].flatMap((size, unit) => Array(size).fill(unit));
    const data = { id, x: id.map((unit) => Number(unit >= 7)) };
    expect(run(data, mean("x"), binomial(), { scheme: cluster("id") }).upper).toBeGreaterThan(0.3);
  });
});

describe("the endpoint interval", () => {
  test("extends the last gap by (1 − tail) / tail, at either end", () => {
    expect(run([1, 2, 7, 9], max(), endpoint())).toMatchObject({ lower: 9, upper: expect.closeTo(9 + 39 * 2, 9) });
    expect(run([1, 2, 7, 9], min(), endpoint())).toMatchObject({ lower: expect.closeTo(1 - 39, 9), upper: 1 });
  });

  test("takes the gap between clusters, not within one", () => {
    const data = { x: [1, 2, 8.9, 9], id: [0, 1, 2, 2] };
    expect(run(data, max("x"), endpoint(), { scheme: cluster("id") }).upper).toBeCloseTo(9 + 39 * 7, 9);
  });

  test.each([1, 2, 4])("covers 0.975 to the power %d when the tail ends with that power", (power) => {
    expectCoverage(0.975 ** power, { statistic: max(), population: `beta(1,${power})`, n: 40, interval: endpoint() });
  });
});

describe.each([subsampling, mOutOfN])("smaller samples", (interval) => {
  test(`${interval.name} covers a large sample's mean`, () => {
    expectCoverage(0.95, {
      statistic: mean(),
      population: "normal",
      n: 200,
      interval: interval({ rate: 0.5 }),
      trials: 400,
      resamples: 399,
    });
  });

  test(`${interval.name} finds the rates of a mean and of a uniform's maximum`, () => {
    const rateOf = (statistic) =>
      Number(run(ranks(1000), statistic, interval(), { resamples: 9999 }).terms[0].reason.match(/of ([\d.]+)\.$/)[1]);
    expect(rateOf(mean())).toBeCloseTo(0.5, 1);
    expect(rateOf(max())).toBeGreaterThan(0.9);
  });

  test(`${interval.name} draws within strata`, () => {
    const g = ranks(40).map((i) => i % 2);
    const { lower, upper } = run({ g, x: g.map((h) => 100 * h) }, mean("x"), interval(), { scheme: stratified("g") });
    expect([lower, upper]).toEqual([50, 50]);
  });
});

test("an interval that does not suit the statistic or the scheme is refused", () => {
  const x = ranks(20);
  for (const interval of [orderStatistic, binomial, endpoint])
    expect(thrown(() => run(x, mean(), interval())).code).toBe("UNSUPPORTED");
  expect(thrown(() => run(x, median(), orderStatistic(), { scheme: parametric("normal") })).code).toBe("UNSUPPORTED");
  expect(thrown(() => run(x, mean(), subsampling(), { scheme: bayesian() })).code).toBe("UNSUPPORTED");
  expect(thrown(() => run(x, mean(), subsampling({ size: 20 }))).code).toBe("INVALID_OPTION");
});
