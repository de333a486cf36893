import { replay } from "@redeal/core";
import { regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { elasticNet, lasso, ols, ridge } from "@redeal/regression";
import { describe, expect, test } from "vitest";
import { dataset, gap, hardCase, reference } from "../../tooling/fixtures.js";

const models = { ols, ridge, lasso, elasticNet };
const diabetes = dataset("diabetes");

describe.each(reference("regression").cases)("$id", ({ firstRows, resamples, terms, oobCounts, models: cases }) => {
  const data = Object.fromEntries(Object.entries(diabetes).map(([name, column]) => [name, column.slice(0, firstRows)]));
  const forms = cases.flatMap((expected) => ["fast", "simple"].map((form) => ({ ...expected, form })));

  test.each(forms)("$model matches scikit-learn in its $form form", (expected) => {
    const whole = models[expected.model](expected.params);
    const model = expected.form === "fast" ? whole : { ...whole, prepare: undefined };
    const options = {
      target: "y",
      standardize: true,
      interval: percentile(),
      scheme: replay(resamples),
      resamples: 50,
    };
    const result = regress(data, { ...options, model });
    const close = (actual, value) => expect(gap(actual, value)).toBeLessThan(model.sparse ? 1e-6 : 1e-9);
    expect(result.terms.map(({ term }) => term)).toEqual(terms);
    for (const [j, term] of result.terms.entries()) {
      for (const field of ["estimate", "lower", "upper", "standardError"]) close(term[field], expected[field][j]);
      for (const [b, value] of result.replicates(j).entries()) close(value, expected.replicates[b][j]);
      expect(term.selected).toBe(model.sparse && j > 0 ? (50 - expected.zeroCount[j]) / 50 : undefined);
    }
    for (const [b, value] of result.replicates("(oob rmse)").entries()) close(value, expected.oobRmse.values[b]);
    for (const field of ["mean", "lower", "upper"]) close(result.oob.rmse[field], expected.oobRmse[field]);
    for (const [field, value] of Object.entries(expected.predictionError)) close(result.oob[field], value);
    close(result.oob.share, oobCounts.reduce((sum, count) => sum + count) / (50 * firstRows));
  });
});

test("diabetes converges to the known values", () => {
  const { terms, oob } = regress(diabetes, { target: "y", standardize: true, interval: percentile(), seed: 1 });
  const bmi = terms[3];
  expect(bmi.estimate).toBeCloseTo(24.73, 2);
  // The values are given to one decimal, and the ends have Monte Carlo error.
  expect(Math.abs(bmi.lower - 18.3)).toBeLessThan(0.05 + 4 * bmi.monteCarloError.lower);
  expect(Math.abs(bmi.upper - 31.0)).toBeLessThan(0.05 + 4 * bmi.monteCarloError.upper);
  expect(terms.filter(({ crossesZero }) => crossesZero).map(({ term }) => term)).toEqual([
    "age",
    "s1",
    "s2",
    "s3",
    "s4",
    "s6",
  ]);
  // Scores have a standard deviation of 2.4, so their mean has an error of 0.024 and each end one of 0.064.
  expect(Math.abs(oob.rmse.mean - 55.4)).toBeLessThan(0.05 + 4 * 0.024);
  expect(Math.abs(oob.rmse.lower - 50.8)).toBeLessThan(0.05 + 4 * 0.064);
  expect(Math.abs(oob.rmse.upper - 60.0)).toBeLessThan(0.05 + 4 * 0.064);
  expect(oob.share).toBeCloseTo((1 - 1 / 442) ** 442, 3);
});

test("over every resample of six rows, .632+ caps the error inside its correction only", () => {
  const { input, expected } = hardCase("point632-plus");
  const all = Array.from({ length: 6 ** 6 }, (_, code) => input.x.map((_, place) => Math.floor(code / 6 ** place) % 6));
  const { oob, terms } = regress(
    { x: input.x, y: input.y },
    { target: "y", scheme: replay(all), resamples: all.length },
  );
  expect(gap(oob.apparent, expected.apparent)).toBeLessThan(1e-9);
  expect(gap(oob.err1, expected.leave_one_out_bootstrap)).toBeLessThan(1e-9);
  expect(gap(oob.noInformation, expected.no_information)).toBeLessThan(1e-9);
  expect(gap(oob.err632, expected.point632)).toBeLessThan(1e-9);
  expect(gap(oob.err632Plus, expected.point632plus_cap_in_correction_only)).toBeLessThan(1e-9);
  expect(oob.relativeOverfitting).toBe(1);
  // The 720 permutations leave nothing out, yet count for the slope. It fails only where one row is drawn six times.
  expect([oob.skipped, oob.failed, terms[1].failed]).toEqual([720, 0, 6]);
});
