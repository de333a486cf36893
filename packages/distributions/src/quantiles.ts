// Student's t and the gamma are both functions of a beta, so one solver serves all three.
import { betaLogit } from "./beta.js";
import { normalQuantile } from "./normal.js";
import { polynomial } from "./polynomial.js";

/** The t quantile from the normal's, to the fourth power of 1/df (Abramowitz & Stegun 1964, 26.7.5). */
function expanded(z: number, df: number): number {
  const s = z * z;
  const fourth = ((((79 * s + 776) * s + 1482) * s - 1920) * s - 945) / 92160;
  const third = (((3 * s + 19) * s + 17) * s - 15) / 384;
  return z * polynomial(1 / df, [fourth, third, ((5 * s + 16) * s + 3) / 96, (s + 1) / 4, 1]);
}

/** The `p` quantile of Student's t with `df` degrees of freedom, which need not be whole or finite. */
export function tQuantile(p: number, df: number): number {
  const z = normalQuantile(p);
  if (df <= 0) return Number.NaN;
  if (!Number.isFinite(df) || !Number.isFinite(z) || z === 0) return z;
  const tail = Math.min(p, 1 - p);
  if (df === 1) return tail < 0.25 ? Math.sign(z) / Math.tan(Math.PI * tail) : Math.tan(Math.PI * (p - 0.5));
  if (df === 2) return (2 * p - 1) / Math.sqrt(2 * p * (1 - p));
  const near = expanded(z, df);
  // The next term is then below a double's precision.
  if (df > 400 * (2 + z * z)) return near;
  // df / (df + t²) is a Beta(df/2, 1/2).
  const start = df > 1 + (z * z) / 4 ? Math.log(df / (near * near)) : undefined;
  return Math.sign(z) * Math.sqrt(df) * Math.exp(-betaLogit(2 * tail, df / 2, 0.5, start) / 2);
}

/** The `p` quantile of a gamma distribution with scale 1. */
export function gammaQuantile(p: number, shape: number): number {
  // A beta's odds are a ratio of two gammas, and one with so large a shape is constant to a double's precision.
  const vast = 1e18 * (1 + shape);
  return Math.exp(betaLogit(p, shape, vast) + Math.log(vast));
}
