import { readFileSync } from "node:fs";
import {
  bayesian,
  blocks,
  bootstrap,
  bootstrapBy,
  cluster,
  coefficientInterval,
  coefficients,
  compareModels,
  iid,
  logistic,
  mean,
  median,
  percentile,
  poissonRegression,
  regress,
  regressAsync,
  replay,
  residual,
  ridge,
  studentized,
  together,
  wild,
  wildRestricted,
  workers,
} from "redeal";
import { expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { normals, range } from "./data.js";

const { panel, fits, chicks, chick } = JSON.parse(readFileSync(new URL("reference/absorb.json", import.meta.url)));
const model = { target: "y", predictors: ["x", "z"] };
const quick = { interval: percentile(), resamples: 20, seed: 1 };
const estimates = ({ terms }) => terms.map(({ estimate }) => estimate);
const codes = ({ diagnostics }) => diagnostics.map(({ code }) => code);

function expectNear(found, wanted, tolerance = 1e-8) {
  expect(found.length).toBe(wanted.length);
  for (const [i, value] of wanted.entries()) {
    if (Number.isNaN(value)) expect(found[i]).toBeNaN();
    else expect(Math.abs(found[i] - value)).toBeLessThan(tolerance);
  }
}

/** Each firm has `periods` rows, less those that `keep` refuses. States hold two firms. */
function simulated(firms, periods, seed, keep = () => true) {
  const [x, z, e, w] = range(4).map((k) => normals(10 * seed + k)(firms * periods));
  const rows = range(firms * periods).map((i) => {
    const [firm, year] = [Math.floor(i / periods), i % periods];
    const y = x[i] + firm + Math.sin(year) + e[i];
    return { firm: `f${firm}`, year: `y${year}`, state: firm >> 1, x: x[i] + firm, z: z[i], y, w: 0.5 + w[i] ** 2 };
  });
  return rows.filter(keep);
}

test.each(fits)("absorbing $absorb (weighted: $weighted) gives lm's slopes, on the data and on resamples", (fit) => {
  const options = { ...model, ...quick, absorb: fit.absorb, weight: fit.weighted ? "w" : undefined, resamples: 2 };
  const result = regress(panel, options);
  expect(result.terms.map(({ term }) => term)).toEqual(["x", "z"]);
  expectNear(estimates(result), fit.slopes);
  for (const [picks, base, slopes] of [
    [fit.rows, iid(), fit.ofRows],
    [fit.states, cluster("state"), fit.ofStates],
  ]) {
    const replayed = regress(panel, { ...options, scheme: replay([picks, picks], base) });
    expectNear([replayed.replicates("x")[0], replayed.replicates("z")[0]], slopes);
  }
});

test("on any panel, each resample and each deletion has the slopes of the model with dummies", () => {
  const schemes = [cluster("state"), cluster("year"), iid(), bayesian(), blocks({ length: 4 })];
  for (const seed of range(8)) {
    const rows = simulated(8 + seed, 6, seed, (_, i) => seed < 2 || Math.sin(i * i + seed) < 0.8);
    const absorb = seed % 4 === 3 ? ["firm"] : ["firm", "year"];
    for (const scheme of schemes) {
      const options = { ...model, ...quick, resamples: 24, scheme, weight: seed % 2 ? "w" : undefined };
      const own = regress(rows, { ...options, absorb, interval: coefficientInterval() });
      const full = regress(rows, { ...options, predictors: ["x", "z", ...absorb], interval: coefficientInterval() });
      expectNear(own.replicates("x"), full.replicates("x"), 1e-7);
      // The intervals are the jackknife's error times a t, whose degrees count the terms.
      const [x, z] = [0, 1].map((j) => [own.terms[j], full.terms[j + 1]].map((term) => term.upper - term.estimate));
      expect(x[0] / x[1]).toBeCloseTo(z[0] / z[1], 7);
      if (scheme.name === "cluster") expect(x[0]).toBeCloseTo(x[1], 7);
    }
  }
});

test("the wild and residual schemes give the replicates of the model with dummies, on a balanced panel", () => {
  const rows = simulated(10, 4, 1);
  for (const scheme of [wild(), residual()]) {
    const own = regress(rows, { ...model, ...quick, scheme, absorb: ["firm", "year"] });
    const full = regress(rows, { ...model, ...quick, scheme, predictors: ["x", "z", "firm", "year"] });
    expectNear(own.replicates("x"), full.replicates("x"));
    // This refits each generated target.
    expect(own.interval(studentized()).terms[0].upper).toBeGreaterThan(own.terms[0].estimate);
  }
});

test("with no scheme it draws whole levels, quietly, and its error is fixest's", () => {
  const result = regress(chicks, { target: "weight", absorb: ["chick"], seed: 1 });
  expect(result).toMatchObject({ scheme: { clusteredBy: "chick", units: 50 }, absorbed: ["chick"], diagnostics: [] });
  expect(result.oob).toBeUndefined();
  expect(result.estimate).toBeCloseTo(chick.slope, 9);
  // Four Monte Carlo errors of a standard deviation, and 1/50 for the small-sample factors.
  expect(Math.abs(result.terms[0].standardError / chick.se - 1)).toBeLessThan(4 / Math.sqrt(2 * 9999) + 1 / 50);
});

test("a few large levels are a control, and rows are drawn", () => {
  const rows = simulated(30, 3, 1);
  expect(regress(rows, { ...model, ...quick, absorb: ["year"] }).scheme.units).toBe(90);
  expect(regress(rows, { ...model, ...quick, absorb: ["year", "firm"] }).scheme.units).toBe(30);
});

test("naming rows as the units of two-row levels is known to be too wide, by about √2", () => {
  const rows = simulated(400, 2, 1);
  const width = (scheme) => {
    const [{ lower, upper }] = regress(rows, { ...model, absorb: ["firm"], scheme, resamples: 99, seed: 1 }).terms;
    return upper - lower;
  };
  // The replicates' spread, which the interval may take, has a relative error of 1/√198.
  expect(Math.abs(width(iid()) / width() / Math.SQRT2 - 1)).toBeLessThan(3 / Math.sqrt(198));
});

test("firms that are never treated add no width when only their own effects are absorbed", () => {
  const rows = simulated(22, 4, 2).map((row, i) => {
    const x = Number(i >= 8 && i % 4 > 1);
    return { firm: row.firm, x, y: row.z + 50 * x };
  });
  const [all, treated] = [rows, rows.slice(8)].map((some) =>
    regress(some, { target: "y", absorb: ["firm"], resamples: 999, seed: 1 }),
  );
  expect((all.upper - all.lower) / (treated.upper - treated.lower)).toBeCloseTo(1, 1);
});

test("offsets, units and a long chain of levels cost no digits", () => {
  const absorb = ["firm", "year"];
  const moved = {
    ...panel,
    x: panel.x.map((x, i) => 1e100 * (x + 1e5 * panel.firm[i])),
    y: panel.y.map((y) => y + 1e6),
  };
  const [x, z] = estimates(regress(moved, { ...model, ...quick, absorb }));
  expectNear([1e100 * x, z], fits[2].slopes, 1e-7);
  const chain = simulated(60, 4, 1).map((row, i) => ({ ...row, year: `y${(i + 2) >> 2}` }));
  const full = regress(chain, { ...model, ...quick, resamples: 2, scheme: wild(), predictors: ["x", "z", ...absorb] });
  expectNear(estimates(regress(chain, { ...model, ...quick, absorb })), estimates(full).slice(1, 3));
});

test("threads give the same bits, and groups get their own fixed effects", async () => {
  const rows = simulated(24, 4, 1);
  const executor = workers({ threads: 2, threshold: 0 });
  for (const more of [{}, { scheme: iid() }, { scheme: wild({ cluster: "state" }) }, { interval: wildRestricted() }]) {
    const options = { ...model, absorb: ["firm", "year"], weight: "w", resamples: 300, seed: 1, ...more };
    expect((await regressAsync(rows, { ...options, executor })).terms).toEqual(regress(rows, options).terms);
  }
  const halves = rows.map((row) => ({ ...row, half: row.state < 6 ? "a" : "b" }));
  const statistic = coefficients({ target: "y", predictors: ["x"], absorb: ["firm"] });
  const [first] = bootstrapBy(halves, statistic, { by: "half", ...quick }).terms;
  expect(first.scheme.units).toBe(12);
  expect(first.estimate).toBeCloseTo(bootstrap(rows.slice(0, 48), statistic, quick).estimate, 10);
});

test("what the fixed effects absorb is named", () => {
  const age = panel.year.map((year, i) => year - panel.firm[i]);
  const data = { ...panel, age, sum: age.map((value, i) => value + panel.x[i]), twice: panel.x.map((x) => 2 * x) };
  const fails = (predictors, target = "y") =>
    thrown(() => regress(data, { target, predictors, absorb: ["firm", "year"], ...quick }));
  for (const [predictors, words] of [
    [["x", "state"], 'predictor "state"'],
    [["age", "x"], 'predictor "age"'],
    [["x", "z", "sum"], 'combination of "x", "sum"'],
    [["x", "year"], '"year" is in the model'],
  ]) {
    expect(fails(predictors)).toMatchObject({ code: "ABSORBED", message: expect.stringContaining(words) });
  }
  expect(fails(["x"], "state").message).toContain("the target");
  expect(fails(["x", "twice"]).code).toBe("COLLINEAR");
});

test("what cannot be done is refused", () => {
  const options = { ...model, ...quick, absorb: ["firm"] };
  const code = (more) => thrown(() => regress(panel, { ...options, ...more })).code;
  for (const more of [{ model: ridge() }, { model: logistic() }, { newRows: panel }, { loss: "absolute" }])
    expect(code(more)).toBe("UNSUPPORTED");
  for (const more of [{ absorb: "firm" }, { absorb: [] }, { absorb: ["firm", "firm"] }, { predictors: [] }])
    expect(code(more)).toBe("INVALID_OPTION");
  expect(code({ weight: "w", absorb: ["nope"] })).toBe("UNKNOWN_COLUMN");
  expect(thrown(() => compareModels(panel, { ...options, models: [{}, { predictors: ["x"] }] })).code).toBe(
    "UNSUPPORTED",
  );
});

test.each(fits.slice(0, 4))("a log link absorbs $absorb as fepois does, levels of zeros too", (fit) => {
  const options = { ...model, ...quick, target: "count", model: poissonRegression(), absorb: fit.absorb, resamples: 2 };
  expectNear(estimates(regress(panel, { ...options, weight: fit.weighted ? "w" : undefined })), fit.poisson, 1e-6);
});

test.each([
  ["y ~ x * z + offset(w)", undefined],
  ["count ~ x + z + offset(log(w))", poissonRegression()],
])("%s gives the slopes of a fit with dummies", (formula, model) => {
  // Dummies cannot fit a level whose counts are all 0.
  const data = {
    ...panel,
    count: panel.count.map((count) => count + 1),
    firm: panel.firm.map((firm) => `firm ${firm}`),
  };
  const options = { ...quick, model, exponentiate: model !== undefined, resamples: 99 };
  const { terms } = regress(data, { ...options, formula, absorb: ["firm"] });
  const dummies = regress(data, { ...options, formula: `${formula} + firm`, scheme: bayesian(), resamples: 2 }).terms;
  for (const { term, estimate, pValue, lower, upper, nullValue = 0 } of terms) {
    expect(estimate).toBeCloseTo(dummies.find((other) => other.term === term).estimate, 5);
    expect(pValue < 0.05).toBe(lower > nullValue || upper < nullValue);
  }
  expect(thrown(() => regress(data, { ...options, formula, absorb: ["firm"], marginal: "x" })).code).toBe(
    "UNSUPPORTED",
  );
});

test("the clusters' own dummies get one warning between them, are pointed to absorb, and stop no interval", () => {
  const rows = simulated(16, 2, 1).map((row, i) => ({ ...row, x: Number(i < 8 && i % 2) }));
  const options = { target: "y", predictors: ["x", "firm"], resamples: 400, seed: 1 };
  const drawn = regress(rows, { ...options, scheme: cluster("firm") });
  expect(codes(drawn).filter((code) => code === "FAILED_REPLICATES").length).toBe(1);
  expect(codes(drawn)).toContain("CONSIDER_ABSORB");
  const { terms } = regress(rows, {
    ...options,
    resamples: 49,
    scheme: wild({ cluster: "firm" }),
    interval: studentized(),
  });
  expect(terms[1].upper).toBeLessThan(Infinity);
  // The errors have a standard deviation of 1, and two rows cannot place a firm more closely than that.
  const byDefault = regress(rows, { ...options, scheme: wild({ cluster: "firm" }) }).terms;
  expect(Math.min(...byDefault.map(({ lower, upper }) => upper - lower))).toBeGreaterThan(2);
  const many = regress(simulated(50, 3, 1), { ...options, ...quick, scheme: wild() });
  expect(codes(many)).toContain("CONSIDER_ABSORB");
});

test("one term of several that cannot be studentized is left open", () => {
  // No deletion moves this median, so its jackknife standard error is exactly 0.
  const options = { interval: studentized({ standardError: "jackknife" }), resamples: 199, seed: 1 };
  const { terms } = bootstrap([1, 2, 3, 5, 5, 5, 7, 8, 9], together([mean(), median()]), options);
  expect(terms.map(({ upper }) => upper < Infinity)).toEqual([true, false]);
});
