import { Distribution } from "@redeal/core";
import type { NamedLoss } from "./losses.js";
import type { Scorer } from "./scorer.js";

/** Scores of single resamples: their mean, and the band that holds the middle `level` of them. */
export interface Spread {
  readonly mean: number;
  readonly lower: number;
  readonly upper: number;
}

/** What each row of the data was predicted to be. The arrays are left out of JSON. */
export interface RowPredictions {
  /** The mean prediction of the fits that left the row out; NaN if none did. */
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
  /** `err632`, moved toward `err1` by `relativeOverfitting`. The one to report. */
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

/** The most pairs of a target and a prediction to score for the no-information error. */
const MOST_PAIRS = 25_000_000;

const meanOf = (values: Float64Array): number => new Distribution(values).mean;

/** The mean and the middle `level` of the scores that are not NaN. */
export function spreadOf(scores: Float64Array, level: number): Spread {
  const distribution = new Distribution(scores);
  const tail = (1 - level) / 2;
  return { mean: distribution.mean, lower: distribution.quantile(tail), upper: distribution.quantile(1 - tail) };
}

/** The mean loss over every pair of a target and a prediction. */
function noInformationOf(y: Float64Array, fitted: Float64Array, loss: NamedLoss): number {
  const n = y.length;
  if (loss.squared) {
    const [ofY, ofFit] = [new Distribution(y), new Distribution(fitted)];
    return (ofY.sd ** 2 + ofFit.sd ** 2) * (1 - 1 / n) + (ofY.mean - ofFit.mean) ** 2;
  }
  const counts = new Map<number, number>();
  for (const value of y) counts.set(value, (counts.get(value) ?? 0) + 1);
  let total = 0;
  if (counts.size * n <= Math.max(MOST_PAIRS, 2 * n)) {
    for (const [value, count] of counts) for (let i = 0; i < n; i++) total += count * loss.of(value, fitted[i]);
    return total / n / n;
  }
  // Too many pairs: meet each target with predictions that are evenly spaced in rank.
  const sorted = fitted.slice().sort();
  const each = Math.ceil(MOST_PAIRS / n);
  for (let i = 0; i < n; i++) {
    const phase = (i * Math.SQRT2) % 1;
    for (let k = 0; k < each; k++) total += loss.of(y[i], sorted[Math.floor(((k + phase) * n) / each)]);
  }
  return total / n / each;
}

/**
 * Sums up a run's scores. Returns nothing if no resample could be scored.
 *
 * @see Efron & Tibshirani (1997), "Improvements on cross-validation: the .632+ bootstrap method", *JASA* 92, 548–560.
 * @see Harrell, Lee & Mark (1996), "Multivariable prognostic models", *Statistics in Medicine* 15, 361–387.
 */
export function predictionError(
  { y, loss, fitted = y }: Scorer,
  [rmse, score, shares, optimisms]: readonly Float64Array[],
  totals: Float64Array,
  level: number,
): PredictionError | undefined {
  const unscored = rmse.reduce((sum, value) => sum + Number(Number.isNaN(value)), 0);
  if (unscored === rmse.length) return undefined;
  const skipped = shares.reduce((sum, share) => sum + Number(share === 0), 0);
  const count = y.map((_, i) => totals[3 * i]);
  const rows: RowPredictions = {
    predicted: y.map((value, i) => value - totals[3 * i + 1] / count[i]),
    loss: y.map((_, i) => totals[3 * i + 2] / count[i]),
    count,
    fitted: fitted.slice(),
  };
  const apparent = meanOf(y.map((value, i) => loss.of(value, fitted[i])));
  const [err1, optimism, noInformation] = [meanOf(rows.loss), meanOf(optimisms), noInformationOf(y, fitted, loss)];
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
  return Object.defineProperty(summary, "rows", { value: rows }) as PredictionError;
}
