import * as distributions from "@redeal/distributions";
import fc from "fast-check";
import { expect, test } from "vitest";
import { hardCase, reference } from "../../tooling/fixtures.js";

const { betaCdf, betaQuantile, gammaQuantile, logGamma, normalCdf, normalQuantile, tQuantile } = distributions;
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

// At the worst of these, half a unit in an argument's last place moves the value by 4e-11.
test.each(Object.entries(reference("extremes")))("%s matches SciPy at extreme arguments", (name, rows) => {
  const compute = Reflect.get(distributions, name);
  for (const row of rows) {
    expect(Math.abs(compute(...row.slice(0, -1)) / row.at(-1) - 1), String(row)).toBeLessThan(1e-10);
  }
});

test("the ends of each range are exact, and what lies outside is NaN", () => {
  expect([0, 0.5, 1].map((p) => tQuantile(p, 3))).toEqual([-Infinity, 0, Infinity]);
  expect([0, 1].flatMap((p) => [betaQuantile(p, 2, 3), betaCdf(p, 2, 3)])).toEqual([0, 0, 1, 1]);
  expect([gammaQuantile(0, 2), gammaQuantile(1, 2), tQuantile(1e-300, 0.5)]).toEqual([0, Infinity, -Infinity]);
  expect([normalCdf(-Infinity), normalCdf(Infinity), betaCdf(0.3, 0, 4), betaCdf(0.3, 4, 0)]).toEqual([0, 1, 1, 0]);
  for (const outside of [normalQuantile(2), tQuantile(0.3, 0), betaCdf(0.5, -1, 1), gammaQuantile(Number.NaN, 1)]) {
    expect(outside).toBeNaN();
  }
});

const powerOfTen = (least, most) => fc.integer({ min: 1000 * least, max: 1000 * most }).map((k) => 10 ** (k / 1000));
const tail = fc.oneof(powerOfTen(-300, -1), powerOfTen(-3, -0.001));

test("a beta's quantile is where its distribution function crosses p", () => {
  const crosses = fc.property(tail, powerOfTen(-2, 8), powerOfTen(-2, 8), (p, a, b) => {
    const x = betaQuantile(p, a, b);
    expect(betaCdf(x < 1e-300 ? 0 : x * (1 - 1e-10), a, b)).toBeLessThanOrEqual(p);
    expect(betaCdf(Math.min(1, x * (1 + 1e-10) + 1e-300), a, b)).toBeGreaterThanOrEqual(p);
  });
  fc.assert(crosses, { seed: 1, numRuns: 3000 });
});

test("a t quantile is never nearer to zero than with more degrees of freedom", () => {
  const ordered = fc.property(tail, powerOfTen(-0.3, 9), (p, df) => {
    expect(Math.abs(tQuantile(p, df))).toBeGreaterThanOrEqual(Math.abs(tQuantile(p, 1.01 * df)));
  });
  fc.assert(ordered, { seed: 1, numRuns: 3000 });
});
