import { type Sample, unitCount } from "@redeal/core";

/** Calls `visit` with each row's value and its unit. */
export function eachValue(sample: Sample, values: Float64Array, visit: (value: number, unit: number) => void): void {
  const { rows, units } = sample;
  for (let unit = 0, count = unitCount(sample); unit < count; unit++) {
    for (let i = units ? units.starts[unit] : unit, end = units ? units.ends[unit] : unit + 1; i < end; i++) {
      visit(values[rows ? rows[i] : i], unit);
    }
  }
}
