import { centre, checkInteger, type Regressor } from "@redeal/core";
import { onlyPredictor } from "./shared.js";

/** Fits a polynomial of at least degree 1, and returns its coefficients from the constant up. */
export type PolynomialSolver = (x: number[], y: number[], degree: number) => readonly number[];

const horner = (coefficients: readonly number[], x: number): number =>
  coefficients.reduceRight((sum, coefficient) => sum * x + coefficient, 0);

/** Solves again for the residuals until nothing changes, to win back the digits that normal equations lose. */
function refined(solve: PolynomialSolver, x: number[], y: number[], degree: number): number[] {
  if (degree === 0) return [y.reduce((sum, value) => sum + value / y.length, 0)];
  let fit: number[] = new Array(degree + 1).fill(0);
  for (let round = 0; round < 6; round++) {
    const change = solve(
      x,
      y.map((value, i) => value - horner(fit, x[i])),
      degree,
    );
    fit = fit.map((value, k) => value + change[k]);
    if (Math.hypot(...change) <= 1e-9 * Math.hypot(1, ...fit)) return fit;
  }
  return fit.fill(Number.NaN);
}

/** The coefficients of p((x − origin) / scale) in powers of x. */
function expand(fit: readonly number[], origin: number, scale: number): number[] {
  let powers = fit.map(() => 0);
  for (let k = fit.length - 1; k >= 0; k--) {
    powers = powers.map((value, j, inner) => ((inner[j - 1] ?? 0) - origin * value) / scale);
    powers[0] += fit[k];
  }
  return powers;
}

/** Returns the degree that the option `name` gives, or throws `INVALID_OPTION`. */
export const checkDegree = (name: string, degree: unknown): number => checkInteger(name, degree, 1, 15);

/** A least-squares polynomial by a library's solver, which sees only centred values and never a singular system. */
export function polynomialBy(name: string, degree: number, solve: PolynomialSolver): Regressor {
  return {
    name,
    terms: ([x]) => ["(intercept)", x, ...Array.from({ length: degree - 1 }, (_, k) => `${x}^${k + 2}`)],
    fit(sample) {
      const [x, y] = [onlyPredictor(name, sample), sample.y].map((values) => centre(Float64Array.from(values)));
      // Too few distinct values still allow predictions, by a lower degree.
      const possible = Math.min(degree, new Set(x.values).size - 1);
      const fit = refined(solve, Array.from(x.values), Array.from(y.values), possible).map((value) => value * y.scale);
      fit[0] += y.origin;
      return {
        coefficients: possible < degree ? new Array(degree + 1).fill(Number.NaN) : expand(fit, x.origin, x.scale),
        predict: (rows) => rows.map(([value]) => horner(fit, (value - x.origin) / x.scale)),
      };
    },
  };
}
