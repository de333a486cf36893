import { Distribution, type TermResult } from "@redeal/core";
import { endsOf, evenlyWeighted, type Level } from "@redeal/core/engine";
import { errorSpreadOf } from "./error-spread.js";
import type { PredictionError } from "./prediction-error.js";
import type { Scorer } from "./scorer.js";

/** The two ends of a band. */
export interface Band {
  /** The lower end. */
  readonly lower: number;
  /** The upper end. */
  readonly upper: number;
}

/** What a model says of one new row. */
export interface Prediction {
  /** The prediction of the fit to all the data. */
  readonly estimate: number;
  /** For the mean of the target at this row; for a classifier, for the probability; for a quantile model, for that quantile. */
  readonly confidence: Band;
  /**
   * For one new observation. Its width follows the spread of the errors, where that shows a trend. Absent for a
   * classifier or a quantile model.
   */
  readonly prediction?: Band;
  /** The resamples that could not predict this row. */
  readonly failed: number;
}

/** The errors that a new row may have. */
export interface Errors {
  /** In ascending order, each over the size that was expected of it. */
  readonly pool: Float64Array;
  /** The size to expect at a row with these coded predictors, and this prediction. */
  sizeAt(x: readonly number[], estimate: number): number;
  /** The least that the target can be. */
  readonly least: number;
}

/** Errors on unseen rows. With no rows left out, the residuals, enlarged for the fitted terms. */
export function errorsOf(
  { y, fitted = y, weights, scored }: Scorer,
  oob: PredictionError | undefined,
  terms: number,
  least: number,
): Errors {
  const inflation = Math.sqrt(y.length / Math.max(1, y.length - terms));
  const errors = y.map((value, i) => (oob ? value - oob.rows.predicted[i] : inflation * (value - fitted[i])));
  // A model with no coefficients may have memorised its rows, so that only its unseen predictions are like a new row's.
  const fit =
    oob && terms === 0 ? oob.rows.predicted.map((value, i) => (Number.isNaN(value) ? fitted[i] : value)) : fitted;
  // A constant fit varies by rounding, which follows the target.
  const varies = [fitted, fit].every((values) => new Distribution(values).sd > 1e-3 * new Distribution(errors).sd);
  const spread = errorSpreadOf(
    errors,
    [varies ? fit : new Float64Array(y.length), ...scored.x],
    scored.sampler?.sample ?? { table: scored.table },
  );
  return {
    pool: evenlyWeighted(spread ? errors.map((error, i) => error / spread.sizes[i]) : errors, weights),
    sizeAt: (x, estimate) => spread?.at((j) => (j === 0 ? estimate : x[j - 1])) ?? 1,
    least,
  };
}

/** How far a band's closed ends are from the estimate, together. */
function reach({ lower, upper }: Band, estimate: number): number {
  return [lower, upper].filter(Number.isFinite).reduce((sum, end) => sum + Math.abs(end - estimate), 0);
}

/**
 * The bands of a new row, from its term, its replicates and its coded predictors. A prediction band adds one of `errors` to each resample's miss of
 * the mean.
 *
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §6.3.3.
 */
export function bandsOf(
  { estimate, lower, upper, failed }: TermResult,
  fits: Distribution,
  errors: Errors | undefined,
  level: Level,
  x: readonly number[],
): Prediction {
  const known = { estimate, confidence: { lower, upper }, failed };
  if (!errors) return known;
  // The confidence band may have been widened past the replicates, and the prediction band must follow it.
  const plain = endsOf({ limit: (p) => fits.quantile(p) }, level, "prediction");
  const ratio = reach({ lower, upper }, estimate) / reach(plain, estimate);
  const stretch = Number.isFinite(ratio) ? Math.max(1, ratio) : 1;
  const [{ values }, { pool }, size] = [fits, errors, errors.sizeAt(x, estimate)];
  const sums = new Float64Array(values.length);
  // Resamples are independent of one another, so taking the errors in order pairs them at random.
  for (let b = 0, share = pool.length / values.length; b < values.length; b++)
    sums[b] = estimate - stretch * (values[b] - estimate) + size * pool[Math.floor((b + 0.5) * share)];
  const outcomes = new Distribution(sums);
  const ends = endsOf({ limit: (p) => outcomes.quantile(p) }, level, "prediction");
  return {
    ...known,
    prediction: { lower: Math.max(errors.least, Math.min(lower, ends.lower)), upper: Math.max(upper, ends.upper) },
  };
}
