/**
 * The adapter for regression-js, the npm package `regression`.
 * @module
 */
import { centre, checkChoice, checkOptions, RedealError, type Regressor, show } from "@redeal/core";
// @ts-expect-error The package has no types.
import library from "regression";
import { lineBy } from "./basis.js";
import { checkDegree, polynomialBy } from "./polynomial.js";
import { adapter, checkSurplus, failedFit, onlyPredictor } from "./shared.js";

/** `exponential` is y = a·e^(bx), `logarithmic` is y = a + b·ln x, and `power` is y = a·x^b. */
export type Curve = "linear" | "polynomial" | "exponential" | "logarithmic" | "power";

function equation(curve: Curve, x: ArrayLike<number>, y: number[], order?: number): number[] {
  // The library rounds every result to `precision` decimals, 2 by default. No double notices this many.
  return library[curve](
    y.map((value, i) => [x[i], value]),
    { order, precision: 100 },
  ).equation;
}

function positive(curve: Curve, what: string, values: number[]): number[] {
  const bad = values.find((value) => value <= 0);
  if (bad === undefined) return values;
  throw new RedealError(
    "INVALID_DATA",
    `The ${curve} curve needs ${what} above 0, but found ${bad}. Use another curve.`,
  );
}

/** A curve that is a straight line in x or ln x, and y or ln y. The library gets both near 1, where it keeps its digits. */
function curved(curve: "exponential" | "logarithmic" | "power"): Regressor {
  const straighten = curve === "exponential" ? (x: number): number => x : Math.log;
  return {
    name: curve,
    terms: () => ["a", "b"],
    fit(sample) {
      const x = onlyPredictor(curve, sample);
      if (curve !== "exponential") positive(curve, show(sample.names[0]), x);
      const { values, origin, scale } = centre(Float64Array.from(x, straighten));
      if (values.every((value) => value === 0)) return failedFit(2);
      const given = curve === "exponential" ? values : values.map(Math.exp);
      const from = (row: number[]): number => straighten(row[0]) - origin;
      if (curve === "logarithmic") {
        const y = centre(Float64Array.from(sample.y));
        const [a, b] = equation(curve, given, Array.from(y.values));
        const [height, slope] = [y.origin + y.scale * a, (y.scale * b) / scale];
        return {
          coefficients: [height - slope * origin, slope],
          predict: (rows) => rows.map((row) => height + slope * from(row)),
        };
      }
      const [unit] = positive(curve, "a target", sample.y);
      const relative = sample.y.map((value) => value / unit);
      const [a, b] = equation(curve, given, relative);
      const [height, rate] = [unit * a, b / scale];
      // Far from x = 0, a can be too small for a double, and 0 would be a made-up value.
      const factor = height * Math.exp(-rate * origin) || Number.NaN;
      return {
        coefficients: [factor, rate],
        predict: (rows) => rows.map((row) => height * Math.exp(rate * from(row))),
      };
    },
  };
}

function regressorFor(curve: Curve, order: number): Regressor {
  // The library lists a line's and a polynomial's coefficients from the highest power down.
  if (curve === "linear") return lineBy(curve, (x, y) => equation(curve, x, y).reverse());
  if (curve !== "polynomial") return curved(curve);
  return polynomialBy(curve, order, (x, y, degree) => equation(curve, x, y, degree).reverse());
}

/** A curve in one predictor, without the library's rounding. `order` is a polynomial's degree, 2 by default. */
export function regressionJs(
  curve: Curve = "linear",
  options: { readonly order?: number } = {},
  ...surplus: []
): Regressor {
  checkChoice("The curve", curve, ["linear", "polynomial", "exponential", "logarithmic", "power"]);
  checkOptions(`The ${curve} curve`, options, curve === "polynomial" ? ["order"] : []);
  checkSurplus("regressionJs(curve, options)", surplus);
  const regressor = regressorFor(curve, checkDegree("order", options.order ?? 2));
  return adapter(import.meta.url, "regression", "regressionJs", [curve, options], regressor);
}
