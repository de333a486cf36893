import { readFileSync } from "node:fs";
import { fromEstimator, fromFitPredict } from "@redeal/adapters";
import { regress, regressAsync } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { describe, expect, test } from "vitest";
import { dataset, thrown } from "../../tooling/fixtures.js";
import { expectClose, fit } from "./helpers.js";

const law = dataset("law");
const [predictor, target] = Object.keys(law).slice(-2);
const settings = { target, predictors: [predictor], interval: percentile(), resamples: 50, seed: 1 };
const summary = ({ terms, oob }) => [
  ...terms.flatMap(({ estimate, lower, upper }) => [estimate, lower, upper]),
  oob.rmse.mean,
];
const average = (values) => values.reduce((sum, value) => sum + value, 0) / values.length;

/** Least squares that makes up a slope of 0 for a constant predictor, as many libraries do. */
class Line {
  fit(x, y) {
    const [meanX, meanY] = [average(x.flat()), average(y)];
    const slope = average(x.map(([v], i) => (v - meanX) * y[i])) / average(x.map(([v]) => (v - meanX) ** 2)) || 0;
    Object.assign(this, { coef_: [slope], intercept_: meanY - slope * meanX });
    return this;
  }

  predict(x) {
    return x.map(([value]) => this.intercept_ + this.coef_[0] * value);
  }
}

class SlowLine extends Line {
  async fit(x, y) {
    await Promise.resolve();
    super.fit(x, y);
  }

  async predict(x) {
    return super.predict(x).map((value) => [value]);
  }
}

const pair = {
  fit: (x, y) => new Line().fit(x, y),
  predict: (line, x) => line.predict(x),
  coefficients: (line) => [line.intercept_, ...line.coef_],
};

test("a pair of functions and an estimator give what least squares gives", async () => {
  const expected = summary(regress(law, settings));
  expectClose(summary(regress(law, { ...settings, model: fromFitPredict(pair) })), expected);
  expectClose(summary(regress(law, { ...settings, model: fromEstimator(() => new Line()) })), expected);
  expectClose(summary(await regressAsync(law, { ...settings, model: fromEstimator(() => new SlowLine()) })), expected);
});

test("an asynchronous model needs the asynchronous call", () => {
  expect(thrown(() => regress(law, { ...settings, model: fromEstimator(() => new SlowLine()) })).code).toBe(
    "ASYNC_STATISTIC",
  );
});

describe("on a constant predictor", () => {
  const coefficientsOf = (model) => fit(model, [0, 0, 0], [1, 2, 3]).coefficients;
  const singular = () => {
    throw new Error("singular");
  };

  test("a made-up slope becomes NaN, unless the model is penalised or names its own terms", () => {
    expect(coefficientsOf(fromFitPredict(pair))).toEqual([2, Number.NaN]);
    expect(coefficientsOf(fromEstimator(() => new Line()))).toEqual([2, Number.NaN]);
    expect(coefficientsOf(fromEstimator(() => new Line(), { penalized: true }))).toEqual([2, 0]);
    expect(coefficientsOf(fromFitPredict({ ...pair, terms: ["a", "b"] }))).toEqual([2, 0]);
  });

  test("a solver that throws fails that resample, while on sound data its error stands", async () => {
    const model = fromFitPredict({ ...pair, fit: singular });
    expect(coefficientsOf(model)).toEqual([Number.NaN, Number.NaN]);
    const later = fromFitPredict({ ...pair, fit: async () => singular() });
    expect((await fit(later, [0, 0], [1, 2])).coefficients).toEqual([Number.NaN, Number.NaN]);
    expect(() => fit(model, [0, 1, 2], [1, 2, 3])).toThrow("singular");
  });
});

test("each estimator gets a seed that follows the run's, and is disposed of", () => {
  const seedsOf = (seed) => {
    const [seeds, live] = [[], new Set()];
    const create = (own) => {
      const line = Object.assign(new Line(), { dispose: () => live.delete(line) });
      seeds.push(own);
      live.add(line);
      return line;
    };
    regress(law, { ...settings, seed, model: fromEstimator(create) });
    expect(live.size).toBe(0);
    return seeds;
  };
  expect(seedsOf(1)).toEqual(seedsOf(1));
  expect(seedsOf(2)).not.toEqual(seedsOf(1));
  expect(new Set(seedsOf(1)).size).toBeGreaterThan(settings.resamples);
});

test("a classifier is scored on its probabilities, also when it saw one class", () => {
  class Prior {
    fit(_, y) {
      this.shares = [1 - average(y), average(y)].filter((share) => share > 0);
    }
    predict = (x) => x.map(() => 0);
    predict_proba = (x) => x.map(() => this.shares);
  }
  const model = fromEstimator(() => new Prior(), { task: "classification" });
  const predicted = (y) => fit(model, [1, 2, 3, 4], y).predict([[1]])[0];
  expect(
    [
      [0, 0, 0, 1],
      [0, 0, 0, 0],
      [1, 1, 1, 1],
    ].map(predicted),
  ).toEqual([0.25, 0, 1]);
});

const shared = new Line();
test.each([
  ["an estimator in place of a factory", () => fromEstimator(shared), /\(\) => new Model/],
  ["a factory that reuses its estimator", () => fromEstimator(() => shared), /new model each time/],
  ["an object with no predict", () => fromEstimator(() => ({ fit() {} })), /needs the methods/],
  ["a missing function", () => fromFitPredict({ fit: pair.fit }), /needs the functions/],
  ["a mistyped option", () => fromFitPredict({ ...pair, coefficents: pair.coefficients }), /Did you mean/],
  ["one number for all rows", () => fromFitPredict({ ...pair, predict: () => 3 }), /array of 15 numbers, but gave 3/],
  ["text for predictions", () => fromFitPredict({ ...pair, predict: (_, x) => x.map(String) }), /at position 0/],
  ["slopes without the intercept", () => fromFitPredict({ ...pair, coefficients: (line) => line.coef_ }), /2 numbers/],
])("%s is refused", (_, make, message) => {
  const error = thrown(() => regress(law, { ...settings, model: make() }));
  expect(error).toMatchObject({ name: "RedealError", message: expect.stringMatching(message) });
});

test("each entry imports only its own library, which is an optional peer", () => {
  const read = (path) => readFileSync(new URL(`../${path}`, import.meta.url), "utf8");
  const { exports, peerDependenciesMeta } = JSON.parse(read("package.json"));
  for (const [subpath, entry] of Object.entries(exports)) {
    const imported = [...read(entry.default).matchAll(/from "([^@"][^"]*)";/g)].map(([, name]) => name);
    expect(imported).toEqual(peerDependenciesMeta[subpath.slice(2)]?.optional ? [subpath.slice(2)] : []);
  }
});
