import { readFileSync } from "node:fs";
import { auto } from "@redeal/auto";
import { bootstrap, Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { percentile } from "@redeal/percentile";
import { coefficients } from "@redeal/regression";
import { sieve } from "@redeal/schemes";
import { max, mean, median, pearson, quantile, sd, sum, together } from "@redeal/statistics";
import fc from "fast-check";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const sets = JSON.parse(readFileSync(new URL("reference/sieve.json", import.meta.url), "utf8"));

const run = (data, statistic, options = {}) =>
  bootstrap(data, statistic, { scheme: sieve(), interval: auto(), resamples: 199, seed: 1, ...options });
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);
const close = (values) => values.map((value) => expect.closeTo(value, 9));

/** An AR(1) series of variance 1. */
function series(phi, n, seed) {
  const x = new Random(keyOf(seed)).fill(new Float64Array(n), "normals");
  for (let i = 1; i < n; i++) x[i] = phi * x[i - 1] + Math.sqrt(1 - phi * phi) * x[i];
  return x;
}

function lagOne(x) {
  let [centre, products, squares] = [0, 0, 0];
  for (let i = 0; i < x.length; i++) centre += x[i] / x.length;
  for (let i = 0; i < x.length; i++) squares += (x[i] - centre) ** 2;
  for (let i = 1; i < x.length; i++) products += (x[i] - centre) * (x[i - 1] - centre);
  return products / squares;
}

test.each(Object.entries(sets))("on %s, the fit is ar's and the standard errors are tsboot's", (_, expected) => {
  const { scheme, terms } = run(expected.x, together([mean(), sd()]), { resamples: 5000 });
  expect(scheme).toMatchObject({ order: expected.order, coefficients: close(expected.coefficients) });
  expect(run(expected.x, mean(), { scheme: sieve({ order: 3 }) }).scheme.coefficients).toEqual(close(expected.third));
  // With a kurtosis under 5, an sd from B replicates is off by under 1 / sqrt(B) of itself.
  for (const [j, { standardError }] of terms.entries())
    expect(Math.abs(standardError / expected.errors[j] - 1)).toBeLessThan(4 * Math.sqrt(1 / 5000 + 1 / 10_000));
});

test("a resample's first values vary as much as its last", () => {
  const resamples = 4000;
  const { terms } = run(sets.lynx.x, (x) => [x[0], x[1], x[8], x.at(-1)], { interval: percentile(), resamples });
  for (const { standardError } of terms)
    expect(Math.abs(standardError / terms[3].standardError - 1)).toBeLessThan(4 * Math.sqrt(2 / resamples));
});

test.each([
  ["mean", mean(), 0],
  ["sd", sd(), 1],
  ["median", median(), 0],
  ["lag-1 autocorrelation", lagOne, 0.8],
])("the default covers the %s of 50 values of an AR(1) 0.8, and the percentile interval does not", (_, of, truth) => {
  const trials = 150;
  const results = Array.from({ length: trials }, (_, seed) => run(series(0.8, 50, seed), of, { seed }));
  const rate = (all) => all.filter(({ lower, upper }) => lower <= truth && truth <= upper).length / trials;
  const least = 0.95 - 3 * Math.sqrt((0.95 * 0.05) / trials);
  expect(rate(results)).toBeGreaterThan(least);
  expect(rate(results.map((result) => result.interval(percentile())))).toBeLessThan(least);
});

test("the interval follows the series' origin and unit", () => {
  const shape = [fc.double({ min: -0.9, max: 0.9, noNaN: true }), fc.integer({ min: 15, max: 80 })];
  const property = fc.property(...shape, fc.nat(), fc.constantFrom(1e-200, 3, 1e200), (phi, n, seed, unit) => {
    const x = series(phi, n, seed);
    const [plain, moved] = [x, x.map((value) => unit * (value + 100))].map((values) => run(values, mean()));
    expect([moved.lower / unit - 100, moved.upper / unit - 100]).toEqual(close([plain.lower, plain.upper]));
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a total, which grows with the series, gets the mean's interval times the rows", () => {
  const [average, total] = [mean(), sum()].map((of) => run(sets.Nile.x, of));
  expect(total.lower / 100 / average.lower).toBeCloseTo(1, 2);
  expect(total.upper / 100 / average.upper).toBeCloseTo(1, 2);
});

test("a quantile that the rows cannot bound is open, and an extreme has no interval", () => {
  expect(run(sets.lh.x, quantile(0.99)).upper).toBe(Infinity);
  expect(thrown(() => run(sets.lh.x, max())).code).toBe("NO_VALID_INTERVAL");
});

test("a trend, a near unit root and a model that misses the data's skew are reported", () => {
  expect(
    codes(
      run(
        series(0, 200, 1).map((e, i) => e + i / 20),
        mean(),
      ),
    ),
  ).toContain("LONG_DEPENDENCE");
  expect(codes(run(series(0.999, 100, 1), mean()))).toContain("LONG_DEPENDENCE");
  expect(codes(run(series(0.7, 1000, 1).map(Math.exp), median()))).toContain("MODEL_MISFIT");
  expect(codes(run(series(0.5, 200, 1), median()))).toEqual([]);
});

test("what it cannot model is refused, with blocks as the remedy", () => {
  const data = { x: series(0.5, 40, 1), y: series(0.5, 40, 2), w: series(0, 40, 3).map(Math.exp) };
  const calls = [
    () => run(data, pearson("x", "y")),
    () => run(data, coefficients({ target: "y", predictors: ["x"] })),
    () => run(data, mean("x"), { weight: "w" }),
    () =>
      run(
        data.x.map((value) => Number(value > 0)),
        mean(),
      ),
    () =>
      run(
        data.x.map(() => 7),
        mean(),
      ),
  ];
  for (const call of calls)
    expect(thrown(call)).toMatchObject({ code: "UNSUPPORTED", message: expect.stringContaining("blocks()") });
  expect(thrown(() => run(data.x.slice(0, 14), mean())).code).toBe("TOO_FEW_ROWS");
  for (const order of [-1, 1.5, 21, "2"])
    expect(thrown(() => run(data.x, mean(), { scheme: sieve({ order }) })).code).toBe("INVALID_OPTION");
});
