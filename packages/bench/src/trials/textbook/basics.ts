/** What the textbook intervals share. All are two-sided, at 95%. */
import { normalQuantile, tQuantile } from "@redeal/distributions";
import type { Columns } from "../populations.js";

export type Bounds = readonly [lower: number, upper: number];

export const TAIL = 0.025;
export const Z = normalQuantile(1 - TAIL);
export const OPEN: Bounds = [-Infinity, Infinity];

export const critical = (df: number): number => tQuantile(1 - TAIL, df);
export const around = (centre: number, reach: number): Bounds => [centre - reach, centre + reach];
export const mapBounds = ([lower, upper]: Bounds, rising: (end: number) => number): Bounds => [
  rising(lower),
  rising(upper),
];

export function total(x: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += x[i];
  return sum;
}

export const average = (x: Float64Array): number => total(x) / x.length;

/** With divisor n - 1. Of one column, it is the variance. */
export function moment(x: Float64Array, y: Float64Array = x): number {
  const [a, b] = [average(x), average(y)];
  let sum = 0;
  for (let i = 0; i < x.length; i++) sum += (x[i] - a) * (y[i] - b);
  return sum / (x.length - 1);
}

/** Column x, split into the baseline and the other group. */
export function groups({ x, g }: Columns): [Float64Array, Float64Array] {
  return [x.filter((_, i) => g[i] === 0), x.filter((_, i) => g[i] === 1)];
}

/** The rows of each cluster. Without ids, each row is its own. */
export function members(n: number, ids?: Float64Array): number[][] {
  const found = new Map<number, number[]>();
  for (let i = 0; i < n; i++) {
    const id = ids ? ids[i] : i;
    if (!found.get(id)?.push(i)) found.set(id, [i]);
  }
  return [...found.values()];
}
