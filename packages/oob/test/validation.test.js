import { readFileSync } from "node:fs";
import { regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { logistic, ols, wild } from "@redeal/regression";
import { cluster } from "@redeal/schemes";
import { accuracy, auc, f1, mae, mean } from "@redeal/statistics";
import { expect, test } from "vitest";
import { normals, range } from "../../regression/test/data.js";

const reference = JSON.parse(readFileSync(new URL("reference/validate.json", import.meta.url), "utf8"));
const base = { resamples: 99, seed: 1, interval: percentile(), validate: true };
const [births, swiss] = [reference.logistic.data, reference.ols.data];
const ofBirths = (options) => regress(births, { ...base, target: "low", model: logistic(), ...options });
const ofSwiss = (options, more) => regress({ ...swiss, ...more }, { ...base, target: "Fertility", ...options });

test.each([
  ["logistic", logistic],
  ["ols", ols],
])("%s matches rms::validate", (name, model) => {
  const [{ data, target, scores }, resamples] = [reference[name], 1000];
  const { validation } = regress(data, { ...base, target, model: model(), resamples });
  expect(Object.keys(validation)).toEqual(Object.keys(scores));
  for (const [key, { apparent, optimism, error }] of Object.entries(scores)) {
    expect(validation[key].apparent).toBeCloseTo(apparent, 6);
    // Four standard errors of the difference of two runs.
    expect(Math.abs(validation[key].optimism - optimism)).toBeLessThan(
      4 * error * Math.sqrt(1 + reference.resamples / resamples),
    );
    expect(validation[key].corrected).toBe(validation[key].apparent - validation[key].optimism);
  }
});

test("a score of classes gets them, one of probabilities gets those, and a function gets the prediction first", () => {
  const bias = (predicted, actual) =>
    predicted.reduce((sum, value, i) => sum + value - 2 * actual[i], 0) / actual.length;
  const { validation, oob } = ofBirths({
    validate: [auc("p", "low"), f1(), f1("p", "low", { positive: 0 }), accuracy(), bias],
  });
  expect(Object.keys(validation)).toEqual(["calibrationSlope", "brier", "auc", "f1", "f1 2", "accuracy", "bias"]);
  expect(validation.accuracy.corrected).toBeCloseTo(1 - oob.optimismCorrected, 10);
  expect(validation.auc).toEqual(ofBirths().validation.auc);
  expect(validation.bias.apparent).toBeCloseTo(-59 / 189, 8);
});

test("the mean squared error is corrected as the loss is, under any design", () => {
  const more = { g: range(47).map((i) => i % 12), w: range(47).map((i) => 1 + (i % 3)) };
  for (const design of [{}, { scheme: cluster("g") }, { weight: "w" }, { newRows: swiss }]) {
    const { validation, oob } = ofSwiss({ predictors: ["Education", "Catholic"], validate: [mae()], ...design }, more);
    expect(validation.mse.corrected / oob.optimismCorrected).toBeCloseTo(1, 8);
  }
});

test("equal rows are scored once, to the same effect", () => {
  const normal = normals(1);
  const [a, b] = range(2).map(() => normal(4000).map((value) => Number(value > 0)));
  const data = { a, b, y: normal(4000).map((error, i) => Number(error + a[i] + b[i] / 2 > 1)) };
  const { validation, oob } = regress(data, { ...base, target: "y", model: logistic(), loss: "brier" });
  expect(validation.brier.corrected).toBeCloseTo(oob.optimismCorrected, 10);
});

test("a score that is undefined is left out, and said to be", () => {
  const { validation, diagnostics } = ofBirths({ predictors: [] });
  expect(Object.keys(validation)).toEqual(["auc", "brier"]);
  expect(diagnostics.find(({ code }) => code === "UNDEFINED_SCORE").message).toMatch(/calibrationSlope/);
});

test.each([
  [{ validate: "yes" }, /validate must be true, or a list/],
  [{ validate: [mean()] }, /two columns/],
  [{ validate: [f1] }, /brackets/],
  [{ validate: [auc()] }, /labels of 0 and 1|classes/],
  [{ validate: [async () => 1] }, /synchronous/],
  [{ validate: [() => 1], weight: "Education" }, /weight/],
  [{ scheme: wild() }, /draws rows or clusters/],
])("%o is refused", (options, message) => {
  expect(() => ofSwiss(options)).toThrow(message);
});
