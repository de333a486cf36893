import { centre, type Draw, type FitFailure, type Tally, type Term } from "@redeal/core";
import type { Watcher } from "@redeal/regression";
import type { NamedLoss } from "./losses.js";

/** What is recorded for each resample, after the coefficients. */
export const SCORES = ["(oob rmse)", "(oob loss)", "(oob share)", "(optimism)", "(failure)"] as const;

/** The failure that each value of the last score stands for, from 1. */
export const FAILURES: readonly FitFailure[] = ["unidentified", "separated", "unconverged"];

/**
 * Scores each fit on the rows that its resample left out. A resample's tally is their number, then each one's row and
 * prediction. The totals hold, for each row: how often it was left out, its summed error, and its summed loss.
 */
export class Scorer {
  readonly terms: readonly Term[] = SCORES.map((name) => ({ name, auxiliary: true }));
  readonly tally: Tally;
  /** The predictions of the fit to the data. */
  fitted: Float64Array | undefined;
  /** Errors are squared in this unit, so that their squares stay in range. */
  readonly #scale: number;

  constructor(
    readonly y: Float64Array,
    readonly loss: NamedLoss,
    /** Where the scores start among the terms. */
    readonly at: number,
  ) {
    this.#scale = centre(y).scale;
    this.tally = {
      width: 2 * y.length + 3,
      size: 3 * y.length,
      add: (values, from, totals) => this.#add(values, from, totals),
    };
  }

  /** A run's first evaluation is on the data. After it, only replicates are scored. */
  watcherOf(replicate: number | undefined): Watcher | undefined {
    if (replicate !== undefined) return this.#score;
    return this.fitted ? undefined : this.#keep;
  }

  readonly #keep: Watcher = (_draw, predictions) => {
    this.fitted = predictions.slice(0, this.y.length);
  };

  readonly #score = (
    draw: Draw,
    predictions: Float64Array,
    failure: FitFailure | undefined,
    out: Float64Array,
  ): void => {
    const { y, at } = this;
    const n = y.length;
    const weights = draw.weights();
    const scale = this.#scale;
    const inverse = 1 / scale;
    const first = at + SCORES.length + 1;
    let end = first;
    let all = 0;
    let drawn = 0;
    let total = 0;
    for (let i = 0; i < n; i++) {
      const weight = weights[i];
      const error = (y[i] - predictions[i]) * inverse;
      all += error * error;
      drawn += weight * error * error;
      total += weight;
      // Each row is written and then kept or not, since a branch on its weight could not be predicted.
      out[end] = i;
      end += 2 * Number(weight === 0);
    }
    let left = 0;
    for (let k = first; k < end; k += 2) {
      const i = out[k] | 0;
      const error = (y[i] - predictions[i]) * inverse;
      out[k + 1] = predictions[i];
      left += error * error;
    }
    const count = (end - first) / 2;
    const valid = Number.isFinite(all);
    out[at] = valid ? scale * Math.sqrt(left / count) : Number.NaN;
    out[at + 1] = out[at] * out[at];
    out[at + 2] = count / n;
    out[at + 3] = scale * (all / n - drawn / total) * scale;
    out[at + 4] = failure ? FAILURES.indexOf(failure) + 1 : 0;
    out[first - 1] = valid ? count : 0;
    if (valid && !this.loss.squared) this.#rescore(weights, predictions, total, out);
  };

  /** Replaces the scores that depend on the loss. */
  #rescore(weights: Float64Array, predictions: Float64Array, total: number, out: Float64Array): void {
    const { y, at } = this;
    let all = 0;
    let drawn = 0;
    let left = 0;
    for (let i = 0; i < y.length; i++) {
      const loss = this.loss.of(y[i], predictions[i]);
      all += loss;
      drawn += weights[i] * loss;
      left += Number(weights[i] === 0) * loss;
    }
    out[at + 1] = left / out[at + SCORES.length];
    out[at + 3] = all / y.length - drawn / total;
  }

  #add(values: Float64Array, from: number, totals: Float64Array): void {
    const { y } = this;
    const { squared, of } = this.loss;
    for (let k = from + 1, end = k + 2 * (values[from] | 0); k < end; k += 2) {
      const i = values[k] | 0;
      const error = y[i] - values[k + 1];
      totals[3 * i]++;
      totals[3 * i + 1] += error;
      totals[3 * i + 2] += squared ? error * error : of(y[i], values[k + 1]);
    }
  }
}
