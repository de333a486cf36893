/** Textbook intervals for 0s and 1s, and for the AUC. A contrast sets the second sample against the first. */
import { expit } from "../laws.js";
import { around, average, type Bounds, mapBounds, moment, total, Z } from "./basics.js";

/** Wilson (1927). */
export function wilson(x: Float64Array): Bounds {
  const [k, n] = [total(x), x.length];
  return around((k + Z ** 2 / 2) / (n + Z ** 2), (Z * Math.sqrt((k * (n - k)) / n + Z ** 2 / 4)) / (n + Z ** 2));
}

/** Newcombe (1998), "Interval estimation for the difference between independent proportions", method 10. */
export function newcombe(a: Float64Array, b: Float64Array, phi = 0): Bounds {
  const [p, q] = [average(a), average(b)];
  const [[pLow, pHigh], [qLow, qHigh]] = [wilson(a), wilson(b)];
  const reach = (u: number, v: number): number => Math.sqrt(Math.max(0, u * u - 2 * phi * u * v + v * v));
  return [q - p - reach(q - qLow, pHigh - p), q - p + reach(qHigh - q, p - pLow)];
}

/** Newcombe (1998), on paired data, method 10: the correlation has a correction for continuity. */
export function newcombePaired(a: Float64Array, b: Float64Array): Bounds {
  const [n, j, k] = [a.length, total(a), total(b)];
  const cross = n * total(a.map((value, i) => value * b[i])) - j * k;
  const margins = Math.sqrt(j * (n - j) * k * (n - k));
  return newcombe(a, b, margins === 0 ? 0 : (cross > 0 ? Math.max(0, cross - n / 2) : cross) / margins);
}

/** Katz, Baptista, Azen and Pike (1978). A count of zero is taken as a half. */
export function katz(a: Float64Array, b: Float64Array): Bounds {
  const [j, k] = [total(a) || 0.5, total(b) || 0.5];
  const error = Math.sqrt(1 / j - 1 / a.length + 1 / k - 1 / b.length);
  return mapBounds(around(Math.log(k / b.length / (j / a.length)), Z * error), Math.exp);
}

/** DeLong, DeLong and Clarke-Pearson (1988), on the logit scale. It has no width when the classes do not overlap. */
export function delong(negatives: Float64Array, positives: Float64Array): Bounds {
  const [m, n] = [negatives.length, positives.length];
  const [beaten, beats] = [new Float64Array(m), new Float64Array(n)];
  for (let i = 0; i < m; i++) {
    for (let j = 0; j < n; j++) {
      const win = (Math.sign(positives[j] - negatives[i]) + 1) / 2;
      beaten[i] += win;
      beats[j] += win;
    }
  }
  const area = total(beats) / (m * n);
  if (area === 0 || area === 1) return [area, area];
  const error = Math.sqrt(moment(beaten) / (n * n * m) + moment(beats) / (m * m * n));
  return mapBounds(around(Math.log(area / (1 - area)), (Z * error) / (area * (1 - area))), expit);
}
