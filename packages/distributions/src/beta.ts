import { LOG_ROOT_TAU, stirlingError } from "./log-gamma.js";
import { normalQuantile } from "./normal.js";

const areShapes = (a: number, b: number): boolean => a > 0 && b > 0 && a + b < Infinity;

/** The logarithm of xᵃ(1 − x)ᵇ / B(a, b) at its peak, x = a / (a + b). */
function logPeak(a: number, b: number): number {
  const errors = stirlingError(a + b) - stirlingError(a) - stirlingError(b);
  return 0.5 * Math.log(a * (b / (a + b))) - LOG_ROOT_TAU + errors;
}

/** log(share × total / shape), where `excess` is share × total − shape. If the share underflows, `log` stands for its logarithm. */
function logRatio(shape: number, total: number, excess: number, share: number, log: number): number {
  if (excess > -shape / 2) return Math.log1p(excess / shape);
  return (share > 1e-300 ? Math.log(share) : log) + Math.log(total / shape);
}

/** The logarithm of xᵃyᵇ, less that at its peak. Measured from there, large shapes lose no digits. */
function fromPeak(x: number, y: number, a: number, b: number, logit: number): number {
  const gap = a * y - b * x;
  return a * logRatio(a, a + b, -gap, x, logit) + b * logRatio(b, a + b, gap, y, -logit);
}

const logistic = (logit: number): number => (logit < -40 ? Math.exp(logit) : 1 / (1 + Math.exp(-logit)));

/** Whether the continued fraction converges quickly at x. If not, it does for the other tail. */
const isLow = (x: number, y: number, a: number, b: number): boolean => x * (b + 1) < y * (a + 1);

/**
 * xᵃyᵇ / B(a, b) over the lower tail at x = 1 − y: the continued fraction of DiDonato & Morris (1992), "Algorithm 708",
 * *ACM Transactions on Mathematical Software* 18, 360–373, by Lentz's method.
 */
function fraction(x: number, y: number, a: number, b: number): number {
  const gap = a * y - b * x + 1;
  let value = (a * gap) / (a + 1);
  let c = value;
  let d = 0;
  for (let m = 1, change = 0; Math.abs(change - 1) > 1e-15; m++) {
    const width = a + 2 * m - 1;
    const share = (m * (b - m) * x) / width;
    const above = ((a + (m - 1)) * (a + b + (m - 1)) * x * share) / width;
    const below = m + share + ((a + m) * (gap + m * (1 + y))) / (width + 2);
    d = 1 / (below + above * d);
    c = below + above / c;
    change = c * d;
    value *= change;
  }
  return value;
}

/** P(X ≤ x) for a Beta(a, b). For a Binomial(n, x) count K, P(K ≥ k) is `betaCdf(x, k, n - k + 1)`. */
export function betaCdf(x: number, a: number, b: number): number {
  if (!(x >= 0 && x <= 1)) return Number.NaN;
  // A shape of zero puts all the mass at one end.
  if (!areShapes(a, b)) return a === 0 && b > 0 ? 1 : b === 0 && a > 0 ? 0 : Number.NaN;
  const y = 1 - x;
  const density = Math.exp(logPeak(a, b) + fromPeak(x, y, a, b, Math.log(x / y)));
  return isLow(x, y, a, b) ? density / fraction(x, y, a, b) : 1 - density / fraction(y, x, b, a);
}

/** The first terms of the Cornish–Fisher expansion of a beta's logit where they hold, and elsewhere its mode. */
function guess(p: number, a: number, b: number): number {
  const z = normalQuantile(p);
  const spread = Math.sqrt(1 / a + 1 / b);
  return Math.log(a / b) + ((1 - z) * spread < 3 ? z * spread + ((z * z + 2) / 6) * (1 / b - 1 / a) : 0);
}

/**
 * log(x / (1 − x)) at the `p` quantile of a Beta(a, b), which keeps its digits at both ends. On that scale the logarithm
 * of the tail is concave, so Newton's method converges from any start. Halley's takes over near the root.
 */
export function betaLogit(p: number, a: number, b: number, start?: number): number {
  if (!(p >= 0 && p <= 1 && areShapes(a, b))) return Number.NaN;
  if (p > 0.5) return -betaLogit(1 - p, b, a, start && -start);
  if (p === 0) return -Infinity;
  const peak = logPeak(a, b);
  const target = Math.log(p);
  let logit = start ?? guess(p, a, b);
  for (let turn = 0, reach = 2; turn < 200; turn++) {
    const x = logistic(logit);
    const y = logistic(-logit);
    const logDensity = peak + fromPeak(x, y, a, b, logit);
    const density = Math.exp(logDensity);
    const low = isLow(x, y, a, b);
    const tail = low ? 0 : 1 - density / fraction(y, x, b, a);
    const slope = low ? fraction(x, y, a, b) : density / tail;
    const step = ((low ? logDensity - Math.log(slope) : Math.log(tail)) - target) / slope;
    const bend = step * (a * y - b * x - slope);
    if (Math.abs(step) > reach) {
      logit -= Math.sign(step) * reach;
      reach *= 2;
    } else logit -= Math.abs(bend) < 1 ? step / (1 - bend / 2) : step;
    // What is left is of the order of this step's cube.
    if (!(step * step * (1 + (a + b) * x * y) + bend * bend > 1e-10)) break;
  }
  return logit;
}

/** The `p` quantile of a Beta(a, b). */
export function betaQuantile(p: number, a: number, b: number): number {
  return logistic(betaLogit(p, a, b));
}
