import { bca } from "@redeal/bca";
import { bootstrap, jackknife, Random, replay } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { percentile } from "@redeal/percentile";
import { coefficients, ols, ridge } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gap, hardCase, thrown } from "../../tooling/fixtures.js";
import { exactFit, normals, range, resamplesOf, take } from "./data.js";

const fit = (data, model = {}, options = {}) =>
  bootstrap(data, coefficients({ target: "y", ...model }), {
    interval: percentile(),
    resamples: 20,
    seed: 1,
    ...options,
  });
const replayed = (data, resamples, model) =>
  fit(data, model, { scheme: replay(resamples), resamples: resamples.length });
const estimates = ({ terms }) => terms.map(({ estimate }) => estimate);
const replicate = (result, b) => result.terms.map((_, j) => result.replicates(j)[b]);
const worst = (actual, expected) => Math.max(...expected.map((value, j) => Math.abs(actual[j] / value - 1)));

describe("badly conditioned designs keep seven digits, on the data and in resamples", () => {
  const n = 60;
  const normal = normals(1);
  const [a, b, noise] = [normal(n), normal(n), normal(n)];
  const year = range(n).map((i) => 1960 + i);
  const unit = range(n).map((i) => i / n);
  const powers = (x, degree) => Object.fromEntries(range(degree).map((k) => [`x${k + 1}`, x.map((v) => v ** (k + 1))]));
  test.each([
    ["timestamps", { t: range(n).map((i) => 1.7e12 + 1000 * i), a, y: noise.map((e, i) => 0.3 * i + a[i] + e) }],
    ["a cubic in the year", { ...powers(year, 3), y: noise.map((e, i) => 1e-3 * i ** 3 + e) }],
    ["a polynomial of degree 12", { ...powers(unit, 12), y: noise.map((e, i) => Math.sin(9 * unit[i]) + 0.1 * e) }],
    [
      "scales 1e12 apart",
      { a: a.map((v) => v * 1e6), b: b.map((v) => v * 1e-6), y: noise.map((e, i) => a[i] + b[i] + e) },
    ],
    ["columns that agree to nine digits", { a, b: a.map((v, i) => v + 1e-9 * b[i]), y: noise.map((e, i) => b[i] + e) }],
    ["a target with an offset of 1e12", { a, y: noise.map((e, i) => 1e12 + a[i] + e) }],
    ["one value of 1e9", { a: a.with(0, 1e9), b, y: noise.map((e, i) => a[i] + b[i] + e) }],
  ])("%s", (_, data) => {
    const resamples = resamplesOf(n, 8, 2);
    const result = replayed(data, resamples);
    expect(worst(estimates(result), exactFit(data))).toBeLessThan(1e-7);
    for (const [k, rows] of resamples.entries()) {
      expect(worst(replicate(result, k), exactFit(take(data, rows)))).toBeLessThan(1e-7);
    }
  });

  test.each([1e-200, 1e200])("data on a scale of %d gives the same slopes", (scale) => {
    const data = { a, y: noise.map((e, i) => a[i] + e) };
    const scaled = { a: a.map((v) => v * scale), y: data.y.map((v) => v * scale) };
    expect(fit(scaled).terms[1].upper).toBeCloseTo(fit(data).terms[1].upper, 12);
  });
});

test("any resample gives the exact fit to its rows, at any width", () => {
  const property = fc.property(fc.integer({ min: 0, max: 17 }), fc.nat(500), fc.nat(), (p, extra, seed) => {
    const n = 4 * p + 10 + extra;
    const normal = normals(seed);
    const data = { y: normal(n), ...Object.fromEntries(range(p).map((j) => [`x${j}`, normal(n)])) };
    const resamples = resamplesOf(n, 2, seed);
    const found = replicate(replayed(data, resamples), 1);
    for (const [j, value] of exactFit(take(data, resamples[1])).entries())
      expect(gap(found[j], value)).toBeLessThan(1e-11);
  });
  fc.assert(property, { seed: 1, numRuns: 25 });
});

test("a design too large for the shared memory is fitted like any other", () => {
  const normal = normals(3);
  const small = { a: normal(50), b: normal(50), y: normal(50) };
  const large = take(
    small,
    range(150_000).map((i) => i % 50),
  );
  expect(worst(estimates(fit(large, {}, { resamples: 2 })), exactFit(small))).toBeLessThan(1e-9);
});

