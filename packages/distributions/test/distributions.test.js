import { betaCdf, betaQuantile, logGamma, normalCdf, normalQuantile, tQuantile } from "@redeal/distributions";
import { expect, test } from "vitest";
import { hardCase, reference } from "../../tooling/fixtures.js";

const values = reference("distributions");

test.each([
  ["normalQuantile", ({ p }) => normalQuantile(p)],
  ["normalCdf", ({ x }) => normalCdf(x)],
  ["tQuantile", ({ p, df }) => tQuantile(p, df)],
])("%s matches SciPy far into the tails", (name, compute) => {
  for (const point of values[name]) {
    expect(Math.abs(compute(point) - point.value) / (Math.abs(point.value) || 1), JSON.stringify(point)).toBeLessThan(
      1e-9,
    );
  }
});

test("the beta functions invert each other and give the Clopper–Pearson bound", () => {
  expect(betaQuantile(0.025, 20, 1)).toBeCloseTo(hardCase("constant-data").expected.clopper_pearson[0], 13);
  expect(betaCdf(betaQuantile(0.3, 2.5, 700), 2.5, 700)).toBeCloseTo(0.3, 12);
  expect(logGamma(11)).toBeCloseTo(Math.log(3_628_800), 12);
});
