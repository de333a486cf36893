import { centre, type FitErrors, type FitFailure, type Tally, type Term } from "@redeal/core";
import type { Watcher } from "@redeal/regression";
import type { LossFunction, NamedLoss } from "./losses.js";

/** What is recorded for each resample, after the coefficients. */
export const SCORES = ["(oob rmse)", "(oob loss)", "(oob share)", "(optimism)", "(failure)"] as const;

/** The failure that each value of the last score stands for, from 1. */
export const FAILURES: readonly FitFailure[] = ["unidentified", "separated", "unconverged"];

/** The usual case has a loop of its own, with no call in it: this is a tenth of the time of least squares. */
function addSquares(values: Float64Array, from: number, totals: Float64Array): void {
  for (let k = from + 1, end = k + 2 * (values[from] | 0); k < end; k += 2) {
    const at = Math.imul(values[k], 3);
    const error = values[k + 1];
    totals[at]++;
    totals[at + 1] += error;
    totals[at + 2] += error * error;
  }
}

function addLosses(
  values: Float64Array,
  from: number,
  totals: Float64Array,
  y: Float64Array,
  loss: LossFunction,
): void {
  for (let k = from + 1, end = k + 2 * values[from]; k < end; k += 2) {
    const row = values[k] | 0;
    totals[3 * row]++;
    totals[3 * row + 1] += values[k + 1];
    totals[3 * row + 2] += loss(y[row], y[row] - values[k + 1]);
  }
}

/**
 * Scores each fit on the rows that its resample left out. A resample's tally is their number, then each one's index
 * and error. The totals hold, for each row: how often it was left out, its summed error, and its summed loss.
 */
export class Scorer {
  readonly terms: readonly Term[] = SCORES.map((name) => ({ name, auxiliary: true }));
  readonly tally: Tally;
  /** The predictions of the fit to the data. */
  fitted: Float64Array | undefined;
  /** Errors are squared in this unit, so that their squares stay in range. */
  readonly #scale: number;
  readonly #rows: Float64Array;

  constructor(
    readonly y: Float64Array,
    readonly loss: NamedLoss,
    /** Where the scores start among the terms. */
    readonly at: number,
  ) {
    this.#scale = centre(y).scale;
    this.#rows = new Float64Array(2 * y.length);
    this.tally = {
      width: 2 * y.length + 1,
      size: 3 * y.length,
      add: loss.squared ? addSquares : (values, from, totals) => addLosses(values, from, totals, y, loss.of),
    };
  }

  /** A run's first evaluation is on the data. After it, only replicates are scored. */
  watcherOf(replicate: number | undefined): Watcher | undefined {
    if (replicate !== undefined) return this.#score;
    return this.fitted ? undefined : this.#keep;
  }

  readonly #keep: Watcher = (_draw, fit) => {
    this.fitted = fit.predict().slice(0, this.y.length);
  };

  readonly #score: Watcher = (draw, fit, failure, out) => {
    const { at, y } = this;
    const quick = this.loss.squared ? fit.errors?.() : undefined;
    const predictions = quick ? undefined : fit.predict();
    const { all, drawn, leftOut, rows } = quick ?? this.#errorsOf(draw.weights(), predictions as Float64Array);
    const valid = Number.isFinite(all);
    out[at] = valid ? leftOut : Number.NaN;
    out[at + 1] = out[at] * out[at];
    out[at + 2] = rows.length / (2 * y.length);
    out[at + 3] = (all - drawn) * (all + drawn);
    out[at + 4] = failure ? FAILURES.indexOf(failure) + 1 : 0;
    out[at + SCORES.length] = valid ? rows.length / 2 : 0;
    out.set(rows, at + SCORES.length + 1);
    if (valid && predictions && !this.loss.squared) this.#rescore(draw.weights(), predictions, out);
  };

  #errorsOf(weights: Float64Array, predictions: Float64Array): FitErrors {
    const { y } = this;
    const rows = this.#rows;
    const scale = this.#scale;
    const inverse = 1 / scale;
    let end = 0;
    let all = 0;
    let drawn = 0;
    let total = 0;
    for (let i = 0; i < y.length; i++) {
      const error = y[i] - predictions[i];
      const square = error * inverse * (error * inverse);
      all += square;
      drawn += weights[i] * square;
      total += weights[i];
      // Each row is written and then kept or not, since a branch on its weight could not be predicted.
      rows[end] = i;
      rows[end + 1] = error;
      end += Number(weights[i] === 0) << 1;
    }
    let left = 0;
    for (let k = 1; k < end; k += 2) left += rows[k] * inverse * (rows[k] * inverse);
    return {
      all: scale * Math.sqrt(all / y.length),
      drawn: scale * Math.sqrt(drawn / total),
      leftOut: scale * Math.sqrt((2 * left) / end),
      rows: rows.subarray(0, end),
    };
  }

  /** Replaces the scores that depend on the loss. */
  #rescore(weights: Float64Array, predictions: Float64Array, out: Float64Array): void {
    const { y, at } = this;
    let all = 0;
    let drawn = 0;
    let total = 0;
    let left = 0;
    for (let i = 0; i < y.length; i++) {
      const loss = this.loss.of(y[i], predictions[i]);
      all += loss;
      drawn += weights[i] * loss;
      total += weights[i];
      left += Number(weights[i] === 0) * loss;
    }
    out[at + 1] = left / out[at + SCORES.length];
    out[at + 3] = all / y.length - drawn / total;
  }
}
