import { centre, type Draw, type FitErrors, type Fitter, type Tally } from "@redeal/core";
import type { Averaging } from "./averaging.js";
import type { LossFunction, NamedLoss } from "./losses.js";
import { SCORES, type Scoring } from "./scoring.js";
import { rowTally, writeTally } from "./tally.js";

const NO_ROWS = new Float64Array(0);

/** Scores each row that is left out. It serves any model, loss and scheme. */
export class ByRows implements Scoring {
  readonly tally: Tally;
  /** Errors are squared in this unit, so that their squares stay in range. */
  readonly #scale: number;
  readonly #rows: Float64Array;

  constructor(
    private readonly y: Float64Array,
    private readonly loss: NamedLoss,
    private readonly weights: Float64Array | undefined,
    batch: number | undefined,
    averaging: Averaging | undefined,
  ) {
    this.#scale = centre(y).scale;
    this.#rows = new Float64Array(2 * y.length);
    this.tally = { ...rowTally(y, loss, averaging), batch };
  }

  score(draw: Draw, fit: Pick<Fitter, "predict" | "errors">, _converged: boolean, out: Float64Array, at: number): void {
    const { y } = this;
    const quick = this.loss.squared && !this.weights ? fit.errors?.() : undefined;
    const predictions = quick ? undefined : fit.predict();
    const { all, drawn, leftOut, rows } = quick ?? this.#errorsOf(draw.weights(), predictions as Float64Array);
    const valid = Number.isFinite(all);
    out[at] = valid ? leftOut : Number.NaN;
    out[at + 1] = out[at] * out[at];
    out[at + 2] = rows.length / (2 * y.length);
    out[at + 3] = (all - drawn) * (all + drawn);
    out[at + 4] = all * all;
    writeTally(valid ? rows : NO_ROWS, y.length, out, at + SCORES.length);
    if (!valid || !predictions) return;
    if (this.weights) out[at] = this.#scale * Math.sqrt(this.#meanLosses(draw.weights(), predictions, this.#square)[0]);
    if (this.weights || !this.loss.squared)
      [out[at + 1], out[at + 3], out[at + 4]] = this.#meanLosses(draw.weights(), predictions, this.loss.of);
  }

  byRow(totals: Float64Array): Float64Array {
    return totals;
  }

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

  readonly #square: LossFunction = (actual, predicted) => ((actual - predicted) / this.#scale) ** 2;

  /** The mean loss on the rows left out, how far that on the drawn rows falls short of that on all, and that on all. */
  #meanLosses(counts: Float64Array, predictions: Float64Array, lossOf: LossFunction): number[] {
    const { y, weights } = this;
    let all = 0;
    let everyWeight = 0;
    let drawn = 0;
    let drawnWeight = 0;
    let left = 0;
    let leftWeight = 0;
    for (let i = 0; i < y.length; i++) {
      const loss = lossOf(y[i], predictions[i]);
      const weight = weights ? weights[i] : 1;
      const out = Number(counts[i] === 0) * weight;
      all += weight * loss;
      everyWeight += weight;
      drawn += counts[i] * loss;
      drawnWeight += counts[i];
      left += out * loss;
      leftWeight += out;
    }
    return [left / leftWeight, all / everyWeight - drawn / drawnWeight, all / everyWeight];
  }
}
