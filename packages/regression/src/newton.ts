import type { FitFailure } from "@redeal/core";
import { meanOf } from "@redeal/core/engine";
import { Matrix } from "@redeal/kernels";
import { type Family, varianceAt, type Working } from "./family.js";
import { LOST_PIVOT, largest, NormalEquations } from "./normal-equations.js";
import { dot, type Whitened } from "./whiten.js";

const MOST_STEPS = 100;
/** Newton's method doubles the digits at each step, so the last leaves an error of about the square of this. */
const LAST_STEP = 1e-5;
/** A step that moves no link by more than this cannot raise the deviance (Bach 2010, proposition 1). */
const SAFE_MOVE = 1.75;
/** The information in a direction has vanished, as a share of the usual. */
const FLAT_PIVOT = 1e-13;
/** A row whose variance has fallen to this share of the usual is fitted perfectly. */
const CERTAIN = 1e-7;

/** A generalised linear model by Newton's method on whitened columns. */
export class Newton {
  readonly equations: NormalEquations;
  /** The whitened coefficients. Each `fit` starts from them. */
  readonly solution: Float64Array;
  readonly matrix: Matrix;
  readonly #step: Float64Array;
  readonly #working: Working;
  readonly #moves: Float64Array;
  /** The variance at the target's mean, and the mean weight of a row. Pivots are measured against them. */
  readonly #variance: number;
  readonly #weight: number;

  /** It starts from a rough fit to these `weights` and this `y`. */
  constructor(
    readonly family: Family,
    readonly whitened: Whitened,
    weights: Float64Array,
    y: Float64Array,
    baseline?: Float64Array,
  ) {
    const n = y.length;
    this.matrix = new Matrix(whitened.columns, baseline);
    this.equations = new NormalEquations(whitened, this.matrix.stride);
    this.solution = new Float64Array(this.matrix.stride);
    this.#step = new Float64Array(this.matrix.stride);
    const padded = (whitened.columns[0].length + 3) & ~3;
    const [links, curvatures, residuals] = [padded, n, n].map((length) => new Float64Array(length));
    this.#working = { rows: new Int32Array(n), count: 0, links, curvatures, residuals };
    this.#moves = new Float64Array(padded);
    const mean = meanOf(y, weights);
    const variance = varianceAt(family, mean);
    this.#variance = variance || 1;
    this.#weight = meanOf(weights);
    if (!(variance > 0)) return;
    // Least squares on the links of the targets, each drawn halfway to their mean so that it is finite.
    for (let i = 0; i < n; i++) residuals[i] = weights[i] * (family.link((y[i] + mean) / 2) - (baseline?.[i] ?? 0));
    this.#factor(weights, LOST_PIVOT);
    this.solution.set(this.solved(this.matrix.cross(residuals)));
  }

  /**
   * Improves `solution`, without changing its product with any `fixed`. After a failure, `equations.lost` says which
   * coefficients it concerns.
   */
  fit(weights: Float64Array, y: Float64Array, fixed?: Float64Array): FitFailure | undefined {
    const { equations, solution } = this;
    const { cholesky, size } = equations;
    const [step, working] = [this.#step, this.#working];
    this.#begin(weights);
    let dropped = 0;
    for (let round = 0; round < MOST_STEPS; round++) {
      this.family.weigh(working, weights, y);
      this.#factor(working.curvatures, FLAT_PIVOT * this.#variance);
      if (round === 0) dropped = cholesky.dropped;
      if (cholesky.dropped > dropped) break;
      step.set(this.matrix.cross(working.residuals));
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

  /** The information of the last fit. The next call on any matrix may overwrite it. */
  information(weights: Float64Array, y: Float64Array): Float64Array {
    this.#begin(weights);
    this.family.weigh(this.#working, weights, y);
    return this.matrix.gram(this.#working.curvatures);
  }

  /** The mean of every row. The next call on any matrix may overwrite it, and padding follows. */
  means(): Float64Array {
    const values = this.matrix.times(this.solution);
    for (let i = 0, { mean } = this.family; i < values.length; i++) values[i] = mean(values[i]);
    return values;
  }

  /** With no intercept, its pivot is that of the row that pins it, whatever the size of the others. */
  #factor(weights: Float64Array, floor: number): void {
    const gram = this.matrix.gram(weights);
    if (!this.whitened.intercept) gram[0] = this.#weight * Math.max(1, this.#variance);
    this.equations.cholesky.factor(gram, this.equations.size, floor * this.#weight);
  }

  #begin(weights: Float64Array): void {
    const working = this.#working;
    const { rows } = working;
    let count = 0;
    for (let i = 0; i < rows.length; i++) {
      rows[count] = i;
      count += Number(weights[i] > 0);
    }
    working.count = count;
    working.curvatures.fill(0);
    working.residuals.fill(0);
    working.links.set(this.matrix.times(this.solution));
    this.#moves.fill(0);
  }

  /** Takes the step, halved until the deviance falls. */
  #advance(weights: Float64Array, y: Float64Array): void {
    const { rows, count, links } = this.#working;
    const moves = this.#moves;
    moves.set(this.matrix.times(this.#step, false));
    let farthest = 0;
    for (let k = 0; k < count; k++) farthest = Math.max(farthest, Math.abs(moves[rows[k]]));
    let share = 1;
    if (farthest > SAFE_MOVE) {
      const before = this.#deviance(weights, y, 0) * (1 + 1e-12);
      while (share * farthest > SAFE_MOVE && this.#deviance(weights, y, share) > before) share /= 2;
    }
    for (let i = 0; i < moves.length; i++) links[i] += share * moves[i];
    for (let j = 0; j < this.equations.size; j++) this.solution[j] += share * this.#step[j];
  }

  #deviance(weights: Float64Array, y: Float64Array, share: number): number {
    const { rows, count, links } = this.#working;
    const [moves, { loss }] = [this.#moves, this.family];
    let total = 0;
    for (let k = 0; k < count; k++) {
      const i = rows[k];
      total += weights[i] * loss(y[i], links[i] + share * moves[i]);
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
    const { curvatures } = this.#working;
    const settled = weights.map((weight, i) =>
      Math.abs(this.#moves[i]) < 1e-4 && curvatures[i] > CERTAIN * this.#variance * weight ? weight : 0,
    );
    if (dropped > 0) {
      this.#factor(weights, LOST_PIVOT);
      equations.settle(this.solution);
    }
    this.#factor(settled, LOST_PIVOT);
    equations.settle(this.solution.slice());
    if (equations.cholesky.dropped > dropped) return "separated";
    equations.lost.fill(1);
    this.solution.fill(Number.NaN, 0, equations.size);
    return "unconverged";
  }
}
