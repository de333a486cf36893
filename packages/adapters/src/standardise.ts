// Tensors hold seven digits, and gradient descent needs values near 1. But a change of units must not change the fit.
import { Distribution } from "@redeal/core";
import { agree, type Freedom } from "./freedom.js";

/** A network sees a value as (value − origin) / unit. */
export interface Units {
  readonly origin: number;
  readonly unit: number;
}

/** The summed loss of some targets and their predictions. */
export type Loss = (y: number[], predicted: number[]) => Promise<number>;

/** The data's own units. */
export const AS_GIVEN: Units = { origin: 0, unit: 1 };

/** Units in which the values have a mean of 0 and a standard deviation of 1. */
export function standard(values: readonly number[]): Units {
  const { mean, sd } = new Distribution(Float64Array.from(values));
  return { origin: mean, unit: sd || 1 };
}

/** Units of a size like that of the values, which leave 0 where it is. */
export const uncentred = ({ origin, unit }: Units): Units => ({ origin: 0, unit: Math.hypot(origin, unit) });

/** Targets, and errors in predicting them, in standard deviations. Both vary, as a loss can weigh an error by either. */
const TRIALS: readonly (readonly [target: number, error: number])[] = [
  [0.25, 0.125],
  [-0.75, -0.25],
  [-1.5, 1],
  [1, -1],
  [-1, 3],
  [2, -4],
];

const clamp = (value: number, least: number, most: number): number => Math.min(most, Math.max(least, value));

/** The losses of the trial errors on a target with this mean and standard deviation, as shares of their sum. */
async function profile(loss: Loss, mean: number, sd: number): Promise<number[]> {
  // Two rows, for a loss that needs a batch.
  const near = (value: number): number[] => [value, value + 0.125].map((each) => mean + sd * each);
  const losses = await Promise.all(TRIALS.map(([target, error]) => loss(near(target), near(target + error))));
  const total = losses.reduce((sum, value) => sum + Math.abs(value), 0);
  return losses.map((value) => value / total);
}

/**
 * The most standard units for the target that leave the best fit the same: the network's weights must be able to undo
 * the change, and the loss must only be multiplied by a constant.
 */
export async function targetUnits(given: Units, { intercept, stretches }: Freedom, loss: Loss): Promise<Units> {
  // The loss is tried on a target like this one, but within what float32 can resolve.
  const sd = clamp(given.unit, 2 ** -20, 2 ** 30);
  const mean = sd * clamp(given.origin / given.unit, -32, 32);
  const wanted = await profile(loss, mean, sd);
  const changes: [possible: unknown, change: (units: Units) => Units][] = [
    [intercept && stretches, (units) => units],
    [intercept, ({ origin }) => ({ origin, unit: 1 })],
    [stretches, uncentred],
  ];
  for (const [possible, change] of changes) {
    const { origin, unit } = change({ origin: mean, unit: sd });
    if (possible && agree(await profile(loss, (mean - origin) / unit, sd / unit), wanted)) return change(given);
  }
  return AS_GIVEN;
}
