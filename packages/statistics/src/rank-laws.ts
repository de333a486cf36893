// Rank statistics of independent rows, drawn in the order of the values and added up in the SIMD kernels.

import type { Evaluator, Sample } from "@redeal/core";
import { fitsRanked, rankedDraws } from "@redeal/core/engine";
import type { Ordered } from "./order.js";

type Law = ReturnType<NonNullable<Evaluator["direct"]>>;

/** With fewer kinds of row than this share of the rows, drawing by kind is quicker. */
const FEW_KINDS = 1 / 8;

/** Whether drawing in order is the quickest way, for a sample with so many kinds of row. */
export function suits({ table, rows, units, strata, weights }: Sample, kinds: number): boolean {
  return (
    !rows && !units && !weights && (strata?.length ?? 2) === 2 && fitsRanked(table.n) && kinds >= FEW_KINDS * table.n
  );
}

/** The first and last place of each run of tied values. */
export function tiesOf(sorted: Float64Array): Int32Array {
  const ties: number[] = [];
  for (let first = 0, last = 0; first < sorted.length; first = ++last) {
    while (last + 1 < sorted.length && sorted[last + 1] === sorted[first]) last++;
    if (last > first) ties.push(first, last);
  }
  return Int32Array.from(ties);
}

const distinctAmong = (n: number, ties: Int32Array): number =>
  ties.reduce((left, place, k) => left + (k & 1 ? -place : place), n);

/** The first of `n` places at which the running total passes `rank`. */
function placeOf(totals: Int32Array, n: number, rank: number): number {
  let low = 0;
  for (let size = n; size > 1; size -= size >> 1) low += (size >> 1) & -Number(totals[low + (size >> 1) - 1] <= rank);
  return low;
}

/** The mean of ascending values without `cut` at each end, times `scale`, plus `origin`. */
export function trimmedLaw(sample: Sample, sorted: Float64Array, cut: number, origin: number, scale: number): Law {
  const n = sorted.length;
  if (!suits(sample, distinctAmong(n, tiesOf(sorted)))) return undefined;
  const draw = rankedDraws(n, sorted);
  return (random, out) => {
    const kernels = draw(random);
    const { totals } = kernels;
    kernels.accumulate(n);
    const first = placeOf(totals, n, cut);
    const last = placeOf(totals, n, n - cut - 1);
    const ends = first < last ? (totals[first] - cut) * sorted[first] + (n - cut - totals[last - 1]) * sorted[last] : 0;
    out[0] =
      origin + scale * (first < last ? (ends + kernels.countedSum(first + 1, last)) / (n - 2 * cut) : sorted[first]);
  };
}

function countAmong(counts: Int32Array, start: number, end: number): number {
  let total = 0;
  for (let i = start; i < end; i++) total += counts[i];
  return total;
}

/** The area under the ROC curve. */
export function aucLaw(sample: Sample, { order, sorted }: Ordered, truth: Float64Array): Law {
  const n = order.length;
  const marks = new Int32Array(n + 3);
  for (let i = 0; i < n; i++) marks[i] = -truth[order[i]];
  // Among ties the negatives go first, so half of their pairs are counted too many. Each is its start, its middle and its end.
  const mixed: number[] = [];
  for (let k = 0, ties = tiesOf(sorted); k < ties.length; k += 2) {
    const [start, end] = [ties[k], ties[k + 1] + 1];
    const middle = end + countAmong(marks, start, end);
    marks.fill(0, start, middle).fill(-1, middle, end);
    if (middle > start && middle < end) mixed.push(start, middle, end);
  }
  let runs = 1;
  for (let i = 1; i < n; i++) runs += Number(marks[i] !== marks[i - 1]);
  if (!suits(sample, runs)) return undefined;
  const draw = rankedDraws(n, marks);
  return (random, out) => {
    const kernels = draw(random);
    const { counts, doubles } = kernels;
    let pairs = kernels.orderedPairs(n);
    for (let k = 0; k < mixed.length; k += 3)
      pairs -= (countAmong(counts, mixed[k], mixed[k + 1]) * countAmong(counts, mixed[k + 1], mixed[k + 2])) / 2;
    out[0] = pairs / (doubles[0] * (n - doubles[0]));
  };
}

/** A column's rows in order, and its {@link tiesOf}. */
export interface Ranking {
  readonly order: Int32Array;
  readonly ties: Int32Array;
}

/** Spearman's correlation. */
export function spearmanLaw(sample: Sample, x: Ranking, y: Ranking): Law {
  const n = x.order.length;
  if (!suits(sample, distinctAmong(n, x.ties) * distinctAmong(n, y.ties))) return undefined;
  const [places, padded] = [new Int32Array(n), (n + 3) & ~3];
  const between = padded + x.ties.length;
  const known = new Int32Array(between + y.ties.length).fill(4 * n);
  for (let i = 0; i < n; i++) places[x.order[i]] = i;
  for (let i = 0; i < n; i++) known[i] = 4 * places[y.order[i]];
  known.set(x.ties, padded);
  known.set(y.ties, between);
  const draw = rankedDraws(n, known);
  return (random, out) => {
    const kernels = draw(random);
    const { doubles } = kernels;
    kernels.rankMoments(n, between, known.length);
    out[0] = Math.max(-1, Math.min(1, doubles[0] / Math.sqrt(doubles[1] * doubles[2])));
  };
}
