import { regress } from "@redeal/oob";
import { lasso, logistic } from "@redeal/regression";
import { expect, test } from "vitest";
import { normals, range } from "../../regression/test/data.js";
import { thrown } from "../../tooling/fixtures.js";

/** Eight rows of eight predictors that differ by a millionth: with almost no penalty, rounding keeps a fit moving. */
function fit(alpha, seed = 1) {
  const normal = normals(seed);
  const [shared, y] = [normal(8), normal(8)];
  const predictors = range(8).map((j) => [`x${j}`, normal(8).map((noise, i) => shared[i] + 1e-6 * noise)]);
  const data = { y, ...Object.fromEntries(predictors) };
  return regress(data, { target: "y", model: lasso({ alpha }), resamples: 40, seed: 1 });
}

test("a fit that does not converge is counted, reported, and never recorded as a number", () => {
  const result = fit(1e-9);
  const { unconverged } = result.failures;
  expect(unconverged).toBeGreaterThan(0);
  for (const { term, failed, lower, upper } of result.terms) {
    expect([failed, result.replicates(term).filter(Number.isNaN).length]).toEqual([unconverged, unconverged]);
    expect(lower).toBeLessThanOrEqual(upper);
  }
  expect(result.oob.failed).toBe(unconverged);
  expect(result.oob.rmse.mean).toBeGreaterThan(0);
  const { message } = result.diagnostics.find(({ code }) => code === "NOT_CONVERGED");
  expect(message).toContain(`${unconverged} of 40 resamples`);
});

test("with a real penalty, every fit to the same data converges", () => {
  const { failures, diagnostics } = fit(0.01);
  expect(failures.unconverged).toBe(0);
  expect(diagnostics.map(({ code }) => code)).not.toContain("NOT_CONVERGED");
});

test("a fit that does not converge on the data itself is an error that says so", () => {
  // Rounding decides whether any one such fit settles, so many are tried.
  const outcomes = range(20).map((seed) => {
    try {
      return fit(1e-13, seed).kind;
    } catch (error) {
      return error.code;
    }
  });
  expect(outcomes).toContain("NOT_CONVERGED");
});

test.each([0, 1])("a sentinel value of class %i is named, and not taken for separation", (label) => {
  const normal = normals(2);
  const [x, noise] = [normal(60), normal(60)];
  const data = { x: [...x, 99_999_999], y: [...x.map((value, i) => Number(value + noise[i] > 0)), label] };
  const error = thrown(() => regress(data, { target: "y", model: logistic(), resamples: 40, seed: 1 }));
  expect([error.code, error.message]).toEqual(["OUT_OF_DOMAIN", expect.stringContaining('index 60 of "x"')]);
});
