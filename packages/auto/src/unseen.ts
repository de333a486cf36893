import { logGamma } from "@redeal/distributions";

/** One of two groups that are set against each other. */
export interface Spread {
  readonly estimate: number;
  readonly units: number;
  readonly influence: Float64Array;
  /** Set if its units are all alike. */
  readonly flat: boolean;
}

/**
 * How far a group whose units are all alike may be from its estimate: as far as the binomial bound for no exception,
 * where an exception is like the other group's units. Nothing if it has a spread of its own, or the other shows no scale.
 */
export function unseenReach(own: Spread, other: Spread, side: number, tail: number): number | undefined {
  const gap = other.estimate - own.estimate;
  if (!own.flat || (other.flat && gap === 0)) return undefined;
  const { influence } = other;
  const distances = influence.map((value) => side * (gap + (other.flat ? 0 : influence.length * value)));
  const farthest = distances.reduce((most, distance) => Math.max(most, Math.abs(distance)), 0);
  let [sum, squares] = [0, 0];
  for (const distance of distances.filter((each) => each > 1e-9 * farthest)) {
    sum += distance / farthest;
    squares += (distance / farthest) ** 2;
  }
  return sum && farthest * (squares / sum) * (1 - tail ** (1 / own.units));
}

/** The least one-sided p-value of a permutation test of two groups. */
export function leastTail([a, b]: readonly Spread[]): number {
  return Math.exp(logGamma(a.units + 1) + logGamma(b.units + 1) - logGamma(a.units + b.units + 1));
}
