import { sumOf } from "@redeal/kernels";

/** Whether no value is NaN or infinite. */
export function allFinite(values: Float64Array): boolean {
  return Number.isFinite(sumOf(values)) || values.every(Number.isFinite);
}

/** How many of the values are 1, if all the others are 0. */
export function onesAmong(values: Float64Array): number | undefined {
  const stray = (value: number): number => Math.abs(value - value * value);
  let ones = 0;
  let strays = 0;
  let i = 0;
  for (; i + 3 < values.length && strays === 0; i += 4) {
    ones += values[i] + values[i + 1] + (values[i + 2] + values[i + 3]);
    strays += stray(values[i]) + stray(values[i + 1]) + (stray(values[i + 2]) + stray(values[i + 3]));
  }
  for (; i < values.length && strays === 0; i++) {
    ones += values[i];
    strays += stray(values[i]);
  }
  return strays === 0 ? ones : undefined;
}
