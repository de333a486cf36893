import { readFileSync } from "node:fs";
import { auto } from "@redeal/auto";
import { bootstrap, replay } from "@redeal/core";
import { normalQuantile } from "@redeal/distributions";
import { compareModels, regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { coefficients, ols, quantileRegression, residual, wild } from "@redeal/regression";
import { bayesian, blocks, cluster } from "@redeal/schemes";
import { quantile } from "@redeal/statistics";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { exactFit, normals, range, resamplesOf, take } from "./data.js";

const { sets, fits } = JSON.parse(readFileSync(new URL("reference/quantile.json", import.meta.url), "utf8"));

const run = (data, p, options = {}, predictors = undefined) =>
  bootstrap(data, coefficients({ target: "y", predictors, model: quantileRegression(p) }), {
    interval: auto(),
    resamples: 199,
    seed: 1,
    ...options,
  });
const estimates = ({ terms }) => terms.map(({ estimate }) => estimate);
const pinball = (p, y, fitted, weights) =>
  y.reduce((sum, value, i) => sum + weights[i] * (value - fitted[i]) * (p - (value < fitted[i])), 0);

/** A function from weights to the fit's coefficients, loss and failure. */
function fitterOf({ y, ...x }, p, intercept = true) {
  const data = { x: Object.values(x).map((column) => Float64Array.from(column)), y: Float64Array.from(y) };
  const sample = { table: { n: y.length, columns: new Map() } };
  const fitter = quantileRegression(p).prepare({ ...data, names: Object.keys(x), intercept }, { sample });
  return (weights) => {
    const out = new Float64Array(data.x.length + 1);
    const failure = fitter.fit(Float64Array.from(weights), data.y, out);
    return { out: [...out], failure, loss: pinball(p, y, fitter.predict(), weights) };
  };
}

const countsOf = (rows, n) => range(n).map((i) => rows.filter((row) => row === i).length);

describe("the fit", () => {
  test.each(fits)("matches rq on $name at $p, $kind", ({ name, p, kind, unique, coefficients: expected, loss }) => {
    const w = sets[name].y.map((_, i) => (kind === "weighted" ? 1 + ((i + 1) % 7) / 3 : 1));
    const found = fitterOf(sets[name], p, kind !== "origin")(w);
    expect(found.loss / loss).toBeCloseTo(1, 9);
    if (kind === "origin") expect(found.out.shift()).toBe(0);
    const values = kind === "weighted" ? estimates(run({ ...sets[name], w }, p, { weight: "w" })) : found.out;
    for (const [j, value] of unique ? values.entries() : [])
      expect(Math.abs(value - expected[j])).toBeLessThan(1e-8 * Math.abs(expected[j]) + 1e-13);
  });

  test.each(fits.filter(({ errors }) => errors))("has boot.rq's standard errors at $p", ({ p, errors }) => {
    // With a kurtosis under 9, an sd from B replicates is off by under sqrt(2 / B) of itself.
    const tolerance = 4 * Math.sqrt(2 / 4000 + 2 / 20_000);
    for (const [j, { standardError }] of run(sets.engel, p, { resamples: 4000 }).terms.entries())
      expect(Math.abs(standardError / errors[j] - 1)).toBeLessThan(tolerance);
  });

  test("is as good as every vertex, on rows that are mostly ties", () => {
    const row = fc.tuple(fc.nat(2), fc.nat(2), fc.nat(3), fc.nat(2));
    const property = fc.property(
      fc.array(row, { minLength: 3, maxLength: 8 }),
      fc.integer({ min: 1, max: 9 }),
      (given, tenths) => {
        const rows = [[0, 0, 1, 1], [1, 0, 1, 1], [0, 1, 1, 1], ...given];
        const [a, b, y, weights] = range(4).map((j) => rows.map((each) => each[j]));
        const p = tenths / 10;
        let least = Infinity;
        for (let i = 0; i < y.length; i++) {
          for (let j = 0; j < i; j++) {
            for (let k = 0; k < j; k++) {
              if ((a[j] - a[i]) * (b[k] - b[i]) === (a[k] - a[i]) * (b[j] - b[i])) continue;
              const [c, u, v] = exactFit(take({ a, b, y }, [i, j, k]));
              least = Math.min(
                least,
                pinball(
                  p,
                  y,
                  range(y.length).map((r) => c + u * a[r] + v * b[r]),
                  weights,
                ),
              );
            }
          }
        }
        expect(fitterOf({ a, b, y }, p)(weights).loss).toBeCloseTo(least, 10);
      },
    );
    fc.assert(property, { seed: 1, numRuns: 100 });
  });

  test.each([
    ["continuous", (value) => value],
    ["tied", Math.round],
  ])("of a resample of %s rows is that of those rows alone, whatever was fitted before", (_, shape) => {
    const [n, normal] = [600, normals(2)];
    const [a, b] = [normal(n).map(shape), normal(n).map(shape)];
    const data = { a, b, y: normal(n).map((e, i) => shape(a[i] + e * Math.exp(b[i] / 2))) };
    const fit = fitterOf(data, 0.75);
    const draws = [...resamplesOf(n, 10, 3), range(n).filter((i) => data.y[i] > 1)];
    const found = draws.map((rows) => fit(countsOf(rows, n)).out);
    for (const [r, rows] of [...draws.entries()].reverse()) {
      expect(fit(countsOf(rows, n)).out).toEqual(found[r]);
      const alone = fitterOf(take(data, rows), 0.75)(rows.map(() => 1)).out;
      for (const [j, value] of alone.entries()) expect(found[r][j]).toBeCloseTo(value, 10);
    }
  });

  test("follows the units of badly scaled columns", () => {
    const { y, air, water, acid } = sets.stackloss;
    const moved = {
      y: y.map((v) => v * 1e100),
      air: air.map((v) => v + 1e9),
      water: water.map((v) => v * 1e-150),
      acid,
    };
    const [plain, scaled] = [sets.stackloss, moved].map((data) => estimates(run(data, 0.5)));
    for (const [j, factor] of [1e100, 1e250, 1e100].entries())
      expect(scaled[j + 1] / factor / plain[j + 1]).toBeCloseTo(1, 9);
  });

  test("keeps a slope in resamples that miss a value that dwarfs its column", () => {
    const x = [1e9, ...normals(4)(29)];
    const data = { x, y: normals(5)(30) };
    const [, slope] = fitterOf(data, 0.5)(range(30).map((i) => Number(i > 0))).out;
    expect(slope).toBeCloseTo(estimates(run(take(data, range(30).slice(1)), 0.5))[1], 9);
  });

  test("loses only the coefficient of a level that is not drawn", () => {
    const data = { g: [..."aaabbbcc"], y: [1, 2, 3, 5, 7, 8, 20, 30] };
    const scheme = replay([range(8), range(8), [0, 1, 1, 2, 3, 4, 4, 5]]);
    const result = regress(data, {
      target: "y",
      model: quantileRegression(),
      scheme,
      resamples: 3,
      interval: percentile(),
    });
    const [intercept, b, c] = range(3).map((j) => result.replicates(j)[2]);
    expect([intercept, b, c]).toEqual([expect.closeTo(2, 12), expect.closeTo(5, 12), Number.NaN]);
    expect(result.failures.unidentified).toBe(1);
  });

  test("is exactly 0 where ties make it so, and its interval then holds 0", () => {
    const x = normals(6)(60);
    const [, slope] = run({ x, y: normals(7)(60).map((e) => 3 + Math.round(e / 2)) }, 0.5).terms;
    expect([slope.estimate, slope.crossesZero]).toEqual([0, true]);
    expect(estimates(run({ x, y: x.map((_, i) => Number(i % 5 === 0)) }, 0.5))).toEqual([0, 0]);
  });
});

describe("the default interval", () => {
  test("is that of the quantile when there are no predictors", () => {
    const y = normals(8)(41);
    for (const p of [0.5, 0.9, 0.99]) {
      const { lower, upper } = bootstrap(y, quantile(p), { interval: auto(), seed: 1 });
      expect(run({ y }, p).terms[0]).toMatchObject({ lower, upper, method: "order-statistic" });
    }
  });

  test("is open at a quantile that the rows cannot bound, where the percentile interval is not", () => {
    const data = { x: normals(9)(50), y: normals(10)(50) };
    const result = run(data, 0.99);
    expect(result.terms[0].upper).toBe(Infinity);
    expect(result.diagnostics.map(({ code }) => code)).toContain("OPEN_END");
    expect(result.interval(percentile()).terms[0].upper).toBeLessThan(Infinity);
    expect(run(data, 0.9).terms.every(({ lower, upper }) => Number.isFinite(upper - lower))).toBe(true);
  });

  test("is open only on the side on which a small group cannot bound its quantile", () => {
    const [, { lower, upper }] = run({ x: range(300).map((i) => Number(i < 10)), y: normals(11)(300) }, 0.9).terms;
    expect([Number.isFinite(lower), upper]).toEqual([true, Infinity]);
  });

  test("covers the slope of the 0.9 quantile when the errors fan out", () => {
    const [trials, truth, x] = [300, 1 + normalQuantile(0.9), range(100).map((i) => i / 50)];
    const hits = range(trials).filter((seed) => {
      const [, { lower, upper }] = run({ x, y: normals(seed)(100).map((e, i) => x[i] + (0.5 + x[i]) * e) }, 0.9).terms;
      return lower <= truth && truth <= upper;
    });
    expect(Math.abs(hits.length / trials - 0.95)).toBeLessThan(4 * Math.sqrt((0.95 * 0.05) / trials));
  });

  test("widens under clusters and blocks of copies, and not under Bayesian weights", () => {
    const rows = range(600).map((i) => Math.floor(i / 6));
    const data = { ...take({ x: normals(12)(100), y: normals(13)(100) }, rows), id: rows };
    const error = (scheme) => run(data, 0.5, { scheme, resamples: 499 }, ["x"]).terms[1].standardError;
    // Six copies multiply the error by about sqrt(6); the test is at the geometric middle.
    const middle = 6 ** 0.25 * error();
    expect([cluster("id"), blocks({ length: 24 }), bayesian()].map((scheme) => error(scheme) > middle)).toEqual([
      true,
      true,
      false,
    ]);
  });
});

describe("in regress", () => {
  const options = { target: "y", resamples: 99, seed: 1 };

  test("predictions are scored by the pinball loss, and have no band for one row", () => {
    const { oob, predictions } = regress(sets.engel, {
      ...options,
      model: quantileRegression(0.9),
      newRows: { income: [900] },
    });
    const { loss } = fits.find(({ name, p, kind }) => name === "engel" && p === 0.9 && kind === "plain");
    expect([oob.loss, oob.apparent]).toEqual(["pinball", expect.closeTo(loss / 235, 8)]);
    expect(Object.keys(predictions[0])).toEqual(["estimate", "confidence", "failed"]);
  });

  test("a rival can be scored by the same loss", () => {
    const { models, difference } = compareModels(sets.engel, {
      ...options,
      loss: "pinball",
      models: [ols(), quantileRegression(0.9)],
    });
    expect(models.map(({ oob }) => oob.loss)).toEqual(["pinball", "pinball"]);
    expect(difference.err1).toBeLessThan(0);
  });

  test("schemes that centre the errors are refused, as is a p outside (0, 1)", () => {
    for (const scheme of [residual(), wild()])
      expect(thrown(() => run(sets.engel, 0.9, { scheme })).code).toBe("UNSUPPORTED");
    for (const p of [0, 1, 90, Number.NaN, "0.5", null])
      expect(thrown(() => quantileRegression(p)).code).toBe("INVALID_OPTION");
  });
});