describe("a coefficient that a resample cannot identify", () => {
  const { input, expected } = hardCase("rank-deficient-resample");
  const data = { x: input.x, z: input.z, y: input.y };

  test("fails by name, as often as theory says", () => {
    const result = fit(data, {}, { resamples: 20_000 });
    const [intercept, x, z] = result.terms;
    expect(worst(estimates(result), Object.values(expected.coefficients))).toBeLessThan(1e-9);
    const share = expected.fraction_without_z;
    expect(Math.abs(z.failed / 20_000 - share)).toBeLessThan(4 * Math.sqrt((share * (1 - share)) / 20_000));
    expect(intercept.failed + x.failed).toBeLessThan(20);
    expect(result.replicates("z").some((value) => Math.abs(value) < 1e-6)).toBe(false);
    expect(z.lower).toBeCloseTo(expected.approx_z_interval_valid_only[0], 1);
    expect(z.upper).toBeCloseTo(expected.approx_z_interval_valid_only[1], 1);
  });

  test.each([0, 1.7e9])("leaves the others exact, with an offset of %d", (offset) => {
    const moved = { z: input.z, x: input.x.map((v) => v + offset), y: input.y };
    const rows = [0, 1, 2, 4, 5, 6, 7, 9, 9, 0];
    const [intercept, z, x] = replicate(replayed(moved, [rows, range(10), range(10)]), 0);
    expect(z).toBeNaN();
    expect(worst([intercept, x], exactFit(take({ x: moved.x, y: input.y }, rows)))).toBeLessThan(1e-9);
  });

  test("includes the intercept and every level when the baseline is not drawn", () => {
    const typed = { x: input.x, type: [..."abbbbccccc"], y: input.y };
    const result = replayed(typed, [range(10).with(0, 1), range(10), range(10)]);
    expect(result.terms.map(({ term, failed }) => [term, failed])).toEqual([
      ["(intercept)", 1],
      ["x", 0],
      ["type[b]", 1],
      ["type[c]", 1],
    ]);
  });

  test.each([ols(), ridge({ alpha: 1 })])("is NaN in the simple form of $name too", (model) => {
    const x = [
      [1, 0],
      [2, 0],
      [3, 0],
      [4, 0],
    ];
    const fitted = model.fit({ x, y: [1, 3, 2, 6], names: ["x", "z"], random: new Random(keyOf(1)) });
    expect(Array.from(fitted.coefficients, Number.isNaN)).toEqual([false, false, true]);
    expect(fitted.predict([[2.5, 1]])[0]).toBeCloseTo(3, 12);
  });
});

describe("the quick paths agree with refitting", () => {
  const normal = normals(4);
  const data = { a: normal(40), b: normal(40), y: normal(40), id: range(40).map((i) => i % 9) };
  const simple = ({ name, fit }) => ({ name, fit });
  const influenceOf = (model, scheme) => {
    let found;
    const interval = {
      name: "probe",
      *fit(term) {
        found = (yield* jackknife(term)).influence;
        return yield* bca().fit(term);
      },
    };
    return [fit(data, { model, predictors: ["a", "b"] }, { interval, scheme }).replicates("b"), found];
  };
  test.each([
    ["ols", ols(), undefined],
    ["ols by cluster", ols(), cluster("id")],
    ["ridge", ridge({ alpha: 5 }), undefined],
    ["ridge by cluster", ridge({ alpha: 5 }), cluster("id")],
  ])("replicates and deletions of %s", (_, model, scheme) => {
    const [quick, slow] = [influenceOf(model, scheme), influenceOf(simple(model), scheme)];
    for (const k of [0, 1]) for (const [i, value] of slow[k].entries()) expect(quick[k][i]).toBeCloseTo(value, 11);
  });
});

describe("the design", () => {
  const normal = normals(5);
  const [a, b, c, y] = [normal(30), normal(30), normal(30), normal(30)];

  test("codes text against the alphabetically first level", () => {
    const { terms } = fit(
      { type: ["wc", "prof", "bc", "wc", "prof", "bc"], y: [5, 9, 1, 7, 11, 3] },
      {},
      { resamples: 200 },
    );
    expect(terms.map(({ term }) => term)).toEqual(["(intercept)", "type[prof]", "type[wc]"]);
    expect(worst(estimates({ terms }), [2, 8, 4])).toBeLessThan(1e-12);
  });

  test.each([0, 1e9])("names collinear columns, and no others, with an offset of %d", (offset) => {
    const moved = a.map((v) => v + offset);
    const error = thrown(() => fit({ a: moved, c, b, total: moved.map((v, i) => 0.1 * v + 3 * b[i]), y }));
    expect(error.code).toBe("COLLINEAR");
    expect(error.message).toContain('"total" is a linear function of "a", "b",');
  });

  test.each([
    [{ a, site: a.map(() => 7), y }, {}, "CONSTANT_COLUMN", '"site"'],
    [{ a, site: a.map(() => "x"), y }, { standardize: true }, "CONSTANT_COLUMN", '"site"'],
    [{ a, sum: a.map((v) => (v > 0 ? 0.3 : 0.1 + 0.2)), y }, {}, "COLLINEAR", '"sum" is constant but for rounding'],
    [{ a, id: range(30).map((i) => `row ${i}`), y }, {}, "TOO_FEW_ROWS", "ids"],
    [{ a, y: a.map(String) }, {}, "NOT_NUMERIC", '"y"'],
    [{ a, y }, { predictors: ["a", "y"] }, "INVALID_OPTION", '"y" appears twice'],
    [{ a, y }, { predictors: ["aa"] }, "UNKNOWN_COLUMN", '"a"'],
    [{ a, y }, { model: ols }, "INVALID_OPTION", "brackets"],
    [{ a, y }, { standardise: true }, "INVALID_OPTION", "standardize"],
  ])("refuses bad input, case %#", (data, options, code, words) => {
    expect(thrown(() => fit(data, options))).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test("finds collinear columns after standardising too", () => {
    const moved = a.map((v) => v + 1e6);
    expect(
      thrown(() => fit({ a: moved, b, total: moved.map((v, i) => v + b[i]), y }, { standardize: true })).code,
    ).toBe("COLLINEAR");
  });
});
