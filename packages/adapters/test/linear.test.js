import { multivariateLinear } from "@redeal/adapters/ml-regression-multivariate-linear";
import { polynomial } from "@redeal/adapters/ml-regression-polynomial";
import { simpleLinear } from "@redeal/adapters/ml-regression-simple-linear";
import { theilSen } from "@redeal/adapters/ml-regression-theil-sen";
import { regressionJs } from "@redeal/adapters/regression";
import { linearRegression } from "@redeal/adapters/simple-statistics";
import { regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { dataset, thrown } from "../../tooling/fixtures.js";
import { expectClose, fit, steps } from "./helpers.js";

const NONE = Number.NaN;
const settings = { interval: percentile(), resamples: 60, seed: 1 };
const diabetes = dataset("diabetes");
const target = Object.keys(diabetes).at(-1);

function expectSameAsOls(model, predictors) {
  const [ours, theirs] = [undefined, model].map((each) =>
    regress(diabetes, { target, predictors, model: each, ...settings }),
  );
  expectClose(
    theirs.terms.map(({ estimate }) => estimate),
    ours.terms.map(({ estimate }) => estimate),
    1e-9,
  );
  // A replicate of ours is promised to a ten-thousandth of its standard error.
  for (const [j, { upper, standardError }] of ours.terms.entries())
    expect(Math.abs(theirs.terms[j].upper - upper)).toBeLessThan(1e-4 * standardError);
  const { mean, lower, upper } = ours.oob.rmse;
  expect(Math.abs(theirs.oob.rmse.mean - mean)).toBeLessThan((1e-4 * (upper - lower)) / 4);
}

const lines = [
  simpleLinear(),
  linearRegression(),
  regressionJs(),
  polynomial(1),
  regressionJs("polynomial", { order: 1 }),
];

describe.each([...lines, multivariateLinear(), theilSen()])("$name", (model) => {
  test("keeps a line's digits at any offset and scale, intercept first", () => {
    const design = [fc.constantFrom(0, 1e5, 1.7e9, -1e12), fc.constantFrom(2, 0.0021, -1e-30, 1e40)];
    const property = fc.property(...design, (offset, slope) => {
      const { coefficients, predict } = fit(
        model,
        steps(12, offset),
        steps(12, 3).map((x) => slope * x),
      );
      expectClose(coefficients, [slope * (3 - offset), slope], 1e-12);
      expectClose(predict([[offset + 20]]), [23 * slope], 1e-12);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  });

  test("a constant predictor gives no coefficients, and predicts the centre", () => {
    const { coefficients, predict } = fit(model, [4, 4, 4], [1, 2, 3]);
    expect(coefficients).toEqual([NONE, NONE]);
    expectClose(predict([[9]]), [2]);
  });

  test("resamples with a constant predictor are counted as failed", () => {
    const data = { x: [0, 0, 0, 0, 0, 1], y: [1, 2, 3, 4, 5, 9] };
    const [ours, theirs] = [undefined, model].map((each) => regress(data, { target: "y", model: each, ...settings }));
    expect(ours.terms[1].failed).toBeGreaterThan(10);
    expect(theirs.terms[1].failed).toBe(ours.terms[1].failed);
  });
});

describe.each(lines)("$name", (model) => {
  test("agrees with least squares through regress", () => expectSameAsOls(model, ["bmi"]));

  test("refuses two predictors", () => {
    const error = thrown(() => regress(diabetes, { target, predictors: ["bmi", "bp"], model, ...settings }));
    expect(error).toMatchObject({ code: "UNSUPPORTED", message: expect.stringContaining('"bmi", "bp"') });
    expect(error.parts).toContainEqual({ option: "predictors" });
  });
});

describe("multivariateLinear", () => {
  const model = multivariateLinear();
  const [a, b] = [steps(9), steps(9).map((x) => (x * x) % 7)];
  const fitTo = (...columns) =>
    fit(
      model,
      a.map((_, i) => columns.map((column) => column[i])),
      a.map((x, i) => 1 + 2 * x + 3 * b[i]),
    );

  test("agrees with least squares through regress", () => expectSameAsOls(model));

  test("keeps seven digits on nearly collinear predictors", () => {
    const near = a.map((x, i) => x + b[i] * 2 ** -24);
    expectClose(fitTo(a, near).coefficients, [1, 2 - 3 * 2 ** 24, 3 * 2 ** 24], 1e-7);
  });

  test.each([
    ["a column of zeros", a.map(() => 0), [1, 2, 3, NONE]],
    ["a constant column", a.map(() => 0.1), [NONE, 2, 3, NONE]],
    ["a multiple of one column", a.map((x) => x / 10), [1, NONE, 3, NONE]],
    ["a shifted copy, blurred by rounding", a.map((x) => x / 10 + 1e9), [NONE, NONE, 3, NONE]],
    ["a sum of both", a.map((x, i) => x + b[i]), [1, NONE, NONE, NONE]],
  ])("%s loses just the coefficients that it confounds", (_, third, expected) => {
    const { coefficients, predict } = fitTo(a, b, third);
    expectClose(coefficients, expected);
    expectClose(predict([[a[4], b[4], third[4]]]), [1 + 2 * a[4] + 3 * b[4]]);
  });

  test("more predictors than rows give no coefficients", () => {
    expect(
      fit(
        model,
        [
          [1, 2],
          [3, 5],
        ],
        [1, 2],
      ).coefficients,
    ).toEqual([NONE, NONE, NONE]);
  });
});

describe.each([polynomial(3), regressionJs("polynomial", { order: 3 })])("a cubic", (model) => {
  test("has its coefficients in rising powers, also over calendar years", () => {
    const y = steps(15).map((t) => 5 - t + 0.001 * t ** 3);
    expectClose(fit(model, steps(15), y).coefficients, [5, -1, 0, 0.001]);
    const { coefficients, predict } = fit(model, steps(15, 2000), y);
    expectClose(coefficients, [2005 - 8e6, 11999, -6, 0.001]);
    expectClose(predict([[2020]]), [-7]);
    expect(model.terms(["t"])).toEqual(["(intercept)", "t", "t^2", "t^3"]);
  });

  test("through three distinct values is not identified", () => {
    const { coefficients, predict } = fit(model, [1, 2, 3, 3, 1], [1, 4, 9, 9, 1]);
    expect(coefficients).toEqual([NONE, NONE, NONE, NONE]);
    expectClose(predict([[2]]), [4]);
  });
});

describe("theilSen", () => {
  test("takes the mean of two middle values, as SciPy's theilslopes(method='joint') does", () => {
    // The slopes are 1, 1.5, 2, 3, 4 and 6, and the intercepts then 0, −1.5, −2 and 1.5.
    expectClose(fit(theilSen(), [0, 1, 2, 3], [0, 1, 3, 9]).coefficients, [-0.75, 2.5]);
  });

  test("refuses a sample that would exhaust memory", () => {
    expect(thrown(() => fit(theilSen(), steps(5001), steps(5001))).code).toBe("TOO_LARGE");
  });
});

describe.each([
  ["exponential", (x) => 3e-30 * Math.exp(0.0021 * x), [3e-30, 0.0021]],
  ["logarithmic", (x) => 3 + 0.0021 * Math.log(x), [3, 0.0021]],
  ["power", (x) => 3e-30 * x ** 0.0021, [3e-30, 0.0021]],
])("the %s curve of regression-js", (curve, f, expected) => {
  const model = regressionJs(curve);

  test("is not rounded, and keeps its digits far from 0", () => {
    const x = steps(10, 1e4);
    const { coefficients, predict } = fit(model, x, x.map(f));
    expectClose(
      coefficients.map((value, j) => value / expected[j]),
      [1, 1],
      1e-8,
    );
    expectClose([predict([[10_020]])[0] / f(10_020)], [1]);
  });

  test("refuses values outside its domain, and fails on a constant predictor", () => {
    expect(thrown(() => fit(model, [0, 1, 2], [0, 1, 2])).code).toBe("INVALID_DATA");
    expect(fit(model, [2, 2, 2], [1, 2, 3]).coefficients).toEqual([NONE, NONE]);
  });
});

// From NumPy's lstsq and polyfit, and SciPy 1.17's theilslopes(method="joint"). The exponential curve is the line through
// ln y with weights y, and the power curve the line through ln x and ln y.
test.each(
  [
    ...lines.map((model) => [model, ["bmi"], [-117.77336656656524, 10.233127870100779]]),
    ...[polynomial(3), regressionJs("polynomial", { order: 3 })].map((model) => [
      model,
      ["bmi"],
      [227.3894476295293, -26.757782688390737, 1.2885971977660575, -0.01459516082428665],
    ]),
    [
      multivariateLinear(),
      ["bmi", "bp", "s5"],
      [-334.8811744147387, 6.500051351135826, 0.9029634208077362, 49.5771378357979],
    ],
    [theilSen(), ["bmi"], [-129.72222222222229, 10.370370370370374]],
    [regressionJs("exponential"), ["bmi"], [35.369403230663025, 0.05736530669964906]],
    [regressionJs("logarithmic"), ["bmi"], [-737.8829957537747, 273.1066529685406]],
    [regressionJs("power"), ["bmi"], [0.3104619639225326, 1.8567891550062745]],
  ].map(([model, predictors, expected]) => ({ name: model.name, model, predictors, expected })),
)("$name has NumPy's or SciPy's coefficients on the diabetes data", ({ model, predictors, expected }) => {
  const rows = diabetes[target].map((_, i) => predictors.map((name) => diabetes[name][i]));
  expectClose(fit(model, rows, diabetes[target]).coefficients, expected);
});
