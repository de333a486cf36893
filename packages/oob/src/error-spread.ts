import type { Sample } from "@redeal/core";
import { unitTotals } from "@redeal/core/engine";
import { type Feature, inner, orthogonal, type Reader, rangeOf, shapesOf } from "./spread-shapes.js";

const MOST_FEATURES = 6;
/** An error counts as at most this many times its expected size, so that one outlier cannot make a trend. */
const CAP = 4;
/** The chi-squared that a lone column must pass. Among many, it is raised as Bonferroni would. */
const EVIDENCE = 4;
/** Below this many errors a trend is guesswork. */
const LEAST_ROWS = 15;

/** A model of the errors' sizes. */
interface Trend {
  readonly features: readonly Feature[];
  readonly slopes: readonly number[];
  /** Each error's size over what the model expects, less 1. */
  readonly misfit: Float64Array;
  /** What the fit makes small: minus the gamma log likelihood, but for the cap. */
  readonly loss: number;
}

/** Fits log E|error| by Fisher scoring, which needs no solver on such features. */
function fit(sizes: Float64Array, features: readonly Feature[], weights: Float64Array): Trend {
  const [slopes, misfit] = [features.map(() => 0), new Float64Array(sizes.length)];
  for (let round = 0, level = 0; ; round++) {
    let loss = level;
    for (let i = 0; i < sizes.length; i++) {
      let log = level;
      for (let k = 0; k < slopes.length; k++) log += slopes[k] * features[k].values[i];
      const ratio = sizes[i] * Math.exp(-log);
      misfit[i] = Math.min(CAP, ratio) - 1;
      loss += weights[i] * (ratio > CAP ? CAP * (1 + Math.log(ratio / CAP)) : ratio);
    }
    const [shift, ...steps] = [undefined, ...features].map((feature) => inner(weights, misfit, feature?.values));
    if (Math.hypot(shift, ...steps) < 1e-3 || round === 50) return { features, slopes, misfit, loss };
    level += shift;
    for (const [k, step] of steps.entries()) slopes[k] += step;
  }
}

/** The variance of a feature's slope if the spread has no such trend, raised by any design effect of the units. */
function varianceOf(values: Float64Array, misfit: Float64Array, weights: Float64Array, sample: Sample): number {
  const weighted = values.map((value, i) => value * weights[i]);
  const squares = (list: Float64Array): number => list.reduce((sum, value) => sum + value * value, 0);
  const independent = inner(weights, misfit, misfit) * squares(weighted);
  if (!sample.units) return independent;
  const scores = weighted.map((value, i) => value * misfit[i]);
  return independent * Math.max(1, squares(unitTotals(sample, scores)) / squares(scores));
}

/** How large errors are, up to a constant factor. */
export interface ErrorSpread {
  /** At each row of the data. */
  readonly sizes: Float64Array;
  /** At a new row, raised for the doubt in it as Student's t would be. It stays within what the data's rows have. */
  at(row: Reader): number;
}

/** Shrinks each slope by its evidence, as James and Stein would. */
function spreadFrom({ features, slopes, misfit }: Trend, weights: Float64Array, sample: Sample): ErrorSpread {
  const variances = features.map(({ values }) => varianceOf(values, misfit, weights, sample));
  const shrunk = slopes.map((slope, k) => slope * Math.max(0, 1 - variances[k] / slope ** 2) || 0);
  const logs = weights.map((_, i) => features.reduce((sum, { values }, k) => sum + shrunk[k] * values[i], 0));
  const [least, most] = rangeOf(logs);
  return {
    sizes: logs.map(Math.exp),
    at(row) {
      const values = features.map((feature) => feature.at(row));
      const log = values.reduce((sum, value, k) => sum + shrunk[k] * value, 0);
      const doubt = values.reduce((sum, value, k) => sum + variances[k] * value ** 2, 0);
      return Math.exp(Math.max(least, Math.min(most, log)) + Math.min(0.5, 2 * doubt));
    },
  };
}

/**
 * A log-linear model of the size of `errors`, on the shapes along `columns` that a score test
 * picks, one at a time. Nothing if the spread shows no trend.
 *
 * @see Koenker (1981), "A note on studentizing a test for heteroscedasticity", *Journal of Econometrics* 17, 107–112.
 */
export function errorSpreadOf(
  errors: Float64Array,
  columns: readonly Float64Array[],
  sample: Sample,
): ErrorSpread | undefined {
  const given = errors.map((error, i) => (Number.isNaN(error) ? 0 : (sample.table.weights?.[i] ?? 1)));
  const total = given.reduce((sum, weight) => sum + weight);
  const [weights, absolute] = [given.map((weight) => weight / total), errors.map((error) => Math.abs(error) || 0)];
  const [typical, count] = [inner(weights, absolute), 1 / inner(weights, weights)];
  if (!(typical > 0 && count >= LEAST_ROWS)) return undefined;
  const sizes = absolute.map((size) => size / typical);
  const needed = EVIDENCE + 2 * Math.log(Math.max(1, columns.length - 1));
  let trend = fit(sizes, [], weights);
  while (trend.features.length < Math.min(MOST_FEATURES, count / LEAST_ROWS)) {
    const { features, misfit } = trend;
    let [best, most]: [Feature[], number] = [[], needed];
    for (const [j, column] of columns.entries()) {
      const shapes = [...shapesOf(column, j, weights)].flatMap(([shape, more]) => {
        const feature = orthogonal(shape, features, weights);
        if (!feature) return [];
        const variance = varianceOf(feature.values, misfit, weights, sample);
        return { feature, evidence: inner(weights, misfit, feature.values) ** 2 / variance - more };
      });
      const passed = shapes.filter(({ evidence }) => evidence > needed);
      const strongest = Math.max(...passed.map(({ evidence }) => evidence));
      if (strongest > most) [best, most] = [passed.map(({ feature }) => feature), strongest];
    }
    if (best.length === 0) break;
    // The test finds the column, but only a fit can tell its shapes apart.
    trend = best.map((shape) => fit(sizes, [...features, shape], weights)).reduce((a, b) => (b.loss < a.loss ? b : a));
  }
  return trend.features.length > 0 ? spreadFrom(trend, weights, sample) : undefined;
}
