import { bootstrap, replay } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { coefficients, elasticNet, lasso, logistic, ridge } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { gap, reference, thrown } from "../../tooling/fixtures.js";
import { normals, range } from "./data.js";

const fit = (data, model, options = {}) =>
  bootstrap(data, coefficients({ target: "y", model }), { interval: percentile(), resamples: 20, seed: 1, ...options });
const estimates = ({ terms }) => terms.map(({ estimate }) => estimate);
const dot = (a, b) => a.reduce((sum, value, i) => sum + value * b[i], 0);
const columnsOf = (x) => Object.fromEntries(x.map((column, j) => [`x${j}`, column]));

describe("penalised models", () => {
  test("the elastic net meets its optimality conditions, on correlated and on wide data", () => {
    const shape = [fc.integer({ min: 12, max: 60 }), fc.integer({ min: 1, max: 40 })];
    const penalty = [fc.constantFrom(1e-3, 0.05, 0.5), fc.constantFrom(0, 0.5, 1)];
    const property = fc.property(...shape, ...penalty, fc.nat(), (n, p, alpha, l1Ratio, seed) => {
      const normal = normals(seed);
      const common = normal(n);
      const x = range(p).map(() => normal(n).map((v, i) => 0.2 * v + common[i]));
      const y = normal(n).map((e, i) => e + 2 * x[0][i]);
      const result = fit({ ...columnsOf(x), y }, elasticNet({ alpha, l1Ratio }));
      const [intercept, ...slopes] = estimates(result);
      const residuals = y.map(
        (value, i) =>
          value -
          intercept -
          dot(
            slopes,
            x.map((column) => column[i]),
          ),
      );
      for (const [j, slope] of slopes.entries()) {
        const pull = dot(x[j], residuals) / n - alpha * (1 - l1Ratio) * slope;
        if (slope === 0) expect(Math.abs(pull)).toBeLessThan(alpha * l1Ratio + 1e-9);
        else expect(pull).toBeCloseTo(alpha * l1Ratio * Math.sign(slope), 8);
      }
      expect(result.terms[0].failed).toBe(0);
    });
    fc.assert(property, { seed: 1, numRuns: 60 });
  });

  const normal = normals(2);
  const [a, noise] = [normal(40), normal(40)];
  const y = noise.map((e, i) => a[i] + e);

  test("ridge shares an effect between equal columns, which the lasso refuses", () => {
    const [, first, second] = estimates(fit({ a, b: a, y }, ridge({ alpha: 1 })));
    expect(first).toBeCloseTo(second, 12);
    expect(thrown(() => fit({ a, b: a, y }, lasso({ alpha: 0.1 }))).code).toBe("COLLINEAR");
  });

  test.each([ridge({ alpha: 1 }), lasso({ alpha: 0.01 })])(
    "$name fails a level that is not drawn, and gives no 0",
    (model) => {
      const data = { a, rare: range(40).map((i) => Number(i === 0)), y };
      const result = fit(data, model, { scheme: replay([range(40).with(0, 1), range(40), range(40)]), resamples: 3 });
      expect(result.terms.map(({ failed }) => failed)).toEqual([0, 0, 1]);
    },
  );

  test.each([ridge, lasso, elasticNet])("%o reports a penalty that gives the same fit when passed back", (model) => {
    const chosen = fit({ a, b: noise.toReversed(), y }, model());
    expect(estimates(fit({ a, b: noise.toReversed(), y }, model({ alpha: chosen.statistic.alpha })))).toEqual(
      estimates(chosen),
    );
  });

  test("cross-validation keeps clusters whole, and so does not mistake copies for signal", () => {
    // Twenty distinct rows of pure noise, ten times each: split by row, the held-out rows are also trained on.
    const copies = () => normal(20).flatMap((value) => Array(10).fill(value));
    const data = { ...columnsOf(range(15).map(copies)), y: copies() };
    const byRow = fit(data, ridge()).statistic.alpha;
    const whole = fit({ ...data, id: range(200).map((i) => Math.floor(i / 10)) }, ridge(), { scheme: cluster("id") });
    expect(whole.statistic.alpha).toBeGreaterThan(20 * byRow);
  });

  test.each([{ alpha: -1 }, { alpha: "1" }, { alpha: Number.NaN }, { l1Ratio: 2 }, { lambda: 1 }, 0.5])(
    "%o is refused",
    (options) => {
      expect(thrown(() => elasticNet(options)).code).toBe("INVALID_OPTION");
    },
  );
});

describe("logistic regression", () => {
  const [expected] = reference("logistic").cases;
  const { high, ...predictors } = expected.data;

  test("matches statsmodels", () => {
    const result = fit({ ...predictors, y: high }, logistic(), { scheme: replay(expected.resamples), resamples: 50 });
    for (const [j, term] of result.terms.entries()) {
      for (const field of ["estimate", "lower", "upper", "standardError"])
        expect(gap(term[field], expected[field][j])).toBeLessThan(1e-8);
      for (const [b, value] of result.replicates(j).entries())
        expect(gap(value, expected.replicates[b][j])).toBeLessThan(1e-8);
    }
  });

  test("takes a text target, and timestamps", () => {
    const data = { ...predictors, bp: predictors.bp.map((v) => v + 1.7e9), y: high.map((v) => (v ? "yes" : "no")) };
    const result = fit(data, logistic());
    expect(result.statistic.positive).toBe("yes");
    for (const j of [1, 2, 3]) expect(result.terms[j].estimate / expected.estimate[j]).toBeCloseTo(1, 7);
  });

  test("fails just the resamples whose classes do not overlap", () => {
    const data = { x: range(10), y: [0, 0, 0, 0, 1, 0, 1, 1, 1, 1] };
    // They overlap only if rows 4 and 5 are both drawn; and then a slope can still run off the other way.
    const overlaps = (rows) =>
      [0, 1].every((c) => rows.some((i) => data.y[i] === c && rows.some((j) => data.y[j] !== c && j > i)));
    const resamples = fc.sample(fc.array(fc.nat(9), { minLength: 10, maxLength: 10 }), { seed: 1, numRuns: 1000 });
    const result = fit(data, logistic(), { scheme: replay(resamples), resamples: 1000 });
    expect(Array.from(result.replicates("x"), Number.isFinite)).toEqual(resamples.map(overlaps));
  });

  test("keeps the coefficients that a level with one class does not touch", () => {
    const rare = range(60).map((i) => Number(i < 6));
    const y = high.map((value, i) => (i < 6 ? Number(i === 0) : value));
    const result = fit({ bmi: predictors.bmi, rare, y }, logistic(), {
      scheme: replay([range(60).with(0, 1), range(60), range(60)]),
      resamples: 3,
    });
    const others = fit({ bmi: predictors.bmi.slice(6), y: y.slice(6) }, logistic());
    expect(result.replicates("rare")[0]).toBe(-Infinity);
    expect(result.replicates("bmi")[0]).toBeCloseTo(others.terms[1].estimate, 7);
  });

  test.each([
    [{ dose: range(6), y: [0, 0, 0, 1, 1, 1] }, "SEPARATION", '"dose"'],
    [{ bmi: predictors.bmi, flag: high.map((v, i) => Number(v && i < 20)), y: high }, "SEPARATION", 'of "flag" have'],
    [{ dose: range(6), y: [0, 1, 2, 0, 1, 2] }, "NOT_BINARY", '"y" has 3'],
  ])("refuses data with no fit, case %#", (data, code, words) => {
    expect(thrown(() => fit(data, logistic()))).toMatchObject({ code, message: expect.stringContaining(words) });
  });
});
