import { calibrated } from "@redeal/calibrated";
import { bootstrap } from "@redeal/core";
import { coverage } from "@redeal/coverage";
import { percentile } from "@redeal/percentile";
import { bayesian } from "@redeal/schemes";
import { mean, variance } from "@redeal/statistics";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const hours = [3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487];
const options = { interval: calibrated({ inner: 99 }), resamples: 399, seed: 1 };

test("calibration covers a skewed mean more often than the percentile interval", () => {
  const study = {
    statistic: mean(),
    population: "exponential",
    n: 10,
    trials: 600,
    resamples: 199,
    level: 0.8,
    seed: 1,
  };
  const [plain, mended] = coverage({ ...study, interval: [percentile(), calibrated({ inner: 49 })] }).rows;
  const [before, after] = [plain, mended].map((row) => row.intervals().map(({ outcome }) => outcome === "covered"));
  const gained = after.filter((covered, i) => covered && !before[i]).length;
  const lost = after.filter((covered, i) => !covered && before[i]).length;
  // McNemar's test on the shared samples, and no overshoot; each at three standard errors.
  expect(gained - lost).toBeGreaterThan(3 * Math.sqrt(gained + lost));
  expect(mended.coverage).toBeLessThan(0.8 + 3 * mended.standardError);
});

test("the ends follow a shift, a scale and a mirror", () => {
  const { lower, upper } = bootstrap(hours, mean(), options);
  const moved = bootstrap(
    hours.map((x) => 1e9 - 4 * x),
    mean(),
    options,
  );
  expect((1e9 - moved.upper) / 4).toBeCloseTo(lower, 5);
  expect((1e9 - moved.lower) / 4).toBeCloseTo(upper, 5);
});

test("an extended run equals a longer one", () => {
  expect(bootstrap(hours, mean(), { ...options, resamples: 99 }).extend(399)).toEqual(
    bootstrap(hours, mean(), options),
  );
});

test("it says when the level that it needs is out of reach", () => {
  expect(bootstrap(hours, variance(), options).diagnostics.map(({ code }) => code)).toContain("CALIBRATION_LIMIT");
});

test("constant data has no width", () => {
  expect(bootstrap([2, 2, 2], mean(), options)).toMatchObject({ lower: 2, upper: 2 });
});

test("a scheme that cannot nest and a bad count are refused", () => {
  expect(thrown(() => bootstrap(hours, mean(), { ...options, scheme: bayesian() })).code).toBe("UNSUPPORTED");
  expect(thrown(() => calibrated({ inner: 1 })).code).toBe("INVALID_OPTION");
});
