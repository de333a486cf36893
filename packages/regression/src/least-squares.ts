import {
  type Deleter,
  type FitErrors,
  type FitFailure,
  type Sample,
  type Sums,
  type UnitFitter,
  unitCount,
} from "@redeal/core";
import { gather, onesAmong, spread, unitOfRows } from "@redeal/core/engine";
import { Matrix } from "@redeal/kernels";
import { type Basis, basisOf, MANY_ROWS } from "./basis.js";
import { rowOf } from "./design.js";
import { downdater } from "./downdate.js";
import { LOST_PIVOT, linearPredictor, NormalEquations, WEAK_PIVOT } from "./normal-equations.js";
import { UnitGrams } from "./unit-grams.js";

/** Below this pivot, what was added up in single precision is added up again in double. */
const FIRM_PIVOT = 0.05;

/** Whether every row counts once. */
export function isEven(weights: Float64Array): boolean {
  return weights[0] === 1 && onesAmong(weights) === weights.length;
}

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
  readonly #errors: Float64Array;
  /** Views of the rows left out, by their number: making one costs more than a row does. */
  readonly #views: Float64Array[] = [];
  /** The sum of the squares of the last column. */
  readonly #squares: number;
  /** The last fit's Gram matrix, if it was of full rank and for the data's own target. */
  #gram: Float64Array | undefined;
  /** Whether the factor in `equations` is that of equal weights, as under a residual scheme. */
  #even = false;
  readonly #single: boolean;
  readonly #intercept: boolean;
  /** The Gram matrix when every row counts once, if that is known. */
  readonly #plain: Float64Array | undefined;

  constructor(
    private readonly x: readonly Float64Array[],
    private readonly y: Float64Array,
    basis: Basis,
    private readonly penalty = 0,
    private readonly last = false,
  ) {
    ({ start: this.#start, origin: this.#origin, scale: this.#scale, squares: this.#squares } = basis);
    ({ matrix: this.matrix, spiked: this.spiked, intercept: this.#intercept, gram: this.#plain } = basis);
    this.#single = this.matrix.single && !this.spiked;
    this.equations = new NormalEquations(basis, this.matrix.stride);
    this.#errors = new Float64Array(basis.height);
    this.#step = new Float64Array(this.matrix.stride);
    this.#work = new Float64Array(this.matrix.stride);
  }

  fit(weights: Float64Array, y: Float64Array, out: Float64Array, rough = false): FitFailure | undefined {
    const { cholesky } = this.equations;
    this.#direct = undefined;
    this.#gram = undefined;
    const known = !rough && y === this.y ? this.#knownGram(weights) : undefined;
    const gram = known ?? (y === this.y ? this.matrix.gram(weights, rough && this.#single) : undefined);
    if (gram) this.#load(gram);
    else this.#loadTarget(weights, y);
    if (rough && this.#single && (cholesky.dropped > 0 || cholesky.smallest < FIRM_PIVOT))
      return this.fit(weights, y, out);
    if (!this.last && (cholesky.smallest < WEAK_PIVOT || (cholesky.dropped > 0 && this.spiked))) {
      return this.#refit(weights, y, out);
    }
    if (cholesky.dropped === 0 && !known) this.#gram = gram;
    return this.#solve(out);
  }

  byUnits(sample: Sample): UnitFitter | undefined {
    const { size, cholesky } = this.equations;
    const grams = this.spiked ? undefined : UnitGrams.of(this.matrix, size + 1, sample, this.#errors.length);
    const fit = (weights: Float64Array, out: Float64Array): FitFailure | undefined => {
      this.#direct = undefined;
      this.#gram = undefined;
      this.#load(grams?.gram(weights) as Float64Array);
      if (cholesky.smallest >= WEAK_PIVOT) return this.#solve(out);
      return this.#refit(spread(sample, weights, new Float64Array(this.y.length)), this.y, out);
    };
    const vectorOf = (out: Float64Array): void => {
      const direct =
        this.#direct && this.equations.fromCoefficients(this.#direct.with(0, this.#direct[0] - this.#origin));
      for (let j = 0; j < size; j++) out[j] = direct ? this.#start[j] - direct[j] / this.#scale : -this.#step[j];
      out[size] = 1;
    };
    return grams?.fitter(fit, vectorOf, this.#scale);
  }

  /** The coefficients when each unit's `errors`, times a multiplier, are added to `target`: one sum for each unit. */
  perturbed(
    target: Float64Array,
    errors: Float64Array,
    sample: Sample,
  ): (multipliers: Float64Array, out: Float64Array) => void {
    const { size } = this.equations;
    const { values, stride } = this.matrix;
    const [count, scale] = [unitCount(sample), this.#scale];
    const owners = unitOfRows(sample);
    const byUnit = new Float64Array(count * size);
    for (let row = 0; row < errors.length; row++) {
      const error = errors[row] / scale;
      for (let j = 0, at = owners[row] * size, from = row * stride; j < size; j++)
        byUnit[at + j] += error * values[from + j];
    }
    const base = new Float64Array(size);
    const scores = Array.from(base, (_, j) => new Float64Array(count).map((_, unit) => byUnit[unit * size + j]));
    const effects = new Matrix(scores, undefined, count >= MANY_ROWS);
    const moved = this.#work;
    this.#write(this.matrix.cross(this.#errorsOf(target)).fill(0, size), base);
    return (multipliers, out) => {
      // The whitened columns' Gram matrix is the identity.
      this.equations.toCoefficients(effects.cross(multipliers, effects.single), moved);
      for (let j = 0; j < size; j++) out[j] = base[j] + scale * moved[j];
    };
  }

  /** The standard error of a sum of coefficients if every row's error has one variance, and its degrees of freedom. */
  classical(contrast: Float64Array): { standardError: number; degrees: number } {
    const degrees = this.y.length - this.equations.size + Number(!this.#intercept);
    const length = Math.hypot(...this.equations.toWhitened(contrast));
    return { standardError: this.#scale * Math.sqrt(this.#squares / degrees) * length, degrees };
  }

  /** Visits only the rows that were left out: the other sums of squares follow from the Gram matrix. */
  errors(): FitErrors | undefined {
    const gram = this.#gram;
    if (!gram || !this.#intercept) return undefined;
    const { size } = this.equations;
    const { stride, values } = this.matrix;
    const n = this.y.length;
    const step = this.#step;
    const work = this.#work;
    const scale = this.#scale;
    let all = this.#squares;
    let drawn = gram[size * stride + size];
    for (let j = 0; j < size; j++) {
      all += step[j] * step[j];
      drawn -= step[j] * gram[size * stride + j];
      work[j] = -step[j];
    }
    work[size] = 1;
    let penalty = 0;
    for (let j = 1; this.penalty > 0 && j < size; j++) {
      let error = 0;
      for (let m = j, at = (n + j - 1) * stride; m <= size; m++) error += values[at + m] * work[m];
      penalty += error * error;
    }
    const weight = gram[0] * n;
    const found = this.matrix.unweighted(work, scale);
    const count = found[1] | 0;
    this.#views[count] ??= found.subarray(2, 2 + 2 * count);
    return {
      all: scale * Math.sqrt(Math.max(0, all - penalty) / n),
      drawn: scale * Math.sqrt(Math.max(0, drawn - penalty) / weight),
      leftOut: scale * Math.sqrt(found[0] / count),
      rows: this.#views[count],
    };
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

  leaveOut(weights: Float64Array, y: Float64Array): Deleter {
    const kept = weights.slice();
    const other = y === this.y ? undefined : this.#errorsOf(y).slice();
    const downdate = downdater(this.matrix, this.equations.size, kept, other, this.#knownGram(kept));
    return (rows, count, out) => {
      const step = downdate(rows, count);
      if (step) return this.#write(step, out);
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

  #knownGram(weights: Float64Array): Float64Array | undefined {
    return this.#plain && isEven(weights) ? this.#plain : undefined;
  }

  #load(gram: Float64Array, floor = LOST_PIVOT): void {
    const { size, cholesky } = this.equations;
    const { stride } = this.matrix;
    this.#even = false;
    cholesky.factor(gram, size, floor);
    for (let j = 0; j < size; j++) this.#step[j] = gram[size * stride + j];
  }

  /** Loads the equations for another target. With equal weights, the last factor serves again. */
  #loadTarget(weights: Float64Array, y: Float64Array): void {
    const even = isEven(weights);
    if (!(even && this.#even)) this.#load(this.matrix.gram(weights));
    this.#even = even;
    this.#step.set(this.#rightSide(weights, y));
  }

  #rightSide(weights: Float64Array, y: Float64Array): Float64Array {
    const errors = this.#errorsOf(y);
    for (let i = 0; i < y.length; i++) errors[i] *= weights[i];
    return this.matrix.cross(errors).fill(0, this.equations.size);
  }

  /** How far `y` is from the fit to the data, in units of `#scale`. */
  #errorsOf(y: Float64Array): Float64Array {
    const { values, stride } = this.matrix;
    const { size } = this.equations;
    const errors = this.#errors;
    // A ridge penalty's rows, which follow those of the data, have no target to change.
    for (let i = 0; i < errors.length; i++) errors[i] = values[i * stride + size];
    for (let i = 0; i < y.length; i++) errors[i] += (y[i] - this.y[i]) / this.#scale;
    return errors;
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
    const basis = basisOf({ x, y: target, intercept: this.#intercept }, this.penalty);
    const fresh = new LeastSquares(x, target, basis, this.penalty, true);
    const failure = fresh.fit(drawn(weights), target, out);
    this.#direct = fresh.solution();
    return failure;
  }
}
