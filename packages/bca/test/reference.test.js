import { basic } from "@redeal/basic";
import { bca, corrections } from "@redeal/bca";
import { bootstrap, replay } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { mean, median, pearson, ratio, variance } from "@redeal/statistics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gap, hardCase, reference } from "../../tooling/fixtures.js";

const intervals = { percentile, basic, bca };
const statistics = { mean, variance, median, pearson, ratioOfMeans: ratio };
const codes = (result) => result.diagnostics.map(({ code }) => code);

function correctionsOf(result) {
  let found;
  function* fit(term) {
    found = yield* corrections(term);
    return { limit: () => 0 };
  }
  result.interval({ name: "probe", fit });
  return found;
}

const oneSample = reference("intervals").cases.filter(({ design }) => design !== "independent");

describe.each(oneSample)("on the resamples of $id", ({ data, statistic, columns, resamples, estimate, scipy }) => {
  const run = () =>
    bootstrap(data, statistics[statistic](...columns), {
      interval: bca(),
      scheme: replay(resamples),
      resamples: resamples.length,
    });

  test("the estimate, standard error and corrections match SciPy", () => {
    const result = run();
    const { z0, acceleration } = correctionsOf(result);
    expect(gap(result.estimate, estimate)).toBeLessThan(1e-9);
    expect(gap(result.terms[0].standardError, scipy.standardError)).toBeLessThan(1e-9);
    expect(gap(z0, scipy.z0)).toBeLessThan(1e-9);
    expect(gap(acceleration, scipy.acceleration ?? 0)).toBeLessThan(1e-9);
  });

  test.each(scipy.intervals.filter((found) => !found.undefined))(
    "$method at $level, $alternative, matches SciPy",
    (expected) => {
      const { lower, upper } = run().interval(intervals[expected.method](), {
        level: expected.level,
        alternative: expected.alternative,
      });
      expect(expected.lower === null ? Number(lower !== -Infinity) : gap(lower, expected.lower)).toBeLessThan(1e-9);
      expect(expected.upper === null ? Number(upper !== Infinity) : gap(upper, expected.upper)).toBeLessThan(1e-9);
    },
  );
});

test("BCa is the percentile interval when bias and acceleration are zero", () => {
  const x = [-9, -4, -2, -1, 1, 2, 4, 9];
  const half = fc.sample(fc.array(fc.nat(7), { minLength: 8, maxLength: 8 }), { seed: 1, numRuns: 200 });
  const resamples = [...half, ...half.map((picks) => picks.map((i) => 7 - i))];
  const result = bootstrap(x, mean(), { interval: bca(), scheme: replay(resamples), resamples: 400 });
  expect(correctionsOf(result).z0).toBeCloseTo(0, 14);
  expect(correctionsOf(result).acceleration).toBeCloseTo(0, 14);
  expect(result.lower).toBeCloseTo(result.interval(percentile()).lower, 12);
  expect(result.upper).toBeCloseTo(result.interval(percentile()).upper, 12);
});

test.each([1, 0.1, 1e300])("constant data of %d has no width, and says that this is not certainty", (value) => {
  const result = bootstrap(
    hardCase("constant-data").input.x.map((one) => one * value),
    mean(),
    { interval: bca(), seed: 1 },
  );
  expect([result.lower, result.upper, result.terms[0].standardError]).toEqual([value, value, 0]);
  expect(codes(result)).toEqual(["DEGENERATE"]);
});

test("a flat jackknife gives no acceleration, and says so", () => {
  const { input, expected } = hardCase("flat-jackknife");
  const result = bootstrap(input.x, median(), { interval: bca(), seed: 1, resamples: 99_999 });
  expect([result.lower, result.upper]).toEqual(expected.exact_interval);
  expect(codes(result)).toContain("FLAT_JACKKNIFE");
});

test.each([1, 0.1, 1e-170])("ties count one half, also where rounding hides them, at a scale of %d", (scale) => {
  const { input, expected } = hardCase("ties-in-z0");
  const options = { interval: bca(), seed: 1, resamples: 199_999 };
  const result = bootstrap(
    input.x.map((x) => x * scale),
    mean(),
    options,
  );
  const mirror = bootstrap(
    input.x.map((x) => (1 - x) * scale),
    mean(),
    options,
  );
  // z0 has a standard error of at most 1.26/√B.
  expect(Math.abs(correctionsOf(result).z0 - expected.z0)).toBeLessThan((4 * 1.26) / Math.sqrt(199_999));
  expect(correctionsOf(result).acceleration).toBeCloseTo(expected.a, 12);
  expect(Math.abs(result.lower / scale - expected.exact_interval[0])).toBeLessThan(0.05 + 1e-9);
  expect(Math.abs(result.upper / scale - expected.exact_interval[1])).toBeLessThan(0.05 + 1e-9);
  expect(mirror.lower / scale).toBeCloseTo(1 - result.upper / scale, 9);
  expect(mirror.upper / scale).toBeCloseTo(1 - result.lower / scale, 9);
});

test.each([
  ["bca-quadratic", 200_000],
  ["fewer-replicates-than-rows", 1200],
])("%s: the acceleration is exact, whatever the resamples", (name, n) => {
  const { input, expected } = hardCase(name);
  const x = Float64Array.from({ length: n }, (_, i) => (i % 100) ** 2);
  const result = bootstrap(x, mean(), { interval: bca(), seed: 1, resamples: input.B });
  const [lower, upper] = expected.normal_approx_interval ?? expected.approx_interval;
  expect(result.estimate).toBe(expected.estimate);
  expect(correctionsOf(result).acceleration / expected.a).toBeCloseTo(1, 7);
  expect(Math.max(Math.abs(result.lower - lower), Math.abs(result.upper - upper))).toBeLessThan(
    expected.interval_tolerance,
  );
});

describe.each(Object.entries(intervals))("%s", (_, interval) => {
  const samples = fc.array(fc.integer({ min: -1000, max: 1000 }), { minLength: 2, maxLength: 40 });
  const run = (x) => bootstrap(x, mean(), { interval: interval(), seed: 1, resamples: 199 });

  test("follows a shift, a scale and a mirror of the data", () => {
    const moves = fc.constantFrom([1e9, 1], [0, 1e-200], [0, 1e200], [5, -3]);
    const property = fc.property(samples, moves, (x, [shift, scale]) => {
      const [plain, moved] = [run(x), run(x.map((value) => shift + scale * value))];
      const ends = [moved.lower, moved.upper].map((end) => (end - shift) / scale).sort((a, b) => a - b);
      // At 1e9 a double resolves 1e-7, and the jackknife's differences are n times finer than the data.
      expect(Math.max(Math.abs(ends[0] - plain.lower), Math.abs(ends[1] - plain.upper))).toBeLessThan(
        shift > 5 ? 1e-3 : 1e-8,
      );
    });
    fc.assert(property, { seed: 1 });
  });

  test("nests from the lowest level to the highest, past BCa's pole too", () => {
    const property = fc.property(samples, fc.constantFrom(0, 1e9), (x, outlier) => {
      const result = run([...x, outlier]);
      const read = [1e-9, 0.1, 0.5, 0.95, 0.9999, 1 - 1e-16].map((level) => result.interval({ level }));
      const ends = [...read.map(({ lower }) => lower).reverse(), ...read.map(({ upper }) => upper)];
      expect(ends).toEqual(ends.filter(Number.isFinite).sort((a, b) => a - b));
    });
    fc.assert(property, { seed: 1 });
  });
});
