import { readFileSync } from "node:fs";
import { decisionTree } from "@redeal/adapters/ml-cart";
import { randomForest } from "@redeal/adapters/ml-random-forest";
import { regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dataset, thrown } from "../../tooling/fixtures.js";
import { expectClose, fit, steps } from "./helpers.js";

const settings = { target: "y", interval: percentile(), resamples: 20, seed: 1 };
const sum = (values) => values.reduce((total, value) => total + value, 0);
const mse = (predicted, y) => sum(y.map((value, i) => (value - predicted[i]) ** 2)) / y.length;
const fitted = (model, x, y, seed) => fit(model, x, y, seed).predict(x.map((row) => [row].flat()));

const { y: progression, ...measures } = dataset("diabetes");
const patients = progression.map((_, i) => Object.values(measures).map((column) => column[i]));
const iris = readFileSync(new URL("./fixtures/iris.csv", import.meta.url), "utf8")
  .trim()
  .split("\n")
  .slice(1)
  .map((line) => line.split(",").map(Number));

describe.each([
  ["decisionTree", decisionTree],
  ["randomForest", randomForest],
])("%s", (_, make) => {
  test("classifies a step and iris setosa without error", () => {
    const step = { x: steps(100), y: steps(100).map((x) => Number(x >= 50)) };
    const setosa = iris.map(([a, b, c, d, species]) => ({ a, b, c, d, y: Number(species === 0) }));
    for (const data of [step, setosa]) {
      const { oob } = regress(data, { ...settings, model: make({ task: "classification" }) });
      expect(oob.apparent).toBe(0);
    }
  });

  test.each([
    [0, 10],
    [0, 1e-300],
    [-1e308, 1e308],
    [1e15, 1e15 + 1],
    [0.1, 0.3],
  ])("fits a step from %d to %d among tied predictors exactly", (low, high) => {
    // Each value has 20 rows, so a resample lacks one with chance e⁻²⁰.
    const x = steps(200).map((i) => [i % 7, i % 10]);
    const y = x.map(([, value]) => (value >= 5 ? high : low));
    expect(fitted(make(), x, y)).toEqual(y);
  });

  test.each([
    [1, 1 + Number.EPSILON],
    [1e308, 1.7e308],
    [0, Number.MIN_VALUE],
  ])("tells a predictor of %d from one of %d", (low, high) => {
    const y = steps(60).map((i) => i % 2);
    expect(
      fitted(
        make(),
        y.map((value) => (value ? high : low)),
        y,
      ),
    ).toEqual(y);
  });

  test("finds an interaction that no single cut shows", () => {
    const x = steps(120).map((i) => [i % 2, (i >> 1) % 2]);
    const y = x.map(([a, b]) => a ^ b);
    expect(fitted(make({ task: "classification" }), x, y)).toEqual(y);
  });

  test.each([1e-200, 1e200])("a target in units of %d gives the same fit", (unit) => {
    const [plain, scaled] = [1, unit].map((by) =>
      fitted(
        make(),
        patients.slice(0, 80),
        progression.slice(0, 80).map((y) => y * by),
      ),
    );
    expectClose(
      scaled.map((value) => value / unit),
      plain,
    );
  });

  test("without a predictor that varies, it predicts one value", () => {
    expect(new Set(fit(make(), [3, 3, 3, 3, 3], steps(5)).predict([[0], [3], [9]])).size).toBe(1);
  });

  test("has no coefficients, and predicts no rows as none", () => {
    expect(regress({ x: steps(20), y: steps(20) }, { ...settings, model: make() }).terms).toEqual([]);
    expect(fit(make(), steps(5), steps(5)).predict([])).toEqual([]);
  });

  test("refuses unknown and bad options", () => {
    for (const options of [{ seed: 42 }, { gainFunction: "gini" }, { maxDepth: 0 }, { task: "ranking" }]) {
      expect(thrown(() => make(options)).code).toBe("INVALID_OPTION");
    }
  });
});

