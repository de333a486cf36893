import { Cholesky } from "./cholesky.js";
import type { Whitened } from "./whiten.js";

/** Solves weighted fits on whitened columns, and says which coefficients the weighted rows do not identify. */
export class NormalEquations {
  readonly size: number;
  readonly cholesky: Cholesky;
  /** 1 for each coefficient that the last `settle` found unidentified. */
  readonly lost: Uint8Array;
  readonly #back: Float64Array;
  /** For each coefficient, the least move along a unit vector that is more than rounding. */
  readonly #noise: Float64Array;
  readonly #vector: Float64Array;
  readonly #move: Float64Array;

  constructor({ back, condition }: Pick<Whitened, "back" | "condition">) {
    const size = Math.sqrt(back.length);
    this.size = size;
    this.cholesky = new Cholesky(size);
    this.lost = new Uint8Array(size);
    this.#back = back;
    this.#vector = new Float64Array(size);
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
    const [vector, move] = [this.#vector, this.#move];
    this.lost.fill(0);
    for (let j = size - 1; j >= 0; j--) {
      if (!this.cholesky.nullVector(j, vector)) continue;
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
