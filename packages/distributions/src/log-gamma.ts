import { polynomial } from "./polynomial.js";

/** log √(2π). */
export const LOG_ROOT_TAU = 0.9189385332046728;
/** From here up, the series below is exact to a double's precision. */
const LARGE = 12;
const SERIES = [
  -0.0019175269175269176, 8.417508417508417e-4, -5.952380952380953e-4, 7.936507936507937e-4, -0.002777777777777778,
  0.08333333333333333,
];

const stirling = (x: number): number => (x - 0.5) * Math.log(x) - x + LOG_ROOT_TAU;

/** What Stirling's formula lacks of log Γ(x) (Abramowitz & Stegun 1964, 6.1.40). Ratios of large gammas need it apart. */
export function stirlingError(x: number): number {
  return x < LARGE ? logGamma(x) - stirling(x) : polynomial(1 / (x * x), SERIES) / x;
}

/** The logarithm of the gamma function's absolute value. */
export function logGamma(x: number): number {
  if (x === Infinity || (x <= 0 && Number.isInteger(x))) return Infinity;
  if (x < 0) return Math.log(Math.abs(Math.PI / Math.sin(Math.PI * (x % 1)))) - logGamma(1 - x);
  if (x === 1 || x === 2) return 0;
  let product = 1;
  let shifted = x;
  for (; shifted < LARGE; shifted++) product *= shifted;
  return stirling(shifted) + stirlingError(shifted) - Math.log(product);
}
