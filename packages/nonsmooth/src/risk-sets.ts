// What censored times say about the true survival curve, as products of beta variables.

import type { RunTerm, Traits } from "@redeal/core";
import { baseWeights } from "@redeal/core/engine";
import { type EffectiveSize, effectiveSides } from "./effective-size.js";

/** The rows that have any weight, in order of time. */
export interface RiskSets {
  readonly rows: Int32Array;
  readonly times: Float64Array;
  readonly events: Uint8Array;
  /** The weight of each row and all that follow it, and then 0. */
  readonly atRisk: Float64Array;
}

export function riskSetsOf({ run }: RunTerm, { order, times, events }: NonNullable<Traits["survival"]>): RiskSets {
  const weights = baseWeights(run.resampler.job.table);
  const counts = (_: number, place: number): boolean => weights[order[place]] > 0;
  const kept = weights.includes(0)
    ? { rows: order.filter(counts), times: times.filter(counts), events: events.filter(counts) }
    : { rows: order, times, events };
  const atRisk = new Float64Array(kept.rows.length + 1);
  for (let i = kept.rows.length - 1; i >= 0; i--) atRisk[i] = atRisk[i + 1] + weights[kept.rows[i]];
  return { ...kept, atRisk };
}

/** The first of `count` places at which `holds`, which then holds for the rest; or else `count`. */
export function firstWhere(count: number, holds: (place: number) => boolean): number {
  let [low, high] = [0, count];
  while (low < high) {
    const middle = (low + high) >> 1;
    if (holds(middle)) high = middle;
    else low = middle + 1;
  }
  return low;
}

/** How many rows are not known to outlive a time. One that is censored at that very time is. */
export const rowsUpTo = ({ times, events }: RiskSets, time: number): number =>
  firstWhere(times.length, (i) => times[i] > time || (times[i] === time && !events[i]));

/** The two shapes of a beta distribution. */
export type Shapes = readonly [a: number, b: number];

/** A product of independent beta variables, kept as the beta with its first two moments. It starts as the constant 1. */
export class BetaProduct {
  /** The mean; how far the mean square over the mean lies above that; and how far below 1. Neither gap is left to cancel. */
  #mean = 1;
  #above = 0;
  #below = 0;

  times(a: number, b: number): this {
    const fall = b / (a + b + 1);
    this.#below += (1 - this.#below) * fall;
    this.#above = this.#above * (1 - fall) + (this.#mean * fall) / (a + b);
    this.#mean *= a / (a + b);
    return this;
  }

  /** Multiplies in the events among the rows from `start` up to `end`, when a weight of 1 is worth `scale` independent rows. */
  through({ events, atRisk }: RiskSets, scale: number, start: number, end: number): this {
    for (let i = start; i < end; i++)
      if (events[i]) this.times(scale * atRisk[i + 1] + 1, scale * (atRisk[i] - atRisk[i + 1]));
    return this;
  }

  copy(): BetaProduct {
    const copy = new BetaProduct();
    copy.#mean = this.#mean;
    copy.#above = this.#above;
    copy.#below = this.#below;
    return copy;
  }

  /** Undefined for the constant 1. */
  get shapes(): Shapes | undefined {
    const size = this.#below / this.#above;
    return size > 0 ? [size * this.#mean, size * (this.#below + this.#above)] : undefined;
  }
}

/**
 * The independent rows that the data is worth for the curve's height after `end` rows. Each row's influence on the height
 * takes the place of its side of that time, scaled to vary as sides do. With no censoring, they are the same.
 */
export function effectiveAtRisk({ run }: RunTerm, { rows, events, atRisk }: RiskSets, end: number): EffectiveSize {
  const { n } = run.resampler.job.table;
  if (!run.design.clustered && !run.design.weighted) return () => n;
  const influence = new Float64Array(n);
  let [height, outlived, squares] = [1, 0, 0];
  for (let i = 0; i < rows.length; i++) {
    const falls = i < end && events[i] === 1;
    influence[rows[i]] = falls ? outlived - 1 / atRisk[i] : outlived;
    squares += (atRisk[i] - atRisk[i + 1]) * influence[rows[i]] ** 2;
    if (!falls) continue;
    height *= atRisk[i + 1] / atRisk[i];
    outlived += 1 / atRisk[i + 1] - 1 / atRisk[i];
  }
  const stretch = squares > 0 ? Math.sqrt((height * (1 - height) * atRisk[0]) / squares) : 0;
  return effectiveSides(run, (row) => 2 * (height + stretch * influence[row]) - 1, n);
}
