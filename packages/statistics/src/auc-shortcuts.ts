import { type Sample, type UnitWeights, unitCount } from "@redeal/core";
import { soleUnitOfRows } from "@redeal/core/engine";
import type { Ordered } from "./order.js";

/** A number for each row, shared by those of one class that no score of the other class lies among. */
export function runsOf({ order, sorted }: Ordered, truth: Float64Array): Float64Array {
  const runs = new Float64Array(order.length);
  for (let start = 0, end = 0, run = 0, last = -1; start < order.length; start = end) {
    let positives = 0;
    for (; end < order.length && sorted[end] === sorted[start]; end++) positives += truth[order[end]];
    const share = positives / (end - start);
    if (share !== last || share % 1 !== 0) run += 2;
    for (let i = start; i < end; i++) runs[order[i]] = run + truth[order[i]];
    last = share;
  }
  return runs;
}

/** For each pair of units, how many of its pairs of rows are in the right order; and each unit's negatives and positives. */
interface Wins {
  readonly pairs: Float64Array;
  readonly classes: readonly Float64Array[];
}

/** Undefined unless the units are few, and each row is in just one. */
function winsOf({ order, sorted }: Ordered, truth: Float64Array, sample: Sample): Wins | undefined {
  const count = unitCount(sample);
  if (count * count > order.length) return undefined;
  const owners = soleUnitOfRows(sample);
  if (!owners) return undefined;
  const [pairs, negatives, positives] = [count * count, count, count].map((length) => new Float64Array(length));
  const addHalves = (start: number, end: number): void => {
    for (let i = start; i < end; i++) if (truth[order[i]] === 0) negatives[owners[order[i]]] += 0.5;
  };
  for (let start = 0, end = 0; start < order.length; start = end) {
    while (end < order.length && sorted[end] === sorted[start]) end++;
    addHalves(start, end);
    for (let i = start; i < end; i++) {
      if (truth[order[i]] === 0) continue;
      positives[owners[order[i]]]++;
      for (let other = 0, at = owners[order[i]] * count; other < count; other++) pairs[at + other] += negatives[other];
    }
    addHalves(start, end);
  }
  return { pairs, classes: [negatives, positives] };
}

/** The area from a weight for each unit, in O(units²), where that is less than O(rows). */
export function areaByUnits(ordered: Ordered, truth: Float64Array): (drawn: UnitWeights) => number | undefined {
  let known: Sample["units"];
  let wins: Wins | undefined;
  return ({ sample, weights }) => {
    if (sample.units !== known) wins = winsOf(ordered, truth, sample);
    known = sample.units;
    if (!wins) return undefined;
    const { pairs, classes } = wins;
    let right = 0;
    let negatives = 0;
    let positives = 0;
    for (let u = 0; u < weights.length; u++) {
      if (weights[u] === 0) continue;
      let own = 0;
      for (let other = 0, at = u * weights.length; other < weights.length; other++)
        own += pairs[at + other] * weights[other];
      right += weights[u] * own;
      negatives += weights[u] * classes[0][u];
      positives += weights[u] * classes[1][u];
    }
    return Math.min(1, right / (negatives * positives));
  };
}
