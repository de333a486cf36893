import { type Survey, survey } from "@redeal/kernels";

/** Those of long columns that never change. */
const known = new WeakMap<Float64Array, Survey>();
/** Remembering costs as much as looking at about this many values. */
const LONG = 1024;

/** The sum, the range and the kind of some values. Set `fixed` if they never change: they are then looked at only once. */
export function surveyOf(values: Float64Array, fixed = false): Survey {
  if (values.length < LONG) return survey(values);
  const found = known.get(values) ?? survey(values);
  if (fixed) known.set(values, found);
  return found;
}

/** How many of the values are 1, if all the others are 0. */
export function onesAmong(values: Float64Array): number | undefined {
  if (values.length > 0 && values[0] !== 0 && values[0] !== 1) return undefined;
  const { whole, least, most, sum } = surveyOf(values);
  return whole && least >= 0 && most <= 1 ? sum : undefined;
}