describe("decisionTree", () => {
  test("fits a regression step exactly, and cuts it halfway", () => {
    const data = { x: steps(100), y: steps(100).map((x) => 10 * (x >= 50)) };
    expect(regress(data, { ...settings, model: decisionTree() }).oob.apparent).toBe(0);
    expect(fit(decisionTree(), data.x, data.y).predict([[49.4], [49.6]])).toEqual([0, 10]);
  });

  // From scikit-learn 1.9.1 with min_samples_split=4: DecisionTreeRegressor, and DecisionTreeClassifier on y > 140.
  test.each([
    [1, 4201.07646607, 0.194626474443],
    [3, 2960.95747407, 0.153640407471],
    [5, 2023.14511481, 0.1100811714],
  ])("of depth %d has scikit-learn's squared error and Brier score", (maxDepth, squared, brier) => {
    const high = progression.map((y) => Number(y > 140));
    const values = fitted(decisionTree({ maxDepth }), patients, progression);
    const chances = fitted(decisionTree({ maxDepth, task: "classification" }), patients, high);
    expectClose([mse(values, progression), mse(chances, high)], [squared, brier]);
  });

  test("takes the best of all cuts, however the rows tie", () => {
    const small = fc.integer({ min: 0, max: 3 });
    const spread = (rows) => sum(rows.map(([, , y]) => (y - sum(rows.map((row) => row[2])) / rows.length) ** 2));
    const property = fc.property(fc.array(fc.tuple(small, small, small), { minLength: 4 }), (rows) => {
      const after = (j, cut) =>
        spread(rows.filter((row) => row[j] < cut)) + spread(rows.filter((row) => row[j] >= cut));
      const least = Math.min(...[0, 1].flatMap((j) => [1, 2, 3].map((cut) => after(j, cut))));
      const [x, y] = [rows.map((row) => row.slice(0, 2)), rows.map((row) => row[2])];
      expect(mse(fitted(decisionTree({ maxDepth: 1 }), x, y), y) * y.length).toBeCloseTo(least, 9);
    });
    fc.assert(property, { seed: 1, numRuns: 300 });
  });

  test("finds a rare class, and a small step beside a huge one", () => {
    const rare = steps(1000).map((x) => Number(x >= 998));
    expect(fitted(decisionTree({ task: "classification" }), steps(1000), rare)).toEqual(rare);
    const y = steps(30).map((x) => [0, 1e-9, 1e12][Math.floor(x / 10)]);
    expect(fitted(decisionTree(), steps(30), y)).toEqual(y);
  });

  test("does not split a node of minNumSamples rows", () => {
    expect([4, 3].map((minNumSamples) => fitted(decisionTree({ minNumSamples }), steps(4), [0, 0, 1, 1]))).toEqual([
      [0.5, 0.5, 0.5, 0.5],
      [0, 0, 1, 1],
    ]);
  });
});

describe("randomForest", () => {
  test("blurs a step between single rows as much as resampling must", () => {
    const nEstimators = 2000;
    const y = steps(100).map((x) => Number(x >= 50));
    const [share] = fit(randomForest({ nEstimators }), steps(100), y).predict([[49]]);
    // A tree puts 49 above the cut if it lacks the a rows from 49 down and the b rows from 50 up, with a > b.
    const lacks = (rows) => (1 - rows / 100) ** 100;
    const exactly = (a, b) => lacks(a + b) - 2 * lacks(a + b + 1) + lacks(a + b + 2);
    const expected = sum(steps(20, 1).flatMap((a) => steps(a).map((b) => exactly(a, b))));
    expect(Math.abs(share - expected)).toBeLessThan(4 * Math.sqrt((expected * (1 - expected)) / nEstimators));
  });

  // The mean and standard deviation over 60 seeds of scikit-learn 1.9.1's RandomForestRegressor(50).
  test.each([
    [1, 58.73, 0.71],
    [3, 55.98, 0.75],
  ])("with maxFeatures %d predicts new patients as scikit-learn's does", (maxFeatures, expected, sd) => {
    const model = randomForest({ maxFeatures, minNumSamples: 1 });
    const errors = steps(5).map((seed) => {
      const { predict } = fit(model, patients.slice(0, 300), progression.slice(0, 300), seed);
      return Math.sqrt(mse(predict(patients.slice(300)), progression.slice(300)));
    });
    expect(Math.abs(sum(errors) / 5 - expected)).toBeLessThan(4 * sd * Math.sqrt(1 / 5 + 1 / 60));
  });

  test("gives each group's share as its probability", () => {
    const x = steps(200).map((i) => i % 2);
    const y = steps(200).map((i) => Number(i < (i % 2 ? 160 : 40)));
    const chances = fit(randomForest({ task: "classification" }), x, y).predict([[0], [1]]);
    const se = Math.sqrt((0.2 * 0.8) / 100 / 50);
    for (const [k, share] of [0.2, 0.8].entries()) expect(Math.abs(chances[k] - share)).toBeLessThan(4 * se);
  });

  const predictions = (options, seed) =>
    fitted(randomForest({ nEstimators: 3, ...options }), patients.slice(0, 40), progression.slice(0, 40), seed);

  test("follows the run's seed", () => {
    expect(predictions({}, 1)).toEqual(predictions({}, 1));
    expect(new Set(steps(10).map((seed) => String(predictions({}, seed)))).size).toBe(10);
  });

  test("gives each split at least one predictor and at most all", () => {
    expect(predictions({ maxFeatures: 0.01 })).toEqual(predictions({ maxFeatures: 0.1 }));
    expect(predictions({ maxFeatures: 0.5 })).toEqual(predictions({ maxFeatures: 5 }));
    expect(predictions({ maxFeatures: 0.5 })).not.toEqual(predictions({}));
    expect(predictions({ maxFeatures: 17 })).toEqual(predictions({}));
  });
});
