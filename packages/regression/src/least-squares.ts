import { centre, type Deleter, type FitFailure, gather, type Sums } from "@redeal/core";
import { Matrix } from "@redeal/kernels";
import { Cholesky } from "./cholesky.js";
import { rowOf } from "./design.js";
import { linearPredictor, NormalEquations } from "./normal-equations.js";
import { project, type Whitened, whiten } from "./whiten.js";

/** On whitened columns a pivot is near 1. At this size it is only rounding, and the resample has lost rank. */
export const LOST_PIVOT = 1e-12;
/** Below this, a pivot leaves too few digits. */
const WEAK_PIVOT = 1e-6;

/**
 * Weighted least squares, or ridge regression, on the Gram matrix of whitened columns. The matrix's last column is
 * the residual of the fit to the data, so each resample solves only for a small step from that fit.
 */
export class LeastSquares {
  readonly equations: NormalEquations;
  readonly matrix: Matrix;
  /** Whether a resample that seems to lose rank must be looked at more closely. */
  readonly spiked: boolean;
  /** The fit to the data, on the whitened columns and in units of `#scale`. */
  readonly #start: Float64Array;
  readonly #origin: number;
  readonly #scale: number;
  readonly #step: Float64Array;
  readonly #work: Float64Array;
  /** The coefficients to predict from, when the last fit did not go through `matrix`. */
  #direct: Float64Array | undefined;
  #errors: Float64Array | undefined;
  /** Whether the factor in `equations` is that of equal weights, as under a residual scheme. */
  #even = false;

  constructor(
    private readonly x: readonly Float64Array[],
    private readonly y: Float64Array,
    whitened: Whitened,
    private readonly penalty = 0,
    private readonly last = false,
  ) {
    const { values, origin, scale } = centre(y);
    const residuals = new Float64Array(whitened.columns[0].length);
    residuals.set(values);
    this.#start = project(residuals, whitened.columns);
    this.#origin = origin;
    this.#scale = scale;
    const fitted = y.map((value, i) => value - scale * residuals[i]);
    this.matrix = new Matrix([...whitened.columns, residuals], fitted);
    this.equations = new NormalEquations(whitened);
    this.spiked = whitened.spiked;
    this.#step = new Float64Array(this.matrix.stride);
    this.#work = new Float64Array(this.matrix.stride);
  }

  fit(weights: Float64Array, y: Float64Array, out: Float64Array): FitFailure | undefined {
    const { cholesky } = this.equations;
    this.#direct = undefined;
    if (y === this.y) this.#load(this.matrix.gram(weights));
    else this.#loadTarget(weights, y);
    if (!this.last && (cholesky.smallest < WEAK_PIVOT || (cholesky.dropped > 0 && this.spiked))) {
      return this.#refit(weights, y, out);
    }
    return this.#solve(out);
  }

  predict(): Float64Array {
    const direct = this.#direct;
    if (direct) return this.y.map((_, i) => linearPredictor(rowOf(this.x, i), direct));
    const work = this.#work;
    for (let j = 0; j < work.length; j++) work[j] = this.#scale * this.#step[j];
    return this.matrix.times(work);
  }

  /** The coefficients that the last fit predicts with: none is NaN, and a dropped predictor has 0. */
  solution(): Float64Array {
    const out = new Float64Array(this.equations.size);
    this.#write(this.#step, out);
    return this.#direct ?? out;
  }

  /** Deletes one row by the Sherman–Morrison formula, and several by taking them out of the Gram matrix. */
  leaveOut(weights: Float64Array, y: Float64Array): Deleter {
    const { size } = this.equations;
    const { values, stride } = this.matrix;
    const kept = weights.slice();
    const gram = this.matrix.gram(kept).slice();
    const [whole, part, rest] = [new Cholesky(size), new Cholesky(size), gram.slice()];
    const errors = this.#errorsOf(y).slice();
    const target = this.matrix.cross(errors.map((error, i) => error * kept[i])).slice();
    // A ridge penalty's rows keep the residuals that they have in the fit to the data.
    for (let i = y.length; this.penalty > 0 && i < y.length + size - 1; i++) {
      for (let j = 0; j < size; j++) target[j] += values[i * stride + j] * values[i * stride + size];
    }
    const [step, moved] = [target.slice(), target.slice()];
    whole.factor(gram, stride, size, WEAK_PIVOT);
    whole.solve(step);

    const withoutRow = (row: number): boolean => {
      for (let j = 0; j < size; j++) moved[j] = values[row * stride + j];
      whole.solve(moved);
      let slack = 1;
      let error = errors[row];
      for (let j = 0; j < size; j++) {
        slack -= values[row * stride + j] * moved[j];
        error -= values[row * stride + j] * step[j];
      }
      for (let j = 0; j < size; j++) moved[j] = step[j] - (moved[j] * error) / slack;
      return whole.dropped === 0 && slack > WEAK_PIVOT;
    };
    const withoutRows = (rows: Int32Array, count: number): boolean => {
      rest.set(gram);
      moved.set(target);
      for (let i = 0; i < count; i++) {
        for (let a = 0, at = rows[i] * stride; a < size; a++) {
          moved[a] -= values[at + a] * errors[rows[i]];
          for (let b = 0; b <= a; b++) rest[a * stride + b] -= values[at + a] * values[at + b];
        }
      }
      part.factor(rest, stride, size, WEAK_PIVOT);
      part.solve(moved);
      return part.dropped === 0;
    };
    return (rows, count, out) => {
      if (count === 1 ? withoutRow(rows[0]) : withoutRows(rows, count)) return this.#write(moved, out);
      const fewer = kept.slice();
      for (let i = 0; i < count; i++) fewer[rows[i]]--;
      this.fit(fewer, y, out);
    };
  }

