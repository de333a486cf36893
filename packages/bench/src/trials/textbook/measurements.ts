/** Textbook intervals for measured values. A difference is the second sample less the first. */
import { betaCdf } from "@redeal/distributions";
import type { Columns } from "../populations.js";
import { around, average, type Bounds, critical, mapBounds, members, moment, OPEN, TAIL, total, Z } from "./basics.js";

/** An estimate, its variance, and the degrees of freedom of that. */
type Part = readonly [estimate: number, variance: number, df: number];

const meanPart = (x: Float64Array): Part => [average(x), moment(x) / x.length, x.length - 1];
const alone = ([estimate, variance, df]: Part): Bounds => around(estimate, critical(df) * Math.sqrt(variance));

/** Satterthwaite (1946). */
const pooledDf = ([, u, j]: Part, [, v, k]: Part): number => (u + v) ** 2 / (u ** 2 / j + v ** 2 / k);
const apart = (a: Part, b: Part): Bounds => alone([b[0] - a[0], a[1] + b[1], pooledDf(a, b)]);

/** Student (1908). */
export const student = (x: Float64Array): Bounds => alone(meanPart(x));

/** Welch (1947). */
export const welch = (a: Float64Array, b: Float64Array): Bounds => apart(meanPart(a), meanPart(b));

function trimmedPart(share: number, x: Float64Array): Part {
  const sorted = x.toSorted();
  const cut = Math.min(Math.floor(share * x.length), (x.length - 1) >> 1);
  const kept = sorted.subarray(cut, x.length - cut);
  const h = kept.length;
  const winsorized = sorted.map((value) => Math.min(Math.max(value, kept[0]), kept[h - 1]));
  return [average(kept), (moment(winsorized) * (x.length - 1)) / (h * (h - 1)), h - 1];
}

/** Yuen (1974), for a trimmed mean or the difference of two. */
export function yuen(share: number, a: Float64Array, b?: Float64Array): Bounds {
  return b ? apart(trimmedPart(share, a), trimmedPart(share, b)) : alone(trimmedPart(share, a));
}

/** Thompson (1936): the order statistics that leave at most 2.5% of the binomial in each tail. */
export function orderStatistics(x: Float64Array, p: number): Bounds {
  const [sorted, n] = [x.toSorted(), x.length];
  const atLeast = (k: number): number => betaCdf(p, k, n - k + 1);
  let low = Math.ceil(n * p);
  let high = low;
  while (low >= 1 && atLeast(low) < 1 - TAIL) low--;
  while (high <= n && atLeast(high) > TAIL) high++;
  return [sorted[low - 1] ?? -Infinity, sorted[high - 1] ?? Infinity];
}

/** Bonett (2006), for a variance from five rows or more. */
export function bonett(x: Float64Array): Bounds {
  const [n, variance] = [x.length, moment(x)];
  const [centre] = trimmedPart(0.5 / Math.sqrt(n - 4), x);
  const kurtosis = (n * total(x.map((value) => (value - centre) ** 4))) / ((n - 1) * variance) ** 2;
  const c = n / (n - Z);
  return mapBounds(around(Math.log(c * variance), Z * c * Math.sqrt((kurtosis - (n - 3) / n) / (n - 1))), Math.exp);
}

/** Fisher (1921). */
export function fisherZ(x: Float64Array, y: Float64Array): Bounds {
  const r = moment(x, y) / Math.sqrt(moment(x) * moment(y));
  return mapBounds(around(Math.atanh(r), Z / Math.sqrt(x.length - 3)), Math.tanh);
}

/** Fieller (1954). A set that is not a bounded interval counts as the whole line. */
function fiellerSet([top, u]: Part, [bottom, v]: Part, covariance: number, df: number): Bounds {
  const q = critical(df) ** 2;
  const [a, b, c] = [bottom ** 2 - q * v, top * bottom - q * covariance, top ** 2 - q * u];
  return a > 0 ? around(b / a, Math.sqrt(Math.max(0, b * b - a * c)) / a) : OPEN;
}

/** For the ratio of the means of two columns of the same rows. */
export function fieller(top: Float64Array, bottom: Float64Array): Bounds {
  return fiellerSet(meanPart(top), meanPart(bottom), moment(top, bottom) / top.length, top.length - 1);
}

/** For the second independent sample's mean over the first's. */
export function fiellerApart(a: Float64Array, b: Float64Array): Bounds {
  const [bottom, top] = [meanPart(a), meanPart(b)];
  return fiellerSet(top, bottom, 0, pooledDf(top, [0, bottom[1] * (top[0] / bottom[0]) ** 2, bottom[2]]));
}

/**
 * The linearised interval (Woodruff 1971) for the mean of x, or for its total over that of `bottom`, under whichever of
 * weights, clusters and strata the data has. Its degrees of freedom are the clusters less the strata.
 */
export function survey({ x, w, c, s }: Columns, bottom?: Float64Array): Bounds {
  const tops = x.map((value, i) => value * (w?.[i] ?? 1));
  const bottoms = x.map((_, i) => (bottom?.[i] ?? 1) * (w?.[i] ?? 1));
  const size = total(bottoms);
  const estimate = total(tops) / size;
  const units = members(x.length, c);
  const scores = units.map((unit) => unit.reduce((sum, i) => sum + tops[i] - estimate * bottoms[i], 0) / size);
  const strata = members(
    units.length,
    Float64Array.from(units, ([i]) => s?.[i] ?? 0),
  );
  let variance = 0;
  for (const stratum of strata) variance += stratum.length * moment(Float64Array.from(stratum, (u) => scores[u]));
  return alone([estimate, variance, units.length - strata.length]);
}
