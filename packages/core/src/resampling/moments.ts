import { type HeapedUrn, type Summand, type Urn, unitsIn } from "@redeal/kernels";
import type { Stratum } from "./sums-path.js";

/** What the kernel has to add up to give the covariance of a stratum's varying features. */
export interface Moments {
  /** The features themselves, then their distinct products. */
  readonly summands: readonly Summand[];
  /** What is taken from each feature before multiplying. */
  readonly shifts: readonly number[];
  /** `products[a][b - a]` is the summand that multiplies features `a` and `b`. */
  readonly products: readonly (readonly number[])[];
}

function valueAt({ values, product }: Summand, i: number): number {
  return product ? (values[i] - product.shift) * (product.times[i] - product.timesShift) : values[i];
}

/** A summand's sum over each unit of an urn, once. */
export function sumOnce(summand: Summand, { start, size, heaps }: HeapedUrn): number {
  let total = 0;
  for (let i = 0; i < size; i++) total += valueAt(summand, start + i) * (heaps && i < heaps.length ? heaps[i] : 1);
  return total;
}

function same(a: Summand, b: Summand, { start, size }: Urn): boolean {
  for (let i = start; i < start + size; i++) {
    const value = valueAt(a, i);
    if (!(Math.abs(value - valueAt(b, i)) <= 4 * Number.EPSILON * Math.abs(value))) return false;
  }
  return true;
}

/** A feature's mean if that is so far from 0 that its raw moments would cancel, and otherwise 0. */
function shiftOf(feature: Summand, urn: Urn): number {
  const { values } = feature;
  const mean = sumOnce(feature, urn) / unitsIn(urn);
  const squares = sumOnce({ ...feature, product: { shift: mean, times: values, timesShift: mean } }, urn);
  return mean * mean * unitsIn(urn) > 100 * squares ? mean : 0;
}

/** Lists the products to add up. One that is already there, as x·x is for a variance, is not added twice. */
export function momentsOf({ urn, varying }: Stratum): Moments {
  const summands: Summand[] = varying.map(({ values }, slot) => ({ slot, values, product: undefined }));
  const shifts = varying.map((feature) => shiftOf(feature, urn));
  const summandFor = (a: number, b: number): number => {
    const product = { shift: shifts[a], times: varying[b].values, timesShift: shifts[b] };
    const summand = { slot: summands.length, values: varying[a].values, product };
    return summands.find((other) => same(summand, other, urn))?.slot ?? summands.push(summand) - 1;
  };
  return { summands, shifts, products: varying.map((_, a) => varying.slice(a).map((_, k) => summandFor(a, a + k))) };
}
