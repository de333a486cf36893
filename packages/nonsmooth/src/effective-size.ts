import { jackknife, type RunTerm, type Steps, strataOf, unitCount } from "@redeal/core";
import { normalQuantile, tQuantile } from "@redeal/distributions";
import { eachValue } from "./units.js";

/** How many independent rows the data is worth, for a limit with probability `tail` beyond it. */
export type EffectiveSize = (tail: number) => number;

/** What the units show of the dependence among `rows` rows. */
interface Dependence {
  readonly rows: number;
  /** The variance of a share, over what it would be for independent rows. Not positive if the share is 0 or 1. */
  readonly designEffect: number;
  readonly influence: Float64Array;
  /** The units that count, less their strata. */
  readonly df: number;
  /** The rows in each unit. */
  readonly sizes: Float64Array;
}

/**
 * The rows over the design effect, shrunk by (z / t)² since that is itself estimated. It is never more than the rows,
 * nor less than if every unit's rows were copies of one.
 *
 * @see Korn & Graubard (1998), "Confidence intervals for proportions with small expected number of positive counts
 * estimated from survey data", *Survey Methodology* 24, 193–201.
 */
function sizeFrom({ rows, designEffect, influence, df, sizes }: Dependence): EffectiveSize {
  const total = (values: Float64Array, power: number): number => values.reduce((sum, v) => sum + v ** power, 0);
  const least = Math.min(rows, total(sizes, 1) ** 2 / total(sizes, 2));
  if (!(designEffect > 1e-12)) return () => least;
  // Satterthwaite's degrees of freedom: fewer when a few units carry the variance.
  const unevenness = total(influence, 4) / total(influence, 2) ** 2 - 1 / influence.length;
  const freedom = Math.max(1, Math.min(df, 2 / Math.max(0, unevenness)));
  return (tail) => {
    const at = Math.min(tail, 0.25);
    return Math.max(least, (rows / Math.max(1, designEffect)) * (normalQuantile(at) / tQuantile(at, freedom)) ** 2);
  };
}

/** The effective number of trials of a proportion. */
export function* effectiveTrials(term: RunTerm, successes: number, trials: number): Steps<EffectiveSize> {
  const { sample } = term.run.resampler.sampler;
  if (!sample.units) return () => trials;
  const { starts, ends } = sample.units;
  const { influence, standardError, strata } = yield* jackknife(term);
  const share = successes / trials;
  const designEffect = share > 0 && share < 1 ? (standardError ** 2 * (trials - 1)) / (share * (1 - share)) : 0;
  const bounds = strataOf(sample);
  // In a comparison, the strata of other groups do not move this term.
  const moves = (h: number): boolean => influence.subarray(strata[h], strata[h + 1]).some((value) => value !== 0);
  const sizes = new Float64Array(starts.length);
  let df = 0;
  for (let h = 0; h + 1 < bounds.length; h++) {
    if (designEffect > 0 && !moves(h)) continue;
    df += bounds[h + 1] - bounds[h] - 1;
    for (let unit = bounds[h]; unit < bounds[h + 1]; unit++) sizes[unit] = ends[unit] - starts[unit];
  }
  const counted = sizes.reduce((sum, size) => sum + size, 0);
  const size = sizeFrom({ rows: trials, designEffect, influence, df, sizes });
  // With no spread to tell which units hold the trials, they are taken to hold their share.
  return designEffect > 0 ? size : (tail) => Math.max(1, size(tail) * Math.min(1, trials / counted));
}

/**
 * The effective number of `values` for placing their quantile, from a jackknife of the share that lies below it.
 *
 * @see Woodruff (1952), "Confidence intervals for medians and other position measures", *JASA* 47, 635–646.
 */
export function effectiveValues({ run, estimate }: RunTerm, values: Float64Array, rows: number): EffectiveSize {
  const { sample } = run.resampler.sampler;
  if (!sample.units) return () => rows;
  const sizes = new Float64Array(unitCount(sample));
  const influence = new Float64Array(sizes.length);
  let [sum, squares] = [0, 0];
  eachValue(sample, values, (value, unit) => {
    const side = Math.sign(value - estimate);
    sizes[unit]++;
    influence[unit] += side;
    sum += side;
    squares += side * side;
  });
  const n = sizes.reduce((total, size) => total + size, 0);
  for (let u = 0; u < sizes.length; u++) influence[u] = (influence[u] - (sizes[u] * sum) / n) / (n - sizes[u] || 1);
  const bounds = strataOf(sample);
  let [variance, df] = [0, 0];
  for (let h = 0; h + 1 < bounds.length; h++) {
    const part = influence.subarray(bounds[h], bounds[h + 1]);
    const mean = part.reduce((total, value) => total + value, 0) / part.length;
    for (let i = 0; i < part.length; i++) part[i] -= mean;
    variance += part.reduce((total, value) => total + value * value, 0) * (1 - 1 / part.length);
    df += Math.max(0, sizes.subarray(bounds[h], bounds[h + 1]).filter((size) => size > 0).length - 1);
  }
  const independent = (squares - (sum * sum) / n) / (n * (n - 1));
  return sizeFrom({ rows, designEffect: independent > 0 ? variance / independent : 0, influence, df, sizes });
}
