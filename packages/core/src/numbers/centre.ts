import { rescaleInto, sumOf } from "@redeal/kernels";

/** A column moved to near 0 and scaled to near 1: the original is `origin + scale * values[i]`. */
export interface Centred {
  readonly values: Float64Array;
  readonly origin: number;
  readonly scale: number;
}

/** The power of two at or just below `size`. Dividing by it is exact. */
export function scaleOf(size: number): number {
  return size > 0 ? 2 ** Math.max(-1022, Math.min(1023, Math.floor(Math.log2(size)))) : 1;
}

/**
 * Centres and scales a column, so that sums of its powers keep their digits and never overflow. The origin is the
 * value nearest the mean and the scale is a power of two, so whole numbers stay exact and equal sums stay equal.
 */
export function centre(column: Float64Array): Centred {
  const n = column.length;
  const total = sumOf(column);
  const mean = Number.isFinite(total) ? total / n : column.reduce((sum, value) => sum + value / n, 0);
  let origin = column[0];
  let nearest = Number.POSITIVE_INFINITY;
  let farthest = 0;
  for (let i = 0; i < n; i++) {
    const distance = Math.abs(column[i] - mean);
    if (distance > farthest) farthest = distance;
    if (distance < nearest) {
      nearest = distance;
      origin = column[i];
    }
  }
  const scale = scaleOf(farthest);
  const inverse = 1 / scale;
  return { values: rescaleInto(column, inverse, -origin * inverse, new Float64Array(n)), origin, scale };
}