  /** The fit as a function of the sums of each pair of columns' products. */
  sums(): Sums {
    const { size } = this.equations;
    const { values, stride } = this.matrix;
    const gram = new Float64Array(stride * stride);
    const features: Float64Array[] = [];
    const places: number[] = [];
    for (let a = 1; a <= size; a++) {
      for (let b = 0; b <= Math.min(a, size - 1); b++) {
        features.push(this.y.map((_, i) => values[i * stride + a] * values[i * stride + b]));
        places.push(a * stride + b);
      }
    }
    const combine = (sums: Float64Array, weight: number, out: Float64Array): void => {
      gram[0] = weight * values[0] * values[0];
      for (let j = 0; j < places.length; j++) gram[places[j]] = sums[j];
      // With no rows to look at again, a wider margin is safer.
      this.#load(gram, 1e3 * LOST_PIVOT);
      this.#solve(out);
    };
    return { features, combine };
  }

  #load(gram: Float64Array, floor = LOST_PIVOT): void {
    const { size, cholesky } = this.equations;
    const { stride } = this.matrix;
    this.#even = false;
    cholesky.factor(gram, stride, size, floor);
    for (let j = 0; j < size; j++) this.#step[j] = gram[size * stride + j];
  }

  /** Loads the equations for another target. With equal weights, the last factor serves again. */
  #loadTarget(weights: Float64Array, y: Float64Array): void {
    const { size } = this.equations;
    const { values, stride } = this.matrix;
    const errors = this.#errorsOf(y);
    let even = true;
    for (let i = 0; i < y.length; i++) {
      errors[i] *= weights[i];
      even &&= weights[i] === 1;
    }
    if (!(even && this.#even)) this.#load(this.matrix.gram(weights));
    this.#even = even;
    this.#step.set(this.matrix.cross(errors));
    this.#step[size] = 0;
    for (let i = y.length; this.penalty > 0 && i < y.length + size - 1; i++) {
      for (let j = 0; j < size; j++) this.#step[j] += values[i * stride + j] * values[i * stride + size];
    }
  }

  /** How far `y` is from the fit to the data, in units of `#scale`. */
  #errorsOf(y: Float64Array): Float64Array {
    const { values, stride } = this.matrix;
    const { size } = this.equations;
    this.#errors ??= new Float64Array(y.length);
    for (let i = 0; i < y.length; i++) this.#errors[i] = values[i * stride + size] + (y[i] - this.y[i]) / this.#scale;
    return this.#errors;
  }

  #solve(out: Float64Array): FitFailure | undefined {
    const { equations } = this;
    const step = this.#step;
    equations.cholesky.solve(step);
    const { dropped } = equations.cholesky;
    if (dropped > 0) {
      for (let j = 0; j < equations.size; j++) step[j] += this.#start[j];
      equations.settle(step);
      for (let j = 0; j < equations.size; j++) step[j] -= this.#start[j];
    }
    this.#write(step, out);
    if (dropped === 0) return undefined;
    equations.blank(out);
    return "unidentified";
  }

  #write(step: Float64Array, out: Float64Array): void {
    const work = this.#work;
    for (let j = 0; j < this.equations.size; j++) work[j] = this.#scale * (this.#start[j] + step[j]);
    this.equations.toCoefficients(work, out);
    out[0] += this.#origin;
  }

  /** Whitens the drawn rows afresh, for the rare resample that differs too much from the data. */
  #refit(weights: Float64Array, y: Float64Array, out: Float64Array): FitFailure | undefined {
    const rows = Int32Array.from(weights.keys()).filter((row) => weights[row] > 0);
    const drawn = (column: Float64Array): Float64Array => gather(column, rows, new Float64Array(rows.length));
    const [x, target] = [this.x.map(drawn), drawn(y)];
    const fresh = new LeastSquares(x, target, whiten(x, rows.length, this.penalty), this.penalty, true);
    const failure = fresh.fit(drawn(weights), target, out);
    this.#direct = fresh.solution();
    return failure;
  }
}
