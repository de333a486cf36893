import { levenbergMarquardt } from "@redeal/adapters/ml-levenberg-marquardt";
import { regress } from "@redeal/oob";
import { percentile } from "@redeal/percentile";
import { describe, expect, test } from "vitest";
import { thrown } from "../../tooling/fixtures.js";
import { expectClose, fit, steps } from "./helpers.js";

const NONE = Number.NaN;
const settings = { target: "y", interval: percentile(), resamples: 20, seed: 1 };
const x = steps(40).map((i) => i / 10 - 2);
const rows = x.map((value) => [value, Math.sin(50 * value)]);

describe("levenbergMarquardt", () => {
  const saturating =
    ([top, half]) =>
    (dose) =>
      (top * dose) / (half + dose);
  const decay =
    ([a, b]) =>
    (t) =>
      a * Math.exp(-b * t);
  // Treloar's puromycin experiment, in Bates & Watts (1988), appendix A1.3. The values are from R's nls.
  const dose = [0.02, 0.02, 0.06, 0.06, 0.11, 0.11, 0.22, 0.22, 0.56, 0.56, 1.1, 1.1];
  const rate = [76, 47, 97, 107, 123, 139, 159, 152, 191, 201, 207, 200];

  test.each([
    [1, 1],
    [1e-9, 1e-12],
    [1e9, 1e6],
  ])("matches R with x in units of %d and y in units of %d", (unitX, unitY) => {
    const model = levenbergMarquardt(saturating, { initialValues: [100 * unitY, 0.5 * unitX] });
    const { coefficients } = fit(
      model,
      dose.map((value) => value * unitX),
      rate.map((value) => value * unitY),
    );
    expectClose(coefficients, [212.68374 * unitY, 0.06412128 * unitX], 1e-6);
  });

  test.each([[[1, 1]], [[0, 0]], [[1000, 0.01]], [[1, 3]]])(
    "finds an exact curve from the start %j",
    (initialValues) => {
      const t = steps(12);
      expectClose(
        fit(levenbergMarquardt(decay, { initialValues }), t, t.map(decay([50, 0.3]))).coefficients,
        [50, 0.3],
      );
    },
  );

  test("an offset in y moves only the parameter that absorbs it", () => {
    const family =
      ([a, b, c]) =>
      (t) =>
        decay([a, b])(t) + c;
    const y = steps(40).map((t) => decay([30, 0.1])(t) + Math.sin(t * t));
    const [near, far] = [0, 1e9].map((c) =>
      fit(
        levenbergMarquardt(family, { initialValues: [10, 0.2, c] }),
        steps(40),
        y.map((value) => value + c),
      ),
    );
    expectClose(far.coefficients.slice(0, 2), near.coefficients.slice(0, 2), 1e-4);
  });

  test("takes several predictors", () => {
    const plane =
      ([a, b]) =>
      (u, v) =>
        a * u + Math.exp(b * v);
    const y = rows.map((row) => plane([2, 0.5])(...row));
    expectClose(fit(levenbergMarquardt(plane, { initialValues: [0, 0] }), rows, y).coefficients, [2, 0.5]);
  });

  test("names its terms through regress, and converges on the resamples", () => {
    const model = levenbergMarquardt(saturating, { initialValues: { top: 200, half: 0.1 } });
    const { terms } = regress({ dose, y: rate }, { ...settings, model, resamples: 200 });
    expect(terms.map(({ term, failed, crossesZero }) => [term, failed, crossesZero])).toEqual([
      ["top", 0, false],
      ["half", 0, false],
    ]);
  });

  test("a fit that has not converged fails", () => {
    const hurried = levenbergMarquardt(saturating, { initialValues: [1, 10], maxIterations: 1 });
    const { coefficients, predict } = fit(hurried, dose, rate);
    expect([...coefficients, ...predict([[1]])]).toEqual([NONE, NONE, NONE]);
    expect(
      fit(
        levenbergMarquardt(
          ([a]) =>
            () =>
              Math.sqrt(a),
          { initialValues: [-1] },
        ),
        dose,
        rate,
      ).coefficients,
    ).toEqual([NONE]);
  });

  test("parameters that cannot be told apart fail, and the others do not", () => {
    const product =
      ([a, b, c]) =>
      (t) =>
        a * b * t + c;
    const model = levenbergMarquardt(product, { initialValues: [1, 2, 0] });
    expectClose(fit(model, [0, 1, 2, 3], [1, 4, 4, 7]).coefficients, [NONE, NONE, 1.3], 1e-6);
    expect(fit(levenbergMarquardt(decay, { initialValues: [1, 1] }), [2, 2, 2], [1, 2, 3]).coefficients).toEqual([
      NONE,
      NONE,
    ]);
  });

  test("needs finite initial values", () => {
    for (const options of [{}, { initialValues: [] }, { initialValues: [NONE] }]) {
      expect(thrown(() => levenbergMarquardt(decay, options)).code).toBe("INVALID_OPTION");
    }
  });
});
