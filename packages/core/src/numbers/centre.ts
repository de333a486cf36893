import { rescaleInto } from "@redeal/kernels";
import { surveyOf } from "./survey.js";

/** A column moved to near 0 and scaled to near 1: the original is `origin + scale * values[i]`. */
export interface Centred {
  /** The column, moved and scaled. */
  readonly values: Float64Array;
  /** What was taken from each value. */
  readonly origin: number;
  /** What each was then divided by. */
  readonly scale: number;
}

/** The power of two at or just below `size`. Dividing by it is exact. */
export function scaleOf(size: number): number {
  return size > 0 ? 2 ** Math.max(-1022, Math.min(1023, Math.floor(Math.log2(size)))) : 1;
}

/** The values among which an origin is chosen. */
const CANDIDATES = 256;

/** The origin and the scale that {@link centre} gives a column. */
export function frameOf(column: Float64Array): Omit<Centred, "values"> {
  const n = column.length;
  const { sum, least, most } = surveyOf(column);
  const mean = Number.isFinite(sum) ? sum / n : column.reduce((total, value) => total + value / n, 0);
  let origin = column[0];
  for (let i = 0, step = Math.ceil(n / CANDIDATES); i < n; i += step)
    if (Math.abs(column[i] - mean) < Math.abs(origin - mean)) origin = column[i];
  return { origin, scale: scaleOf(Math.max(most - mean, mean - least)) };
}

/**
 * Centres and scales a column, so that sums of its powers keep their digits and never overflow. The origin is one of
 * its values, near the mean, and the scale is a power of two, so whole numbers stay exact and equal sums stay equal.
 */
export function centre(column: Float64Array): Centred {
  const { origin, scale } = frameOf(column);
  const inverse = 1 / scale;
  return { values: rescaleInto(column, inverse, -origin * inverse, new Float64Array(column.length)), origin, scale };
}
