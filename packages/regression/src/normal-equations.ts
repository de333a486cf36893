import { Cholesky } from "@redeal/kernels";
import type { Whitened } from "./whiten.js";

/** On whitened columns a pivot is near 1. At this size it is only rounding, and the resample has lost rank. */
export const LOST_PIVOT = 1e-12;
/** Below this, a pivot leaves too few digits. */
export const WEAK_PIVOT = 1e-6;

/** Solves weighted fits on whitened columns, and says which coefficients the weighted rows do not identify. */
export class NormalEquations {
  readonly size: number;
  readonly cholesky: Cholesky;
  /** 1 for each coefficient that the last `settle` found unidentified. */
  readonly lost: Uint8Array;
  readonly #back: Float64Array;
  /** For each coefficient, the least move along a unit vector that is more than rounding. */
  readonly #noise: Float64Array;
  readonly #move: Float64Array;

  constructor({ back, condition }: Pick<Whitened, "back" | "condition">, stride: number) {
    const size = Math.sqrt(back.length);
    this.size = size;
    this.cholesky = new Cholesky(stride);
    this.lost = new Uint8Array(size);
    this.#back = back;
    this.#move = new Float64Array(size);
    const share = Math.min(1e-3, Math.max(1e-9, 100 * Number.EPSILON * condition));
    this.#noise = this.#move.map((_, j) => share * largest(back.subarray(j * size, (j + 1) * size)));
  }

  /** Writes the coefficients of the intercept and the predictors, given those of the whitened columns. */
  toCoefficients(whitened: Float64Array, out: Float64Array): void {
    const { size } = this;
    const back = this.#back;
    for (let j = 0; j < size; j++) {
      let total = 0;
      for (let m = j, at = j * size; m < size; m++) total += back[at + m] * whitened[m];
      out[j] = total;
    }
  }

  /** Undoes {@link toCoefficients}. */
  fromCoefficients(coefficients: Float64Array): Float64Array {
    const { size } = this;
    const whitened = coefficients.slice(0, size);
    for (let j = size - 1; j >= 0; j--) {
      for (let m = j + 1; m < size; m++) whitened[j] -= this.#back[j * size + m] * whitened[m];
      whitened[j] /= this.#back[j * size + j];
    }
    return whitened;
  }

  /** The weights on the whitened coefficients that give the same sum as `contrast` does on the others. */
  toWhitened(contrast: Float64Array): Float64Array {
    const { size } = this;
    return contrast.map((_, m) => contrast.reduce((sum, weight, j) => sum + weight * this.#back[j * size + m], 0));
  }

  /** Marks as lost each coefficient that changes along `direction` by more than rounding. */
  #lose(direction: Float64Array): void {
    const move = this.#move;
    const length = largest(direction);
    this.toCoefficients(direction, move);
    for (let j = 0; j < this.size; j++) if (Math.abs(move[j]) > length * this.#noise[j]) this.lost[j] = 1;
  }

  /**
   * After columns were dropped, marks the coefficients that this leaves unidentified. Then moves `solution`, without
   * changing its fit, until the dropped predictors have no effect: else the rows left out would leak into predictions.
   */
  settle(solution: Float64Array): void {
    const { size } = this;
    const move = this.#move;
    this.lost.fill(0);
    for (let j = size - 1; j >= 0; j--) {
      const vector = this.cholesky.nullVector(j);
      if (!vector) continue;
      this.#lose(vector);
      this.lost[j] = 1;
      this.toCoefficients(solution, move);
      const step = move[j] / this.#back[j * size + j];
      for (let m = 0; m <= j; m++) solution[m] -= step * vector[m];
    }
  }

  /** Sets the lost coefficients to NaN. */
  blank(out: Float64Array): void {
    for (let j = 0; j < this.size; j++) if (this.lost[j]) out[j] = Number.NaN;
  }
}

/** The largest absolute value. */
export function largest(values: Float64Array): number {
  let most = 0;
  for (let i = 0; i < values.length; i++) most = Math.max(most, Math.abs(values[i]));
  return most;
}

/** The intercept plus each slope times its predictor. A failed slope does no harm where its predictor is 0. */
export function linearPredictor(x: readonly number[], coefficients: Float64Array): number {
  let total = coefficients[0];
  for (let j = 0; j < x.length; j++) if (x[j] !== 0) total += coefficients[j + 1] * x[j];
  return total;
}
