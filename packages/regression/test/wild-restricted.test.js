import { readFileSync } from "node:fs";
import { blocks, bootstrap, cluster, coefficients, derive, mean, regress, ridge, wild, wildRestricted } from "redeal";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { normals, range } from "./data.js";

const reference = JSON.parse(readFileSync(new URL("reference/absorb.json", import.meta.url)));
const { panel } = reference;
const model = { target: "y", predictors: ["x", "z"] };
const settings = { scheme: cluster("state"), interval: wildRestricted(), resamples: 999, seed: 1 };
const slopeOf = ({ terms }) => terms.find(({ term }) => term === "x");

/** Two periods, with an effect of 1 on the first `treated` clusters, whose errors are `spread` times the others'. */
function policy(count, treated, seed, spread = 1) {
  return Array.from(normals(seed)(2 * count), (error, i) => {
    const x = Number(i < 2 * treated && i % 2);
    return { c: i >> 1, t: i % 2, x, y: x + (i < 2 * treated ? spread : 1) * error };
  });
}
const effect = (rows, more) =>
  regress(rows, { target: "y", absorb: ["c", "t"], interval: wildRestricted(), resamples: 199, seed: 1, ...more });

test.each([
  ["plain", {}],
  ["weighted", { weight: "w" }],
  ["absorbed", { weight: "w", absorb: ["firm", "year"] }],
])("%s: its ends and p-value are those of refitting every pattern of signs in R", (name, more) => {
  const wanted = reference.wild[name];
  const result = regress(panel, { ...model, ...settings, ...more });
  const { lower, upper, monteCarloError } = slopeOf(result);
  expect([lower, upper, result.pValue(wanted.null, "x")]).toEqual(
    [wanted.lower, wanted.upper, wanted.p].map((value) => expect.closeTo(value, 7)),
  );
  expect(monteCarloError).toEqual({ lower: 0, upper: 0 });
});

test("random signs agree with all of them, within their Monte Carlo error", () => {
  const { lower, upper, monteCarloError } = slopeOf(regress(panel, { ...model, ...settings, resamples: 499 }));
  expect(Math.abs(lower - reference.wild.plain.lower)).toBeLessThan(4 * monteCarloError.lower);
  expect(Math.abs(upper - reference.wild.plain.upper)).toBeLessThan(4 * monteCarloError.upper);
});

test("on any data, intervals nest as the level rises, and follow a change of units", () => {
  for (const seed of range(10)) {
    const rows = policy(7 + seed, 3 + (seed % 3), seed);
    const result = effect(rows);
    let last = { lower: result.estimate, upper: result.estimate };
    for (const level of [0.2, 0.5, 0.8, 0.9, 0.95, 0.99]) {
      const { lower, upper } = result.interval({ level });
      expect(lower <= last.lower && upper >= last.upper).toBe(true);
      last = { lower, upper };
    }
    const moved = effect(rows.map((row) => ({ ...row, y: -1e-80 * (row.y + 3 * row.x) })));
    expect(-1e80 * moved.lower - 3).toBeCloseTo(result.upper, 5);
  }
});

test("it is open where the test cannot reject", () => {
  // Five clusters have 32 patterns, of which two tie with the data: no p-value is under 1/16.
  const five = effect(policy(5, 2, 1), { interval: wildRestricted({ weights: "rademacher" }) });
  for (const result of [five, effect(policy(12, 1, 1))]) {
    expect([result.lower, result.upper]).toEqual([-Infinity, Infinity]);
    expect(result.diagnostics.map(({ code }) => code)).toContain("CANNOT_REJECT");
  }
  expect(effect(policy(5, 2, 1)).upper).toBeLessThan(Infinity);
});

test("it covers with half of 12 clusters treated, and is known not to when three are treated and far noisier", () => {
  const trials = 200;
  const rate = (treated, spread) =>
    range(trials).filter((seed) => {
      const { lower, upper } = effect(policy(12, treated, seed, spread), { resamples: 99, seed });
      return lower <= 1 && upper >= 1;
    }).length / trials;
  const error = Math.sqrt((0.95 * 0.05) / trials);
  expect(Math.abs(rate(6, 1) - 0.95)).toBeLessThan(4 * error);
  expect(rate(3, 3)).toBeLessThan(0.95 - 4 * error);
});

test("the default takes it under a few wild clusters, but not for a treated group", () => {
  const method = (data, more) => slopeOf(regress(data, { resamples: 199, seed: 1, ...more })).method;
  expect(method(panel, { ...model, scheme: wild({ cluster: "state" }) })).toBe("wild-restricted");
  expect(method(panel, { ...model, scheme: cluster("state") })).toBe("jackknife-t");
  expect(method(policy(12, 3, 1), { target: "y", absorb: ["c", "t"], scheme: wild({ cluster: "c" }) })).toBe(
    "jackknife-t",
  );
});

test("a function of one coefficient gets its interval, mapped, and other terms are refused", () => {
  const slopes = coefficients(model);
  const one = coefficients({ target: "y", predictors: ["x"], absorb: ["firm"] });
  const [plain, ratio] = [one, derive(one, ({ x }) => Math.exp(x))].map((each) => bootstrap(panel, each, settings));
  expect(Math.log(ratio.upper)).toBeCloseTo(plain.upper, 7);
  for (const [statistic, more] of [
    [mean("y"), {}],
    [coefficients({ ...model, model: ridge() }), {}],
    [slopes, { scheme: blocks({ length: 5 }) }],
  ]) {
    expect(thrown(() => bootstrap(panel, statistic, { ...settings, ...more })).code).toBe("UNSUPPORTED");
  }
});
