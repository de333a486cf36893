import { next, toUniform } from "./generator";
import { log, log1p } from "./host";

function logFactorial(k: f64): f64 {
  let product = 1.0;
  // Stirling's series is good to 1e-12 from 16 on; smaller arguments are stepped up to it.
  let z = k + 1;
  for (; z < 16; z++) product *= z;
  const r = 1 / (z * z);
  const series = (1.0 / 12 - (1.0 / 360 - (1.0 / 1260 - r / 1680) * r) * r) / z;
  return (z - 0.5) * log(z) - z + 0.9189385332046728 + series - log(product);
}

/** Counts the successes by summing geometric gaps: quick when few are expected. */
function byGaps(n: f64, p: f64): f64 {
  const rate = log1p(-p);
  let successes = 0.0;
  for (let trial = 0.0; ; successes++) {
    trial += Math.floor(log(f64x2.extract_lane(toUniform(next()), 0)) / rate) + 1;
    if (trial > n) break;
  }
  return successes;
}

/**
 * Transformed rejection with squeeze (Hörmann 1993, algorithm BTRS), for n·p ≥ 10 and p ≤ 1/2. The bounds of Kachitvichyanukul
 * and Schmeiser (1988) spare nearly all of its factorials.
 */
function byRejection(n: f64, p: f64): f64 {
  const variance = n * p * (1 - p);
  const sd = Math.sqrt(variance);
  const b = 1.15 + 2.53 * sd;
  const a = -0.0873 + 0.0248 * b + 0.01 * p;
  while (true) {
    const pair = inline.always(toUniform(inline.always(next())));
    const u = f64x2.extract_lane(pair, 0) - 0.5;
    const v = f64x2.extract_lane(pair, 1);
    const edge = 0.5 - Math.abs(u);
    const k = Math.floor(((2 * a) / edge + b) * u + n * p + 0.5);
    if (k < 0 || k > n) continue;
    if (edge >= 0.07 && v * b <= 0.92 * b - 4.2) return k;
    const height = log((v * (2.83 + 5.1 / b) * sd) / (a / (edge * edge) + b));
    const mode = Math.floor((n + 1) * p);
    const gap = Math.abs(k - mode);
    if (gap < variance / 2 - 1) {
      const excess = height + (gap * gap) / (2 * variance);
      const slack = (gap / variance) * ((gap * (gap / 3 + 0.625) + 1.0 / 6) / variance + 0.5);
      if (excess < -slack) return k;
      if (excess > slack) continue;
    }
    const ways = logFactorial(mode) + logFactorial(n - mode) - logFactorial(k) - logFactorial(n - k);
    if (height <= ways + (k - mode) * log(p / (1 - p))) return k;
  }
}

/** An exact Binomial(n, p) draw from the open stream. */
export function binomial(n: i32, p: f64): i32 {
  if (p > 0.5) return n - binomial(n, 1 - p);
  return <i32>(<f64>n * p < 10 ? byGaps(n, p) : byRejection(n, p));
}
