import { auto } from "@redeal/auto";
import { bootstrap } from "@redeal/core";
import { populations, sampleFrom } from "@redeal/coverage";
import { kurtosis, skewness } from "@redeal/statistics";
import { expect, test } from "vitest";

test.each([skewness, kurtosis])(
  "%o says that a small sample hides its tails, and a large one does not",
  (statistic) => {
    const codes = (n) =>
      bootstrap(sampleFrom(populations.normal(), n, 1), statistic(), { interval: auto(), seed: 1 }).diagnostics.map(
        ({ code }) => code,
      );
    expect(codes(40)).toContain("UNSEEN_TAILS");
    expect(codes(2000)).toEqual([]);
  },
);
