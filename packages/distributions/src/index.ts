/**
 * Distribution functions for interval plugins. They come from stdlib, whose several hundred small modules are bundled
 * here so that they load in a few milliseconds.
 * @module
 */
import betainc from "@stdlib/math-base-special-betainc";
import betaincinv from "@stdlib/math-base-special-betaincinv";
import erfc from "@stdlib/math-base-special-erfc";
import erfcinv from "@stdlib/math-base-special-erfcinv";
import gammaincinv from "@stdlib/math-base-special-gammaincinv";
import gammaln from "@stdlib/math-base-special-gammaln";
import studentQuantile from "@stdlib/stats-base-dists-t-quantile";

/** P(Z ≤ z) for a standard normal, accurate far into the lower tail. */
export function normalCdf(z: number): number {
  return 0.5 * erfc(-z / Math.SQRT2);
}

/** The `p` quantile of a standard normal. Through erfcinv, since erfinv(2p − 1) loses a small `p`. */
export function normalQuantile(p: number): number {
  return -Math.SQRT2 * erfcinv(2 * p);
}

/** The `p` quantile of Student's t with `df` degrees of freedom, which need not be whole or finite. */
export function tQuantile(p: number, df: number): number {
  return Number.isFinite(df) ? studentQuantile(p, df) : normalQuantile(p);
}

/** P(X ≤ x) for a Beta(a, b). For a Binomial(n, x) count K, P(K ≥ k) is `betaCdf(x, k, n - k + 1)`. */
export function betaCdf(x: number, a: number, b: number): number {
  return betainc(x, a, b);
}

/** The `p` quantile of a Beta(a, b). */
export function betaQuantile(p: number, a: number, b: number): number {
  return betaincinv(p, a, b);
}

/** The `p` quantile of a gamma distribution with scale 1. */
export function gammaQuantile(p: number, shape: number): number {
  return gammaincinv(p, shape);
}

/** The logarithm of the gamma function. */
export function logGamma(x: number): number {
  return gammaln(x);
}
