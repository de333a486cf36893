import type { Steps } from "@redeal/core";
import { normalCdf, normalQuantile } from "@redeal/distributions";
import type { NormalPower } from "./power-normal.js";
import type { Simulation } from "./power-trials.js";

/** Twice the size adds at most 0.3 to a normal test's power. A larger rise hides a step, so the gap is split. */
const STEEPEST = 0.35;

/**
 * Power against size. From the last of its `sizes` on, it is the normal approximation. The others are simulated when
 * first needed, and joined by lines that are straight on the scale on which that approximation is. It never falls.
 */
export class PowerCurve {
  /** The normal score of the power at each size that is known. */
  readonly #scores = new Map<number, number>();
  /** The size from which the normal approximation is used. */
  readonly normalFrom: number;

  constructor(
    private readonly sizes: readonly number[],
    private readonly normal: NormalPower,
    private readonly simulation: Simulation,
  ) {
    this.normalFrom = sizes[sizes.length - 1];
    this.#scores.set(this.normalFrom, normal.score(this.normalFrom));
  }

  *#score(n: number): Steps<number> {
    let score = this.#scores.get(n);
    if (score !== undefined) return score;
    score = normalQuantile(yield* this.simulation.power(n));
    for (const [size, known] of this.#scores) score = size < n ? Math.max(score, known) : Math.min(score, known);
    this.#scores.set(n, score);
    return score;
  }

  /** The power with `n` units in each arm. */
  *power(n: number): Steps<number> {
    if (n >= this.normalFrom) return normalCdf(this.normal.score(n));
    const above = this.sizes.findIndex((size) => size > n);
    let [low, high] = [this.sizes[above - 1], this.sizes[above]];
    while (low < n) {
      const [from, to] = [yield* this.#score(low), yield* this.#score(high)];
      if (normalCdf(to) - normalCdf(from) <= STEEPEST) {
        return normalCdf(from + ((to - from) * (Math.sqrt(n) - Math.sqrt(low))) / (Math.sqrt(high) - Math.sqrt(low)));
      }
      const middle = Math.round(Math.sqrt(low * high));
      if (middle <= n) low = middle;
      else high = middle;
    }
    return normalCdf(yield* this.#score(n));
  }

  /** The smallest size whose power is at least `target`. */
  *needed(target: number): Steps<number> {
    const { sizes, normalFrom } = this;
    const guess = Math.ceil(this.normal.size(normalQuantile(target)));
    if ((yield* this.power(normalFrom)) < target) return guess;
    // Walking from the approximation's answer simulates few sizes.
    let k = sizes.findIndex((size) => size >= Math.min(guess, normalFrom));
    while ((yield* this.power(sizes[k])) < target) k++;
    while (k > 0 && (yield* this.power(sizes[k - 1])) >= target) k--;
    let [short, enough] = [sizes[Math.max(0, k - 1)], sizes[k]];
    while (enough - short > 1) {
      const middle = Math.floor((short + enough) / 2);
      if ((yield* this.power(middle)) < target) short = middle;
      else enough = middle;
    }
    return enough;
  }
}

/** Sizes that double from `least` to `last`, cut short after the last that the simulation can afford. */
export function* ladder(least: number, last: number, simulation: Simulation): Steps<number[]> {
  const sizes = [Math.max(least, Math.ceil(last))];
  while (sizes[0] > least) sizes.unshift(Math.max(least, Math.ceil(sizes[0] / 2)));
  let count = 0;
  while (count < sizes.length - 1 && (yield* simulation.affords(sizes[count]))) count++;
  return sizes.slice(0, count + 1);
}
