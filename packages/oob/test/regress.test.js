import { bca } from "@redeal/bca";
import { replay } from "@redeal/core";
import { fillRows, fromRecipe } from "@redeal/core/engine";
import { compareModels, regress, regressAsync } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { lasso, logistic, ols, residual, ridge, wild } from "@redeal/regression";
import { bayesian, cluster } from "@redeal/schemes";
import { describe, expect, test } from "vitest";
import { exactFit, normals, range, resamplesOf, take } from "../../regression/test/data.js";
import { hardCase, thrown } from "../../tooling/fixtures.js";

const n = 50;
const normal = normals(1);
const [a, b] = [normal(n), normal(n)];
const data = { a, b, y: normal(n).map((e, i) => 2 * a[i] + e) };
const classes = { a, b, y: data.y.map((value, i) => Number(value > 3 * b[n - 1 - i])) };
const base = { target: "y", resamples: 200, seed: 1 };
const mean = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

const nearest = {
  name: "nearest",
  fit: ({ x, y }) => ({
    predict: (rows) =>
      rows.map(([v]) => y[x.reduce((best, [u], i) => (Math.abs(u - v) < Math.abs(x[best][0] - v) ? i : best), 0)]),
  }),
};

describe("prediction error", () => {
  const huber = (actual, predicted) => Math.min((actual - predicted) ** 2, 2 * Math.abs(actual - predicted));
  test.each([
    ["absolute", ols(), data, (y, p) => Math.abs(y - p)],
    [huber, ols(), data, huber],
    [undefined, logistic(), classes, (y, p) => Number(Math.round(p) !== y)],
    ["brier", logistic(), classes, (y, p) => (y - p) ** 2],
    ["log", logistic(), classes, (y, p) => -Math.log(y ? p : 1 - p)],
  ])("follows its definition for the loss %o", (loss, model, table, of) => {
    const resamples = resamplesOf(n, 40, 2);
    const { oob } = regress(table, { ...base, model, loss, scheme: replay(resamples), resamples: 40 });
    const x = range(n).map((i) => [a[i], b[i]]);
    const predict = (rows) =>
      model.fit({ x: rows.map((i) => x[i]), y: take(table, rows).y, names: ["a", "b"] }).predict(x);
    const [fitted, fits] = [predict(range(n)), resamples.map(predict)];
    const losses = fits.map((fit) => table.y.map((y, i) => of(y, fit[i])));
    const outOf = (i) => range(40).filter((k) => !resamples[k].includes(i));
    const expected = {
      apparent: mean(table.y.map((y, i) => of(y, fitted[i]))),
      err1: mean(range(n).map((i) => mean(outOf(i).map((k) => losses[k][i])))),
      noInformation: mean(table.y.flatMap((y) => fitted.map((p) => of(y, p)))),
      optimism: mean(losses.map((row, k) => mean(row) - mean(resamples[k].map((i) => row[i])))),
    };
    for (const [field, value] of Object.entries(expected)) expect(oob[field]).toBeCloseTo(value, 8);
    expect(oob.score.mean).toBeCloseTo(
      mean(losses.map((row, k) => mean(row.filter((_, i) => !resamples[k].includes(i))))),
      8,
    );
    for (const i of range(n)) expect(oob.rows.predicted[i]).toBeCloseTo(mean(outOf(i).map((k) => fits[k][i])), 8);
  });

  test("with too many pairs to score, the no-information error is still right to three digits", () => {
    const x = normal(6000);
    const y = normal(6000).map((e, i) => x[i] + e);
    const noInformation = (loss) => regress({ x, y }, { ...base, resamples: 2, loss }).oob.noInformation;
    expect(noInformation((actual, predicted) => (actual - predicted) ** 2) / noInformation("squared")).toBeCloseTo(
      1,
      3,
    );
  });

  test("leaves whole clusters out, so a model gets no credit for remembering them", () => {
    const copies = { a: a.flatMap((v) => [v, v, v, v, v]), y: b.flatMap((v) => [v, v, v, v, v]) };
    const id = range(5 * n).map((i) => Math.floor(i / 5));
    const options = { ...base, resamples: 30, model: nearest };
    expect(regress(copies, options).oob.err1).toBeLessThan(0.1);
    expect(regress({ ...copies, id }, { ...options, scheme: cluster("id") }).oob.err1).toBeGreaterThan(1);
  });

  test("a level that was not drawn is predicted with no effect, and not from the rows left out", () => {
    const { x, z, y } = hardCase("rank-deficient-resample").input;
    const rows = [0, 1, 2, 4, 5, 6, 7, 9, 9, 0];
    const result = regress({ z, x, y }, { ...base, scheme: replay([rows, range(10), range(10)]), resamples: 3 });
    const [intercept, slope] = exactFit(take({ x, y }, rows));
    expect(result.oob.rows.predicted[3]).toBeCloseTo(intercept + slope * x[3], 10);
    expect(result.failures.unidentified).toBe(1);
    expect(result.diagnostics.find(({ code }) => code === "RANK_DEFICIENT").message).toMatch(
      /stratify.*residual or wild/,
    );
    expect(codes(result)).toContain("ROWS_NEVER_OUT");
  });

  test.each([residual(), wild(), bayesian()])("is absent under the $name scheme, which leaves no row out", (scheme) => {
    const result = regress(data, { ...base, scheme });
    expect(result.oob).toBeUndefined();
    expect(codes(result)).toContain("NO_OUT_OF_BAG");
  });

  test("keeps per-row arrays out of JSON", () => {
    expect(JSON.stringify(regress(data, base).oob)).not.toMatch(/"rows"|\[|"0":/);
  });
});

describe("a model of the user's own", () => {
  test("without coefficients gives only prediction error", () => {
    const { terms, oob } = regress(data, { ...base, model: nearest });
    expect([terms, oob.apparent]).toEqual([[], 0]);
    expect(oob.err632Plus).toBeGreaterThan(oob.err632);
  });

  test("may be asynchronous and may change its arguments, and is always disposed of", async () => {
    let open = 0;
    const model = {
      name: "slow",
      async fit(sample) {
        const { coefficients, predict } = ols().fit(sample);
        for (const row of sample.x) row.fill(0);
        open++;
        return { coefficients, predict: async (x) => predict(x), dispose: () => open-- };
      },
    };
    const result = await regressAsync(data, { ...base, model });
    expect(result.oob.err1).toBeCloseTo(regress(data, base).oob.err1, 10);
    expect(open).toBe(0);
    expect(thrown(() => regress(data, { ...base, model })).code).toBe("ASYNC_STATISTIC");
  });

  test("supplies the fit that residuals are added to", () => {
    const curve = { a, y: a.map((v, i) => v * v + 0.01 * b[i]) };
    const fit = ({ x, y }) => {
      const inner = ols().fit({ x: x.map(([v]) => [v * v]), y, names: ["square"] });
      return { coefficients: inner.coefficients, predict: (rows) => inner.predict(rows.map(([v]) => [v * v])) };
    };
    const { lower, upper } = regress(curve, { ...base, model: { name: "square", fit }, scheme: residual() }).terms[1];
    expect([lower, upper]).toEqual([expect.closeTo(1, 1), expect.closeTo(1, 1)]);
  });

  test.each([
    [() => undefined, "INVALID_PLUGIN"],
    [() => ({ predict: () => [1] }), "INVALID_PLUGIN"],
    [() => ({ predict: (x) => x.map(() => [1]) }), "INVALID_PLUGIN"],
    [() => ({ predict: (x) => x.map(() => 1), coefficients: [1] }), "INVALID_PLUGIN"],
    [() => JSON.parse("{"), "STATISTIC_FAILED"],
  ])("is blamed for breaking the contract, case %#", (fit, code) => {
    expect(thrown(() => regress(data, { ...base, model: { name: "bad", fit } })).code).toBe(code);
  });
});

test("with more predictors than rows, a ridge interval keeps its degrees of freedom", () => {
  const wide = { ...Object.fromEntries(range(60).map((j) => [`x${j}`, normal(n)])), y: b };
  const [{ lower, upper, standardError }] = regress(wide, { ...base, model: ridge({ alpha: 1000 }) }).terms;
  expect((upper - lower) / standardError).toBeLessThan(5);
});

test("separated resamples are counted", () => {
  const result = regress({ x: range(10), y: [0, 0, 0, 1, 0, 1, 0, 1, 1, 1] }, { ...base, model: logistic() });
  expect(result.failures.separated).toBeGreaterThan(0);
  // They count toward the end that they run off to.
  expect(result.replicates("x").filter((slope) => slope === Infinity)).toHaveLength(result.failures.separated);
  expect(result.interval(percentile()).terms[1]).toMatchObject({ failed: 0, upper: Infinity });
  expect(codes(result)).toContain("SEPARATION");
});

test("a lasso's band is not called a confidence interval", () => {
  const result = regress(data, { ...base, model: lasso({ alpha: 0.3 }) });
  expect(result.terms[2]).toMatchObject({ method: "spread", estimate: 0 });
  expect(result.terms[2].selected).toBeLessThan(0.5);
  expect(codes(result)).toContain("NOT_A_CONFIDENCE_INTERVAL");
});

test.each([ols(), ridge(), lasso(), logistic()])(
  "$name gives the same bits when extended, and elsewhere",
  async (model) => {
    const options = { ...base, model, newRows: [{ a: 1, b: 0 }] };
    const whole = regress(classes, options);
    const load = async ({ id, name }) => (await import(id))[name];
    const open = async (recipe) => {
      const task = await fromRecipe(structuredClone(recipe), load);
      return { run: (start, end) => fillRows(task, start, end), close() {} };
    };
    const elsewhere = await regressAsync(classes, { ...options, executor: { concurrency: 1, open } });
    for (const other of [regress(classes, { ...options, resamples: 70 }).extend(200), elsewhere]) {
      expect(other).toEqual(whole);
      expect(other.oob.rows).toEqual(whole.oob.rows);
    }
    expect(whole.interval(bca(), { level: 0.5 }).oob.rmse.upper).toBeLessThan(whole.oob.rmse.upper);
  },
);

describe("new rows", () => {
  const typed = { ...data, type: range(n).map((i) => "uvw"[i % 3]) };

  test("are coded and standardised as the data was", () => {
    const newRows = [
      { a: 0, b: 0, type: "u" },
      { a: 1, b: 0, type: "w" },
    ];
    const { terms } = regress(typed, base);
    const { predictions } = regress(typed, { ...base, standardize: true, newRows });
    expect(predictions[0].confidence).toEqual({
      lower: expect.closeTo(terms[0].lower, 9),
      upper: expect.closeTo(terms[0].upper, 9),
    });
    expect(predictions[1].estimate).toBeCloseTo(terms[0].estimate + terms[1].estimate + terms[4].estimate, 10);
  });

  test("get a band of probabilities from a classifier, and bands from a model with no coefficients", () => {
    const newRows = { a: [6], b: [0] };
    const [{ confidence, prediction }] = regress(classes, { ...base, model: logistic(), newRows }).predictions;
    expect([confidence.lower > 0, confidence.upper < 1, prediction]).toEqual([true, true, undefined]);
    const [own] = regress(data, { ...base, model: nearest, newRows }).predictions;
    expect(own.estimate).toBe(data.y[a.indexOf(Math.max(...a))]);
  });

  test.each([
    [{ a: 0, b: 0, type: "z" }, "UNKNOWN_LEVEL"],
    [{ a: 0, type: "u" }, "UNKNOWN_COLUMN"],
    [{ a: null, b: 0, type: "u" }, "MISSING_VALUE"],
    [{ a: "1", b: 0, type: "u" }, "NOT_NUMERIC"],
  ])("%o is refused", (row, code) => {
    expect(thrown(() => regress(typed, { ...base, newRows: [row] })).code).toBe(code);
  });
});

describe("two models", () => {
  test("meet the same resamples, even with no seed and with rows that only one of them lacks", () => {
    const gappy = { ...data, b: b.with(3, null) };
    const options = { target: "y", resamples: 100, missing: "drop" };
    const { models, seed } = compareModels(gappy, { ...options, models: [ols(), { predictors: ["a"] }] });
    expect(models.map((result) => [result.n, result.dropped, result.seed])).toEqual(Array(2).fill([49, 1, seed]));
    expect(models[0].oob.rows.count).toEqual(models[1].oob.rows.count);
  });

  test("differ by the second's error minus the first's", () => {
    const { difference, models } = compareModels(data, { ...base, models: [{ predictors: ["b"] }, ols()] });
    expect(difference.rmse.mean).toBeCloseTo(models[1].oob.rmse.mean - models[0].oob.rmse.mean, 12);
    expect([difference.wins, difference.losses, difference.rmse.upper < 0]).toEqual([1, 0, true]);
    expect(compareModels(data, { ...base, models: [ols(), { standardize: true }] }).difference).toMatchObject({
      wins: 0,
      losses: 0,
    });
  });

  test.each([[[ols()]], [[ols(), logistic()]], [[ols(), lasso]], [[ols(), { alpha: 1 }]]])(
    "are checked, case %#",
    (models) => {
      expect(thrown(() => compareModels(classes, { ...base, models })).code).toBe("INVALID_OPTION");
    },
  );
});

test.each([{ loss: "log" }, { loss: "sqared" }, { target: undefined }, { resample: 10 }])(
  "%o is refused",
  (options) => {
    expect(thrown(() => regress(data, { ...base, ...options })).code).toBe("INVALID_OPTION");
  },
);
