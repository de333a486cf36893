import { auto } from "@redeal/auto";
import { bootstrap } from "@redeal/core";
import { populations, sampleFrom } from "@redeal/coverage";
import { kurtosis, skewness } from "@redeal/statistics";
import { expect, test } from "vitest";

test.each([skewness, kurtosis])("%o says that a small skewed sample hides its tails", (statistic) => {
  const codes = (population, n) =>
    bootstrap(sampleFrom(population, n, 1), statistic(), { interval: auto(), seed: 1 }).diagnostics.map(
      ({ code }) => code,
    );
  expect(codes(populations.lognormal(), 100)).toContain("UNSEEN_TAILS");
  expect(codes(populations.lognormal(), 2000)).not.toContain("UNSEEN_TAILS");
  expect(codes(populations.normal(), 100)).toEqual([]);
});
