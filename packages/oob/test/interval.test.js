import { compareModels, regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { lasso, logistic, ols, poissonRegression } from "@redeal/regression";
import { blocks, cluster, stratified } from "@redeal/schemes";
import { expect, test } from "vitest";
import { normals, range } from "../../regression/test/data.js";

const base = { target: "y", resamples: 99, seed: 1, interval: percentile() };
const holds = ({ lower, upper }, truth) => lower <= truth && truth <= upper;
const width = ({ lower, upper }) => upper - lower;
const share = (trials, trial) =>
  range(trials).filter((seed) => trial(normals(seed), { ...base, seed })).length / trials;
// Three and a half standard errors of a share of 95%.
const margin = (trials) => 3.5 * Math.sqrt((0.95 * 0.05) / trials);

/** Standard normal predictors x0, x1 and so on, with these slopes, and standard normal errors. */
function linear(normal, n, slopes) {
  const x = slopes.map(() => normal(n));
  const y = normal(n).map((error, i) => slopes.reduce((sum, slope, j) => sum + slope * x[j][i], error));
  return { ...Object.fromEntries(x.map((column, j) => [`x${j}`, column])), y };
}

const nearest = (task) => ({
  name: "nearest",
  task,
  fit: ({ x, y }) => ({
    predict: (rows) =>
      rows.map(([at]) => y[x.reduce((best, [v], i) => (Math.abs(v - at) < Math.abs(x[best][0] - at) ? i : best), 0)]),
  }),
});

test("it covers the true error of a least-squares fit", () => {
  const slopes = [1, 0.5, 0, 0, 0, 0, 0, 0];
  const covered = share(300, (normal, options) => {
    const { terms, oob } = regress(linear(normal, 60, slopes), options);
    return holds(
      oob.interval,
      terms.reduce((sum, { estimate }, j) => sum + (estimate - (slopes[j - 1] ?? 0)) ** 2, 1),
    );
  });
  expect(Math.abs(covered - 0.95)).toBeLessThan(margin(300));
});

test("a nearest neighbour's error is twice the noise, which .632+ misses", () => {
  const runs = range(40).map((seed) => {
    const x = range(60).map((i) => i / 6);
    const y = normals(seed)(60).map((error, i) => error + 4 * Math.sin(x[i] / 2));
    return regress({ x, y }, { ...base, resamples: 30, model: nearest() }).oob;
  });
  const mean = (read) => runs.reduce((sum, oob) => sum + read(oob), 0) / runs.length;
  // One run varies by about 0.45, and the curve between neighbours adds up to 0.2.
  expect(Math.abs(mean((oob) => oob.interval.estimate) - 2.1)).toBeLessThan(0.1 + (3.5 * 0.45) / Math.sqrt(40));
  expect(mean((oob) => oob.err632Plus)).toBeLessThan(1.7);
});

test("a predictor that just pays for itself is not called better or worse, and a strong one is found", () => {
  const apart = (slope, trials) =>
    share(trials, (normal, options) => {
      const models = [{ predictors: ["x0"] }, ols()];
      return !holds(compareModels(linear(normal, 100, [1, slope]), { ...options, models }).difference.interval, 0);
    });
  expect(apart(0.1, 150)).toBeLessThan(0.07);
  expect(apart(1, 30)).toBeGreaterThan(0.9);
});

test("one model by two routes is not told from itself", () => {
  const data = linear(normals(1), 60, [1, 1, 0, 0]);
  const hidden = { name: "hidden", fit: (sample) => ({ predict: ols().fit(sample).predict }) };
  for (const other of [ols(), { predictors: ["x3", "x2", "x1", "x0"] }, hidden, lasso({ alpha: 1e-9 })])
    expect(holds(compareModels(data, { ...base, models: [ols(), other] }).difference.interval, 0)).toBe(true);
});

test("no mistakes are no certainty", () => {
  const data = { x: range(40).map((i) => i + 100 * (i % 2)), y: range(40).map((i) => i % 2) };
  const model = nearest("classification");
  for (const loss of ["misclassification", "brier", (actual, predicted) => Number(Math.round(predicted) !== actual)]) {
    const { interval } = regress(data, { ...base, model, loss }).oob;
    expect(interval).toEqual({ estimate: 0, lower: 0, upper: expect.closeTo(1 - 0.025 ** (1 / 40), 9) });
  }
  const { interval } = compareModels(data, { ...base, models: [model, model] }).difference;
  expect(Math.min(-interval.lower, interval.upper)).toBeGreaterThan(0.05);
});

test("copies of a row in its cluster add nothing", () => {
  const data = { ...linear(normals(2), 40, [1]), id: range(40) };
  const copied = Object.fromEntries(
    Object.entries(data).map(([name, column]) => [name, range(10).flatMap(() => [...column])]),
  );
  const [once, often] = [data, copied].map((rows) => regress(rows, { ...base, scheme: cluster("id") }).oob.interval);
  for (const key of ["estimate", "lower", "upper"]) expect(often[key]).toBeCloseTo(once[key], 6);
});

test("equal rows that are scored once give the interval of rows that are scored one by one", () => {
  const normal = normals(3);
  const x = normal(3000).map((value) => Number(value > 0));
  const data = { x, y: normal(3000).map((error, i) => Number(error + 2 * x[i] > 1)) };
  const options = { ...base, resamples: 299, loss: "log" };
  const byKinds = regress(data, { ...options, model: logistic() }).oob.interval;
  const byRows = compareModels(data, { ...options, models: [logistic(), logistic()] }).models[0].oob.interval;
  for (const key of ["lower", "upper"]) expect(Math.abs(byKinds[key] - byRows[key])).toBeLessThan(width(byRows) / 20);
});

test("under any design it holds its estimate, grows with the level, follows the target's unit and extends", () => {
  const designs = [{}, { weight: "w" }, { scheme: cluster("g") }, { scheme: stratified("s") }, { scheme: blocks() }];
  for (const seed of range(15)) {
    const n = 24 + 7 * seed;
    const [w, g, s] = [(i) => 1 + (i % 3), (i) => i % 11, (i) => i % 2].map((of) => range(n).map(of));
    const data = { ...linear(normals(seed), n, [1, 0]), w, g, s };
    const options = { ...base, seed, predictors: ["x0", "x1"], ...designs[seed % 5] };
    const result = regress(data, options);
    const { interval } = result.oob;
    expect(0 <= interval.lower && interval.lower < interval.estimate && interval.estimate < interval.upper).toBe(true);
    expect(width(result.interval({ level: 0.8 }).oob.interval)).toBeLessThan(width(interval));
    expect(result.interval({ alternative: "less" }).oob.interval).toEqual(interval);
    expect(regress(data, { ...options, resamples: 40 }).extend(99).oob.interval).toEqual(interval);
    const scaled = regress({ ...data, y: data.y.map((value) => 1e100 * value) }, options).oob.interval;
    expect(scaled.upper / interval.upper / 1e200).toBeCloseTo(1, 4);
  }
});

test("a model's own loss is the default, and two that differ must be given one", () => {
  const data = linear(normals(4), 50, [1]);
  const model = { ...ols(), loss: { name: "gap", of: (actual, predicted) => Math.abs(actual - predicted) } };
  const { oob } = regress(data, { ...base, model });
  expect(oob.loss).toBe("gap");
  expect(oob.interval).toEqual(regress(data, { ...base, loss: "absolute" }).oob.interval);
  expect(() => compareModels(data, { ...base, models: [ols(), model] })).toThrow(/Name one loss/);
  expect(compareModels(data, { ...base, loss: "squared", models: [ols(), model] }).difference.loss).toBe("squared");
});

test("a few fits that extrapolate under a log link do not decide the prediction error", () => {
  // Without the few long exposures, a slope is fitted to the short ones, and blows up on the rest.
  const x = Array.from({ length: 30 }, (_, i) => (i < 26 ? 1 + i : 100 * (i - 22)));
  const data = { x, y: x.map((value, i) => Math.round(Math.sqrt(value) * (0.5 + (i % 3) / 2))) };
  const options = { target: "y", model: poissonRegression(), seed: 1 };
  const { interval, err1 } = regress(data, { ...options, resamples: 2000 }).oob;
  const losses = x.map((value, i) => {
    const rest = { x: x.toSpliced(i, 1), y: data.y.toSpliced(i, 1) };
    const [{ estimate }] = regress(rest, { ...options, resamples: 2, newRows: { x: [value] } }).predictions;
    return options.model.loss.of(data.y[i], estimate);
  });
  const crossValidated = losses.reduce((sum, loss) => sum + loss) / x.length;
  expect(err1).toBeGreaterThan(1e6);
  expect(interval.lower).toBeLessThan(crossValidated);
  expect(interval.upper).toBeGreaterThan(crossValidated);
  expect(Math.abs(Math.log10(interval.estimate / crossValidated))).toBeLessThan(1);
});
