import { readFileSync } from "node:fs";
import { Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import fc from "fast-check";
import * as r from "redeal";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { normals, range, take } from "./data.js";

const read = (name) => JSON.parse(readFileSync(new URL(`reference/${name}.json`, import.meta.url), "utf8"));
const [R, SKLEARN] = [read("glm"), read("penalised")];
const { data } = R;
const [poisson, logistic] = [r.poissonRegression(), r.logistic()];
const FAMILIES = [
  ["poisson", poisson, "events"],
  ["logistic", logistic, "won"],
];

const fit = (rows, target, { model = poisson, predictors = ["a", "b", "g"], ...options } = {}) =>
  r.regress(rows, { target, model, predictors, resamples: 99, seed: 1, ...options });
const field = ({ terms }, name = "estimate") => terms.map((term) => term[name]);
function near(found, expected, slack = 1e-7) {
  expect(found.length).toBe(expected.length);
  for (const [j, value] of expected.entries()) expect(Math.abs(found[j] - value)).toBeLessThan(slack);
}

/** A model's fast form, as a function from weights to coefficients. */
function prepared(model, x, y, more = {}) {
  const columns = { x: x.map((column) => Float64Array.from(column)), y: Float64Array.from(y), names: [], ...more };
  const table = { n: y.length, columns: new Map() };
  const fitter = model.prepare(columns, { sample: { table }, random: new Random(keyOf(1)) });
  const solve = (weights = y.map(() => 1), rough = false) => {
    const out = new Float64Array(x.length + 1);
    fitter.fit(Float64Array.from(weights), columns.y, out, rough);
    return out;
  };
  return { fitter, solve, y: columns.y };
}

describe("Poisson regression", () => {
  test.each(["count", "events", "amount"])("matches glm on %s", (target) => near(field(fit(data, target)), R[target]));

  test("has glm's profile interval, and its deviance as a loss", () => {
    const result = fit(data, "count", { interval: r.coefficientInterval(), loss: poisson.loss.of });
    near(field(result, "lower"), R.lower, 1e-6);
    near(field(result, "upper"), R.upper, 1e-6);
    near([120 * result.oob.apparent], [R.deviance]);
  });

  test("has the sandwich's standard errors under overdispersion, which it reports", () => {
    const result = fit(data, "events", { resamples: 3999 });
    expect(result.statistic.dispersion).toBe(Number(R.dispersion.toPrecision(3)));
    // The bootstrap's lie between HC0 and HC3, give or take four Monte Carlo errors.
    const noise = 4 / Math.sqrt(2 * 3999);
    for (const [j, { standardError, lower, upper }] of result.terms.entries()) {
      expect(standardError / R.errors[j]).toBeGreaterThan(1 - noise);
      expect(standardError / R.widerErrors[j]).toBeLessThan(1 + noise);
      expect(upper - lower).toBeGreaterThan(2 * 1.96 * R.errors[j]);
    }
  });

  test.each([1e-30, 1e30])("gives amounts times %d the same slopes and intervals", (unit) => {
    const [plain, scaled] = [1, unit * Math.PI].map((by) => fit({ ...data, y: data.amount.map((v) => v * by) }, "y"));
    for (const name of ["estimate", "lower", "upper"]) {
      near(field(scaled, name).slice(1), field(plain, name).slice(1), 1e-5);
    }
  });

  test("counts a level that is drawn with only zeros as minus infinity, and keeps the rest", () => {
    const rare = range(120).map((i) => Number(i < 6));
    const y = data.count.map((value, i) => (i < 6 ? Number(i === 0) : value));
    const { solve } = prepared(poisson, [data.a, rare], y);
    const others = prepared(poisson, [data.a.slice(6)], y.slice(6)).solve();
    const weights = range(120).map((i) => Number(i > 0));
    const found = solve(weights, true);
    expect(found[2]).toBe(-Infinity);
    near(found.slice(0, 2), [...others]);
  });

  test.each([
    [{ count: data.count.with(7, -2) }, {}, "OUT_OF_DOMAIN", '"count" is -2 at index 7'],
    [{ w: data.w.with(9, -1) }, { weight: "w" }, "INVALID_WEIGHT", 'index 9 of column "w"'],
    [{ count: data.count.map((v, i) => (data.g[i] === "r" ? 0 : v)) }, {}, "SEPARATION", 'of "g[r]" have'],
    [{ count: data.count.map(() => 0) }, {}, "SEPARATION", "all 0"],
    [{ w: data.g.map((level) => Number(level !== "r")) }, { weight: "w" }, "COLLINEAR", '"g[r]"'],
    [{}, { scheme: r.wild() }, "UNSUPPORTED", "negative counts"],
    [{}, { model: r.poisson() }, "INVALID_PLUGIN", "poissonRegression()"],
    [{ count: data.won.map((v) => 0.2 + v / 2) }, { model: logistic, weight: "w" }, "NOT_BINARY", "each trial"],
  ])("refuses what has no fit, case %#", (changes, options, code, words) => {
    const error = thrown(() => fit({ ...data, ...changes }, "count", options));
    expect(error).toMatchObject({ code, message: expect.stringContaining(words) });
  });

  test("is not what the poisson scheme fits, as a diagnostic says", () => {
    const said = (target, model) =>
      fit(data, target, { model, scheme: r.poisson() }).diagnostics.find(({ code }) => code === "SCHEME_IS_NOT_MODEL");
    expect(said("count", r.ols()).message).toMatch(/still least squares.*poissonRegression\(\)/);
    expect(said("amount", r.ols()).message).toMatch(/still least squares\.$/);
    expect(said("count", poisson)).toBeUndefined();
  });

  test("deletes from many rows to within 2% of each deletion's effect, and finds separation", () => {
    const [n, normal] = [2400, normals(3)];
    const [a, rare] = [normal(n), range(n).map((i) => Number(i < 40))];
    const y = normal(n).map((e, i) => (i < 40 ? Number(i === 0) : Math.round(Math.exp(e / 2 + a[i] / 2))));
    const { fitter, solve, y: target } = prepared(poisson, [a, rare], y);
    const [whole, out] = [solve(), new Float64Array(3)];
    const without = fitter.leaveOut(new Float64Array(n).fill(1), target);
    for (const rows of [[1], [50], [60, 61, 62], range(300).map((i) => i + 100)]) {
      without(Int32Array.from(rows), rows.length, out);
      const exact = solve(range(n).map((i) => Number(!rows.includes(i))));
      near(out, [...exact], 0.02 * Math.hypot(...exact.map((value, j) => value - whole[j])));
    }
    without(Int32Array.of(0), 1, out);
    expect(out[2]).toBe(-Infinity);
  });
});

describe.each(FAMILIES)("the %s family", (name, model, target) => {
  const baseline = Float64Array.from(data.time, Math.log);

  test.each([1, 3])("matches glm with an offset, and through the origin, on %d of each row", (copies) => {
    const rows = range(120 * copies).map((i) => i % 120);
    const { a, b, [target]: y } = take(data, rows);
    const more = { baseline: Float64Array.from(rows, (row) => baseline[row]) };
    const { fitter, solve } = prepared(model, [a, b], y, more);
    const found = solve();
    near(found, R.offset[name]);
    near([fitter.predict()[5]], [fitter.predictAt([a[5], b[5]], found, baseline[5])]);
    const origin = prepared(model, [a, b], y, { ...more, intercept: false });
    near(origin.solve(), [0, ...R.origin[name]]);
    const { limit } = origin.fitter.traits(Float64Array.of(1, a[5], b[5]), true).textbook(0.5);
    near([limit(0, 1)], [0.5]);
  });

  test("fits a rough draw to a thousandth of a standard error, and fails just where an exact one does", () => {
    const shape = [fc.integer({ min: 25, max: 600 }), fc.integer({ min: 1, max: 6 }), fc.boolean(), fc.nat()];
    const property = fc.property(...shape, (n, p, intercept, seed) => {
      const [normal, random] = [normals(seed), new Random(keyOf(seed + 1))];
      // Skewed columns and a rare level, so that some resamples lose rank or separate.
      const x = range(p).map((j) =>
        j === 1 ? range(n).map((i) => Number(i < 4)) : normal(n).map((z) => z ** (j || 1)),
      );
      const noisy = normal(n).map((e, i) => Math.floor(Math.exp(e + x[0][i] / 2)));
      const y = noisy.map((count, i) => (i < 4 ? i % 2 : model.task ? Math.min(count, 1) : count));
      let made;
      try {
        made = prepared(model, x, y, { intercept });
      } catch (error) {
        return fc.pre(error.code !== "SEPARATION");
      }
      const whole = made.solve();
      for (let b = 0; b < 8; b++) {
        const weights = y.map(() => 0);
        for (let i = 0; i < n; i++) weights[random.integer(n)]++;
        const [rough, means] = [made.solve(weights, true), made.fitter.predict().slice(0, n)];
        const exact = made.solve(weights);
        expect(Array.from(rough, Number.isFinite)).toEqual(Array.from(exact, Number.isFinite));
        if (!exact.every(Number.isFinite)) continue;
        near(rough, [...exact], 1e-3 * Math.hypot(...exact.map((value, j) => value - whole[j])));
        const gaps = made.fitter.predict().map((mean, i) => (i < n ? Math.abs(means[i] / mean - 1) || 0 : 0));
        expect(Math.max(...gaps)).toBeLessThan(1e-3);
      }
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });
});

describe("weights", () => {
  const x = data.a.map((a, i) => [a, data.b[i]]);
  const simple = (model, y) => model.fit({ x, y, weights: data.w, names: ["a", "b"], random: new Random(keyOf(1)) });
  const options = { predictors: ["a", "b"], weight: "w" };

  test.each([["ols", r.ols(), "amount"], ...FAMILIES])("give R's %s fit, at any scale", (name, model, target) => {
    const [plain, scaled] = [1, 1e6].map((by) =>
      fit({ ...data, w: data.w.map((w) => w * by) }, target, { ...options, model }),
    );
    near(field(plain), R.weighted[name]);
    near(simple(model, data[target]).coefficients, R.weighted[name]);
    for (const end of ["lower", "upper"]) near(field(scaled, end), field(plain, end), 1e-6);
  });

  const penalised = [r.ridge({ alpha: 20 }), r.lasso({ alpha: 0.1 }), r.elasticNet({ alpha: 0.1 })];
  test.each(penalised)("give scikit-learn's $name fit, as does leaving out the intercept", (model) => {
    near(field(fit(data, "amount", { ...options, model })), SKLEARN.scaled[model.name]);
    near(simple(model, data.amount).coefficients, SKLEARN.counted[model.name]);
    near(prepared(model, [data.a, data.b], data.amount, { intercept: false }).solve(), SKLEARN.origin[model.name]);
  });
});
