import { bca } from "@redeal/bca";
import { bootstrap } from "@redeal/core";
import { percentile } from "@redeal/percentile";
import { coefficients, elasticNet, lasso, logistic, residual, ridge, wild } from "@redeal/regression";
import { studentized } from "@redeal/studentized";
import { expect, test } from "vitest";
import { hardCase, thrown } from "../../tooling/fixtures.js";
import { exactFit, normals, range } from "./data.js";

const n = 40;
const normal = normals(1);
const x = normal(n);
const data = { x, y: normal(n).map((e, i) => x[i] + Math.abs(x[i]) * e), id: range(n).map((i) => i % 10) };
const run = (scheme, options = {}, model = undefined) =>
  bootstrap(data, coefficients({ target: "y", predictors: ["x"], model }), {
    interval: percentile(),
    scheme,
    seed: 1,
    ...options,
  });

const sum = (values) => values.reduce((total, value) => total + value, 0);
const [intercept, slope] = exactFit({ x, y: data.y });
const centred = x.map((value) => value - sum(x) / n);
const squares = sum(centred.map((value) => value ** 2));
const errors = data.y.map(
  (value, i) => (value - intercept - slope * x[i]) / Math.sqrt(1 - 1 / n - centred[i] ** 2 / squares),
);
const parts = errors.map((error, i) => (error * centred[i]) / squares);
const byCluster = range(10).map((id) => sum(parts.filter((_, i) => i % 10 === id)));
const variance = sum(errors.map((error) => (error - sum(errors) / n) ** 2)) / n;

test.each([
  ["the residual scheme gives the classical", residual(), Math.sqrt(variance / squares)],
  ["Rademacher weights give the HC2", wild(), Math.hypot(...parts)],
  ["Mammen weights give the HC2", wild({ weights: "mammen" }), Math.hypot(...parts)],
  ["Webb weights give the HC2", wild({ weights: "webb" }), Math.hypot(...parts)],
  ["weights by cluster give the clustered", wild({ cluster: "id" }), Math.hypot(...byCluster)],
])("%s standard error", (_, scheme, expected) => {
  const { standardError, bias } = run(scheme).terms[1];
  // Four Monte Carlo errors of a standard deviation and of a mean, from 9,999 replicates.
  expect(Math.abs(standardError / expected - 1)).toBeLessThan(4 / Math.sqrt(2 * 9999));
  expect(Math.abs(bias)).toBeLessThan((4 * expected) / Math.sqrt(9999));
});

test("Mammen weights keep the third moment of the errors", () => {
  const cubes = Array.from(run(wild({ weights: "mammen" })).replicates("x"), (value) => (value - slope) ** 3);
  const error = Math.hypot(...cubes) / 9999;
  expect(Math.abs(sum(cubes) / 9999 - sum(parts.map((part) => part ** 3)))).toBeLessThan(4 * error);
});

test("few clusters get Webb's six points, since two signs would give only 1,024 resamples", () => {
  const distinct = (scheme) => new Set(run(scheme).replicates("x").map(Math.fround)).size;
  expect(distinct(wild({ cluster: "id", weights: "rademacher" }))).toBeLessThanOrEqual(1024);
  expect(distinct(wild({ cluster: "id" }))).toBeGreaterThan(9000);
});

test.each([residual(), wild()])("the $name scheme never loses a rare level", (scheme) => {
  const { x, z, y } = hardCase("rank-deficient-resample").input;
  const { terms } = bootstrap({ x, z, y }, coefficients({ target: "y" }), {
    interval: percentile(),
    scheme,
    resamples: 500,
    seed: 1,
  });
  expect(terms.map(({ failed }) => failed)).toEqual([0, 0, 0]);
});

test.each([ridge({ alpha: 3 }), lasso({ alpha: 0.2 }), elasticNet({ alpha: 0.2 })])(
  "$name fits new targets as a refit does",
  (model) => {
    const [quick, slow] = [model, { name: "simple", linear: true, fit: model.fit }].map((form) =>
      run(wild(), { resamples: 10, interval: bca() }, form),
    );
    for (const [b, value] of slow.replicates("x").entries()) expect(quick.replicates("x")[b]).toBeCloseTo(value, 9);
  },
);

test("the wild scheme can be studentized and nested", () => {
  const { lower, upper } = run(wild(), { resamples: 199 }).terms[1];
  for (const interval of [studentized(), studentized({ standardError: "nested", inner: 20 })]) {
    const other = run(wild(), { resamples: 199, interval }).terms[1];
    expect((other.upper - other.lower) / (upper - lower)).toBeGreaterThan(0.7);
    expect((other.upper - other.lower) / (upper - lower)).toBeLessThan(1.6);
  }
});

test("a classifier and unknown weights are refused", () => {
  const classes = { x, y: data.y.map((value) => Number(value > 0)) };
  const statistic = coefficients({ target: "y", model: logistic() });
  expect(
    thrown(() => bootstrap(classes, statistic, { interval: percentile(), scheme: wild({ model: logistic() }) })).code,
  ).toBe("UNSUPPORTED");
  expect(thrown(() => bootstrap(classes, statistic, { interval: percentile(), scheme: wild() })).code).toBe(
    "UNSUPPORTED",
  );
  expect(thrown(() => wild({ weights: "normal" })).code).toBe("INVALID_OPTION");
});
