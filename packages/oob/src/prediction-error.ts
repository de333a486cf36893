import { Distribution } from "@redeal/core";
import { evenlyWeighted, meanOf } from "@redeal/core/engine";
import type { ErrorInterval } from "./error-interval.js";
import type { Scorer } from "./scorer.js";

/** Scores of single resamples: their mean, and the band that holds the middle `level` of them. */
export interface Spread {
  /** The mean over the resamples. */
  readonly mean: number;
  /** The band's lower end. */
  readonly lower: number;
  /** The band's upper end. */
  readonly upper: number;
}

/** What each row of the data was predicted to be. The arrays are left out of JSON. */
export interface RowPredictions {
  /** The mean prediction of the fits that left the row out; NaN if none did. Under a log link, wild ones are damped. */
  readonly predicted: Float64Array;
  /** The mean loss of those predictions. */
  readonly loss: Float64Array;
  /** How many fits left the row out. */
  readonly count: Float64Array;
  /** The prediction of the fit to all the data. */
  readonly fitted: Float64Array;
}

/** How well a model predicts rows that it has not seen. From `apparent` on, figures are on the scale of the loss. */
export interface PredictionError {
  /**
   * The figure to report: the expected loss, on a new row, of the model that was fitted to this data, with a confidence
   * interval. Under clusters, the row is from a new cluster.
   */
  readonly interval: ErrorInterval;
  /** Each resample's root mean squared error on the rows that it left out. */
  readonly rmse: Spread;
  /** The name of the loss. */
  readonly loss: string;
  /** Each resample's mean loss on the rows that it left out. */
  readonly score: Spread;
  /** What the ends of `rmse` and `score` are. They are not a confidence interval. */
  readonly band: "spread of scores";
  /** The mean share of rows that a resample left out. */
  readonly share: number;
  /** Resamples that left no row out. They still count for the coefficients. */
  readonly skipped: number;
  /** Resamples whose fit gave no predictions. */
  readonly failed: number;
  /** The loss of the fit to all the data, on that data. Too low. */
  readonly apparent: number;
  /** The leave-one-out bootstrap error: each row's mean loss when left out, averaged over rows. A little high. */
  readonly err1: number;
  /** 0.368 × `apparent` + 0.632 × `err1`. Too low for a model that memorises. */
  readonly err632: number;
  /** `err632`, moved toward `err1` by `relativeOverfitting`. */
  readonly err632Plus: number;
  /** The loss if predictions were unrelated to the target. */
  readonly noInformation: number;
  /** From 0, where `err1` is the apparent error, to 1, where it is the no-information error. */
  readonly relativeOverfitting: number;
  /** Harrell's estimate of how far the apparent error is too low. */
  readonly optimism: number;
  /** `apparent` plus `optimism`. Too low for a model that memorises. */
  readonly optimismCorrected: number;
  /** By row. Not enumerable, so that a result stays short when it is printed or turned into JSON. */
  readonly rows: RowPredictions;
}

/** All but the interval, which is made from these. */
export type Estimates = Omit<PredictionError, "interval">;

/** The most pairs of a target and a prediction to score for the no-information error. */
const MOST_PAIRS = 25_000_000;

/** The mean and the middle `level` of the scores that are not NaN. */
export function spreadOf(scores: Float64Array, level: number): Spread {
  const distribution = new Distribution(scores);
  const tail = (1 - level) / 2;
  return { mean: distribution.mean, lower: distribution.quantile(tail), upper: distribution.quantile(1 - tail) };
}

/** The mean loss over every pair of a target and a prediction. */
function noInformationOf({ y, fitted = y, loss, weights }: Scorer): number {
  const n = y.length;
  const mean = (values: Float64Array): number => meanOf(values, weights);
  if (loss.squared) {
    const [centreOfY, centreOfFit, squares] = [mean(y), mean(fitted), new Float64Array(n)];
    for (let i = 0; i < n; i++) squares[i] = (y[i] - centreOfY) ** 2 + (fitted[i] - centreOfFit) ** 2;
    return mean(squares) + (centreOfY - centreOfFit) ** 2;
  }
  const [targets, losses] = [loss.classify ? [0, 1] : [...new Set(y)], new Float64Array(n)];
  if (targets.length * n <= Math.max(MOST_PAIRS, 2 * n)) {
    const means = new Map<number, number>();
    for (const value of targets) {
      for (let i = 0; i < n; i++) losses[i] = loss.of(value, fitted[i]);
      means.set(value, mean(losses));
    }
    for (let i = 0; i < n; i++) losses[i] = means.get(y[i]) as number;
    return mean(losses);
  }
  // Too many pairs: meet each target with predictions that are evenly spaced in rank.
  const sorted = evenlyWeighted(fitted, weights);
  const each = Math.ceil(MOST_PAIRS / n);
  return mean(
    y.map((value, i) => {
      let total = 0;
      for (let k = 0, phase = (i * Math.SQRT2) % 1; k < each; k++)
        total += loss.of(value, sorted[Math.floor(((k + phase) * n) / each)]);
      return total / each;
    }),
  );
}

/**
 * Sums up a run's scores. Returns nothing if no resample could be scored.
 *
 * @see Efron & Tibshirani (1997), "Improvements on cross-validation: the .632+ bootstrap method", *JASA* 92, 548–560.
 * @see Harrell, Lee & Mark (1996), "Multivariable prognostic models", *Statistics in Medicine* 15, 361–387.
 */
export function predictionError(
  scorer: Scorer,
  [rmse, score, shares, optimisms]: readonly Float64Array[],
  totals: Float64Array,
  level: number,
): Estimates | undefined {
  const { y, loss, weights, averaging, fitted = y } = scorer;
  const unscored = rmse.reduce((sum, value) => sum + Number(Number.isNaN(value)), 0);
  if (unscored === rmse.length) return undefined;
  const skipped = shares.reduce((sum, share) => sum + Number(share === 0), 0);
  const [predicted, losses, count, own] = [0, 1, 2, 3].map(() => new Float64Array(y.length));
  for (let i = 0; i < y.length; i++) {
    count[i] = totals[3 * i];
    const mean = y[i] - totals[3 * i + 1] / count[i];
    predicted[i] = averaging ? averaging.from(mean) : mean;
    losses[i] = totals[3 * i + 2] / count[i];
    own[i] = loss.of(y[i], fitted[i]);
  }
  const rows: RowPredictions = { predicted, loss: losses, count, fitted: fitted.slice() };
  const apparent = meanOf(own, weights);
  const [err1, optimism, noInformation] = [meanOf(rows.loss, weights), meanOf(optimisms), noInformationOf(scorer)];
  // As in the paper, err1 is capped inside the correction only.
  const capped = Math.min(err1, noInformation);
  const overfitting = capped > apparent ? (capped - apparent) / (noInformation - apparent) : 0;
  const err632 = 0.368 * apparent + 0.632 * err1;
  const summary = {
    rmse: spreadOf(rmse, level),
    loss: loss.name,
    score: spreadOf(score, level),
    band: "spread of scores",
    share: meanOf(shares),
    skipped,
    failed: unscored - skipped,
    apparent,
    err1,
    err632,
    err632Plus: err632 + ((capped - apparent) * 0.368 * 0.632 * overfitting) / (1 - 0.368 * overfitting),
    noInformation,
    relativeOverfitting: overfitting,
    optimism,
    optimismCorrected: apparent + optimism,
  };
  return Object.defineProperty(summary, "rows", { value: rows }) as Estimates;
}
