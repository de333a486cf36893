import { Random } from "@redeal/core";
import { keyOf } from "@redeal/core/engine";
import { expect } from "vitest";

export const steps = (count, from = 0) => Array.from({ length: count }, (_, i) => from + i);

/** One fit. A flat `x` is one predictor. */
export function fit(regressor, x, y, seed = 1) {
  const rows = x.map((row) => [row].flat());
  return regressor.fit({ x: rows, y: [...y], names: rows[0].map((_, j) => `x${j}`), random: new Random(keyOf(seed)) });
}

/** Equal to within `tolerance` of each expected value (of 1, for a zero), and NaN in the same places. */
export function expectClose(actual, expected, tolerance = 1e-9) {
  const close = (value, i) => Math.abs(value - expected[i]) <= tolerance * (Math.abs(expected[i]) || 1);
  expect(Array.from(actual, (value, i) => (close(value, i) ? expected[i] : value))).toEqual(expected);
}
