import { auto } from "@redeal/auto";
import { compare } from "@redeal/compare";
import { bootstrap } from "@redeal/core";
import { assertCoverage, betweenGroups, coverage, populations, sampleFrom } from "@redeal/coverage";
import { normalCdf, tQuantile } from "@redeal/distributions";
import { auc, iqr, mean, quantile, variance } from "@redeal/statistics";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const normals = (n, seed) => Array.from(sampleFrom(populations.normal(), n, seed).value);

test("a small group beside a large one is not taken for a heavy tail", () => {
  const study = coverage({
    population: "two-groups(normal,normal,30)",
    n: 10,
    statistic: betweenGroups(mean()),
    interval: { compare: (data, options) => compare(data, mean(), { group: "group", ...options }) },
    trials: 600,
    seed: 1,
  });
  assertCoverage(study);
  // Welch's interval is the yardstick. Pooling the groups' influence values gave 1.6 times its width.
  expect(study.rows[0].medianWidth).toBeLessThan(1.2 * 2 * tQuantile(0.975, 9) * Math.sqrt(1 / 10 + 1 / 300));
});

test("nor is a rare class", () => {
  const label = Array.from({ length: 200 }, (_, i) => Number(i < 6));
  const study = coverage({
    statistic: auc("score", "label"),
    population: (n, random) => ({ score: normals(n, random.next()).map((z, i) => z + label[i]), label }),
    n: 200,
    truth: normalCdf(Math.SQRT1_2),
    interval: auto(),
    trials: 400,
    seed: 1,
  });
  assertCoverage(study);
  // Six placements, each with an sd near 0.23, give a t interval 0.49 wide. Pooled, it spanned nearly all of [0, 1].
  expect(study.rows[0].medianWidth).toBeLessThan(1.5 * 0.49);
});

test("paired quantiles show a shift that every pair shares", () => {
  const [before, noise] = [normals(40, 1), normals(40, 2)];
  const after = before.map((value, i) => value + 0.1 + 0.01 * noise[i]);
  const { lower, upper } = compare([before, after], quantile(0.75), { paired: true, seed: 1 });
  // A quantile moves by no less than the least of the shifts, and no more than the greatest.
  expect(lower).toBeGreaterThanOrEqual(0.1 + 0.01 * Math.min(...noise) - 1e-12);
  expect(upper).toBeLessThanOrEqual(0.1 + 0.01 * Math.max(...noise) + 1e-12);
});

test("a difference of constant groups is not taken for a share of the rows", () => {
  const average = (values) => values.reduce((sum, value) => sum + value) / values.length;
  const [plain, builtIn] = [average, mean()].map((each) =>
    compare([Array(20).fill(1.5), Array(20).fill(2.5)], each, { seed: 1 }),
  );
  expect([plain.lower, plain.upper]).toEqual([builtIn.lower, builtIn.upper]);
});

test.each([variance, iqr])("the %o of two values is refused", (statistic) => {
  expect(thrown(() => bootstrap([1, 3], statistic(), { interval: auto() })).code).toBe("TOO_FEW_UNITS");
});
