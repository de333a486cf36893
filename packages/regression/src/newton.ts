import type { FitFailure } from "@redeal/core";
import { Matrix } from "@redeal/kernels";
import { LOST_PIVOT, largest, NormalEquations } from "./normal-equations.js";
import { dot, type Whitened } from "./whiten.js";

const MOST_STEPS = 100;
/** Newton's method doubles the digits at each step, so the last leaves an error of about the square of this. */
const LAST_STEP = 1e-5;
/** A step that moves no log odds by more than this cannot raise the deviance (Bach 2010, proposition 1). */
const SAFE_MOVE = 1.75;
/** The information in a direction has vanished. */
const FLAT_PIVOT = 1e-13;

/** The probability with the given log odds. */
export const expit = (logOdds: number): number => 1 / (1 + Math.exp(-logOdds));

/** Logistic regression by Newton's method on whitened columns. */
export class Newton {
  readonly equations: NormalEquations;
  /** The whitened coefficients. Each `fit` starts from them. */
  readonly solution: Float64Array;
  readonly #matrix: Matrix;
  readonly #step: Float64Array;
  /** By row. Only those of the drawn rows, the first `#count` of `#rows`, are kept up. */
  readonly #logOdds: Float64Array;
  readonly #moves: Float64Array;
  readonly #curvatures: Float64Array;
  readonly #residuals: Float64Array;
  readonly #rows: Int32Array;
  #count = 0;

  constructor(whitened: Whitened) {
    const n = whitened.columns[0].length;
    this.#matrix = new Matrix(whitened.columns);
    this.equations = new NormalEquations(whitened, this.#matrix.stride);
    this.solution = new Float64Array(this.#matrix.stride);
    this.#step = new Float64Array(this.#matrix.stride);
    this.#logOdds = new Float64Array((n + 3) & ~3);
    this.#moves = new Float64Array((n + 3) & ~3);
    this.#curvatures = new Float64Array(n);
    this.#residuals = new Float64Array(n);
    this.#rows = new Int32Array(n);
  }

  /**
   * Improves `solution`, without changing its product with any `fixed`. After a failure, `equations.lost` says which
   * coefficients it concerns.
   */
  fit(weights: Float64Array, y: Float64Array, fixed?: Float64Array): FitFailure | undefined {
    const { equations, solution } = this;
    const { cholesky, size } = equations;
    const step = this.#step;
    this.#begin(weights);
    let dropped = 0;
    for (let round = 0; round < MOST_STEPS; round++) {
      this.#weigh(weights, y);
      cholesky.factor(this.#matrix.gram(this.#curvatures), size, FLAT_PIVOT);
      if (round === 0) dropped = cholesky.dropped;
      if (cholesky.dropped > dropped) break;
      step.set(this.#matrix.cross(this.#residuals));
      cholesky.solve(step);
      if (fixed) {
        const along = this.solved(fixed);
        for (let j = 0, share = dot(fixed, step) / dot(fixed, along); j < size; j++) step[j] -= share * along[j];
      }
      if (largest(step) < LAST_STEP) {
        for (let j = 0; j < size; j++) solution[j] += step[j];
        if (dropped === 0) return undefined;
        equations.settle(solution);
        return "unidentified";
      }
      this.#advance(weights, y);
    }
    return this.#diverged(weights, dropped);
  }

  /** A vector times the inverse of the last fit's information. */
  solved(vector: Float64Array): Float64Array {
    const out = new Float64Array(this.solution.length);
    out.set(vector);
    this.equations.cholesky.solve(out);
    return out;
  }

  /** Minus the log likelihood of the last fit. */
  loss(weights: Float64Array, y: Float64Array): number {
    this.#begin(weights);
    return this.#deviance(weights, y, 0);
  }

  /** The log odds of every row. */
  logOdds(): Float64Array {
    return this.#matrix.times(this.solution);
  }

  #begin(weights: Float64Array): void {
    let count = 0;
    for (let i = 0; i < weights.length; i++) {
      this.#rows[count] = i;
      count += Number(weights[i] > 0);
    }
    this.#count = count;
    this.#curvatures.fill(0);
    this.#residuals.fill(0);
    this.#logOdds.set(this.logOdds());
  }

  #weigh(weights: Float64Array, y: Float64Array): void {
    for (let k = 0; k < this.#count; k++) {
      const i = this.#rows[k];
      const sign = 2 * y[i] - 1;
      // The chance of the other class, which keeps its digits as a row comes to be fitted perfectly.
      const miss = expit(-sign * this.#logOdds[i]);
      this.#curvatures[i] = weights[i] * miss * (1 - miss);
      this.#residuals[i] = weights[i] * sign * miss;
    }
  }

  /** Takes the step, halved until the deviance falls. */
  #advance(weights: Float64Array, y: Float64Array): void {
    const moves = this.#moves;
    moves.set(this.#matrix.times(this.#step));
    let farthest = 0;
    for (let k = 0; k < this.#count; k++) farthest = Math.max(farthest, Math.abs(moves[this.#rows[k]]));
    let share = 1;
    if (farthest > SAFE_MOVE) {
      const before = this.#deviance(weights, y, 0) * (1 + 1e-12);
      while (share * farthest > SAFE_MOVE && this.#deviance(weights, y, share) > before) share /= 2;
    }
    for (let i = 0; i < moves.length; i++) this.#logOdds[i] += share * moves[i];
    for (let j = 0; j < this.equations.size; j++) this.solution[j] += share * this.#step[j];
  }

  #deviance(weights: Float64Array, y: Float64Array, share: number): number {
    let total = 0;
    for (let k = 0; k < this.#count; k++) {
      const i = this.#rows[k];
      const wrong = (1 - 2 * y[i]) * (this.#logOdds[i] + share * this.#moves[i]);
      total += weights[i] * (Math.max(wrong, 0) + Math.log1p(Math.exp(-Math.abs(wrong))));
    }
    return total;
  }

  /**
   * Separated rows run off toward certainty. A coefficient has a finite limit just when the other rows identify it.
   *
   * @see Albert & Anderson (1984), *Biometrika* 71, 1–10.
   */
  #diverged(weights: Float64Array, dropped: number): FitFailure {
    const { equations } = this;
    const { cholesky, size } = equations;
    const settled = weights.map((weight, i) =>
      Math.abs(this.#moves[i]) < 1e-4 && Math.abs(this.#logOdds[i]) < 16 ? weight : 0,
    );
    if (dropped > 0) {
      cholesky.factor(this.#matrix.gram(weights), size, LOST_PIVOT);
      equations.settle(this.solution);
    }
    cholesky.factor(this.#matrix.gram(settled), size, LOST_PIVOT);
    equations.settle(this.solution.slice());
    if (cholesky.dropped > dropped) return "separated";
    equations.lost.fill(1);
    this.solution.fill(Number.NaN, 0, size);
    return "unconverged";
  }
}
