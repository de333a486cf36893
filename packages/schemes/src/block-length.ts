import { centre } from "@redeal/core";

/** The autocovariances of a series, each computed when first asked for. */
export function autocovariances(series: Float64Array): (lag: number) => number {
  const { values } = centre(series);
  const n = values.length;
  const mean = values.reduce((sum, value) => sum + value, 0) / n;
  for (let i = 0; i < n; i++) values[i] -= mean;
  const known: number[] = [];
  return (lag) => {
    if (known[lag] === undefined) {
      let total = 0;
      for (let i = lag; i < n; i++) total += values[i] * values[i - lag];
      known[lag] = total / n;
    }
    return known[lag];
  };
}

/** Sample autocorrelations smaller than this are taken for noise. */
const negligible = (n: number): number => 2 * Math.sqrt(Math.log10(n) / n);

/** Whether rows half a block apart are still so alike that neighbouring blocks are far from independent. */
export function outlasts(series: Float64Array, length: number): boolean {
  const covariance = autocovariances(series);
  return covariance(Math.ceil(length / 2)) > Math.max(0.4, negligible(series.length)) * covariance(0);
}

/**
 * The block length that minimises the mean squared error of the bootstrap variance of a series' mean. Not rounded.
 *
 * @see Politis & White (2004), "Automatic block-length selection for the dependent bootstrap", *Econometric Reviews*
 * 23, 53–70, with the correction of Patton, Politis & White (2009), 28, 372–375.
 */
export function optimalLength(series: Float64Array, stationary: boolean): number {
  const n = series.length;
  const covariance = autocovariances(series);
  if (covariance(0) === 0) return 1;
  const quiet = Math.max(5, Math.ceil(Math.sqrt(Math.log10(n))));
  const mostLags = Math.ceil(Math.sqrt(n)) + quiet;
  const noise = negligible(n) * covariance(0);
  // The lag that starts the first run of `quiet` negligible correlations.
  let first = 1;
  for (let lag = 1; lag < first + quiet && 2 * first < mostLags; lag++) {
    if (Math.abs(covariance(lag)) >= noise) first = lag + 1;
  }
  const window = Math.min(2 * first, mostLags);
  let spectrum = covariance(0);
  let slope = 0;
  for (let lag = 1; lag < window; lag++) {
    const tapered = 2 * Math.min(1, 2 * (1 - lag / window)) * covariance(lag);
    spectrum += tapered;
    slope += lag * tapered;
  }
  const length = Math.cbrt((stationary ? 1 : 1.5) * (slope / spectrum) ** 2 * n);
  return Math.max(1, Math.min(length, Math.ceil(3 * Math.sqrt(n)), Math.floor(n / 3)));
}
