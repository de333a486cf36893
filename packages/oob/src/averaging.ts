import { meanOf } from "@redeal/core/engine";

/** A scale on which the predictions of many fits are averaged, and the way back from it. */
export interface Averaging {
  to(predicted: number): number;
  from(mean: number): number;
}

/**
 * Under a log link, one fit that extrapolates can predict 1e28, and would be the whole mean. Logarithms tame that, but let
 * a prediction of 0 do the same. So this scale is straight below the target's mean, and logarithmic far above it.
 */
export function softLog(y: Float64Array): Averaging {
  const unit = meanOf(y) || 1;
  return {
    to: (predicted) => unit * Math.asinh(predicted / unit),
    from: (mean) => unit * Math.sinh(mean / unit),
  };
}
