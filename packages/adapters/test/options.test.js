import { fromEstimator, fromFitPredict } from "@redeal/adapters";
import { decisionTree } from "@redeal/adapters/ml-cart";
import { levenbergMarquardt } from "@redeal/adapters/ml-levenberg-marquardt";
import { randomForest } from "@redeal/adapters/ml-random-forest";
import { multivariateLinear } from "@redeal/adapters/ml-regression-multivariate-linear";
import { polynomial } from "@redeal/adapters/ml-regression-polynomial";
import { simpleLinear } from "@redeal/adapters/ml-regression-simple-linear";
import { theilSen } from "@redeal/adapters/ml-regression-theil-sen";
import { regressionJs } from "@redeal/adapters/regression";
import { linearRegression } from "@redeal/adapters/simple-statistics";
import { tensorflow } from "@redeal/adapters/tensorflow";
import * as tf from "@tensorflow/tfjs-core";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";

const unused = () => {};
const pair = { fit: unused, predict: unused };
const refusal = (text) => ({ code: "INVALID_OPTION", message: expect.stringContaining(text) });

describe.each(
  [
    [fromFitPredict, pair],
    [fromEstimator, unused, {}],
    [decisionTree, {}],
    [randomForest, {}],
    [levenbergMarquardt, unused, { initialValues: [1] }],
    [multivariateLinear],
    [polynomial, 2],
    [simpleLinear],
    [theilSen],
    [regressionJs, "linear", {}],
    [linearRegression],
    [tensorflow, tf, unused, {}],
  ].map(([make, ...args]) => [make.name, make, args]),
)("%s", (_, make, args) => {
  test("refuses an option that it would ignore", () => {
    const takesOptions = typeof args.at(-1) === "object";
    const given = takesOptions ? args.with(-1, { ...args.at(-1), intercept: false }) : [...args, { intercept: false }];
    expect(thrown(() => make(...given))).toMatchObject(refusal('"intercept"'));
  });

  test("refuses a surplus argument, unless it sets nothing", () => {
    expect(thrown(() => make(...args, 0))).toMatchObject(refusal("takes nothing more"));
    expect(make(...args, {}, undefined).name).toBe(make(...args).name);
  });
});

test.each([{ penalized: "no" }, { terms: "slope" }, { coefficients: [1, 2] }, { dispose: true }, { name: 3 }])(
  "a model of your own refuses %j",
  (options) => {
    const expected = refusal(`${Object.keys(options)} must`);
    expect(thrown(() => fromFitPredict({ ...pair, ...options }))).toMatchObject(expected);
    expect(thrown(() => fromEstimator(unused, options))).toMatchObject(expected);
  },
);

test("a bad degree is called by the name that it was given under", () => {
  expect(thrown(() => polynomial(0))).toMatchObject(refusal("degree must"));
  expect(thrown(() => regressionJs("polynomial", { order: 0 }))).toMatchObject(refusal("order must"));
  expect(thrown(() => regressionJs("linear", { order: 2 }))).toMatchObject(refusal('"order"'));
  expect(thrown(() => regressionJs("cubic"))).toMatchObject(refusal('"cubic"'));
});
