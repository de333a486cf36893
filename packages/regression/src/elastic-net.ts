import type { Centred, FitFailure, Sample, TrainingColumns, UnitFitter } from "@redeal/core";
import { Matrix } from "@redeal/kernels";
import { Descent } from "./descent.js";
import { UnitGrams } from "./unit-grams.js";
import { framed } from "./whiten.js";

/** The penalty in RSS / (2n) + `absolute` × Σ|w| + `squared` × Σw² / 2. */
export interface Penalty {
  readonly absolute: number;
  readonly squared: number;
}

/** The elastic net on the Gram matrix of an intercept, the centred predictors and the centred target. With no intercept, nothing is centred. */
export class ElasticNet {
  readonly matrix: Matrix;
  /** The slopes, in centred units. Each `solve` starts from them. */
  readonly slopes: Float64Array;
  /** The total weight of the rows that were loaded, and the variance of their centred target. */
  weight = 0;
  variance = 0;
  readonly #frames: readonly Omit<Centred, "values">[];
  readonly #target: Centred;
  readonly #descent: Descent;
  readonly #means: Float64Array;
  readonly #variances: Float64Array;
  readonly #work: Float64Array;
  readonly #y: Float64Array;
  readonly #intercept: boolean;
  #weighted: Float64Array | undefined;

  constructor({ x, y, intercept = true }: TrainingColumns) {
    this.#y = y;
    this.#intercept = intercept;
    const centred = x.map((column) => framed(column, intercept));
    this.#frames = centred.map(({ origin, scale }) => ({ origin, scale }));
    this.#target = framed(y, intercept);
    const columns = [new Float64Array(y.length).fill(1), ...centred.map(({ values }) => values), this.#target.values];
    this.matrix = new Matrix(columns, new Float64Array(y.length).fill(this.#target.origin));
    this.slopes = new Float64Array(x.length);
    this.#descent = new Descent(x.length);
    this.#means = new Float64Array(x.length + 1);
    this.#variances = new Float64Array(x.length);
    this.#work = new Float64Array(this.matrix.stride);
  }

  /** Takes the means and covariances of the weighted rows. */
  load(weights: Float64Array, y: Float64Array): void {
    const p = this.slopes.length;
    const gram = this.matrix.gram(weights);
    if (y !== this.#y) gram.set(this.#crossWith(weights, y).subarray(0, p + 1), (p + 1) * this.matrix.stride);
    this.#loadGram(gram);
  }

  /** Fits to whole units, by loading them and calling `solve`. */
  byUnits(sample: Sample, solve: (out: Float64Array) => FitFailure | undefined): UnitFitter | undefined {
    const size = this.slopes.length + 2;
    const grams = UnitGrams.of(this.matrix, size, sample);
    const fit = (weights: Float64Array, out: Float64Array): FitFailure | undefined => {
      this.#loadGram(grams?.gram(weights) as Float64Array);
      return solve(out);
    };
    const vectorOf = (out: Float64Array): void => {
      out.set(this.#centred(-1).subarray(0, size));
      out[size - 1] = 1;
    };
    return grams?.fitter(fit, vectorOf, this.#target.scale);
  }

  #loadGram(gram: Float64Array): void {
    const p = this.slopes.length;
    const { stride } = this.matrix;
    const { hessian, linear } = this.#descent;
    const means = this.#means;
    this.weight = gram[0];
    const share = 1 / gram[0];
    for (let j = 0; this.#intercept && j <= p; j++) means[j] = gram[(j + 1) * stride] * share;
    for (let j = 0; j < p; j++) {
      for (let m = 0; m <= j; m++) {
        hessian[j * p + m] = gram[(j + 1) * stride + m + 1] * share - means[j] * means[m];
        hessian[m * p + j] = hessian[j * p + m];
      }
      this.#variances[j] = hessian[j * p + j];
      linear[j] = gram[(p + 1) * stride + j + 1] * share - means[p] * means[j];
    }
    // Never quite 0, which no sweep could get under.
    const square = gram[(p + 1) * stride + p + 1] * share;
    this.variance = Math.max(square - means[p] * means[p], 1e-6 * square);
  }

  /** Each predictor's standard deviation, and its covariance with the target, among the loaded rows. */
  moments(): { sds: number[]; covariances: number[]; targetSd: number } {
    const unit = this.#target.scale;
    return {
      sds: this.#frames.map(({ scale }, j) => scale * Math.sqrt(this.#variances[j])),
      covariances: this.#frames.map(({ scale }, j) => scale * unit * this.#descent.linear[j]),
      targetSd: unit * Math.sqrt(this.variance),
    };
  }

  /** Fits the loaded rows. */
  solve({ absolute, squared }: Penalty): FitFailure | undefined {
    const p = this.slopes.length;
    const { hessian, thresholds } = this.#descent;
    for (let j = 0; j < p; j++) {
      const { scale } = this.#frames[j];
      hessian[j * p + j] = this.#variances[j] + Math.min(Number.MAX_VALUE, squared / scale / scale);
      thresholds[j] = absolute / scale / this.#target.scale;
    }
    return this.#descent.minimise(this.slopes, this.variance) ? undefined : "unconverged";
  }

  /** Writes the intercept and the slopes in the units of the data. */
  write(out: Float64Array): void {
    const { origin, scale } = this.#target;
    const centred = this.#centred(scale);
    let intercept = centred[0];
    for (let j = 0; j < this.slopes.length; j++) {
      out[j + 1] = centred[j + 1] / this.#frames[j].scale;
      intercept -= out[j + 1] * this.#frames[j].origin;
    }
    out[0] = origin + intercept;
  }

  predict(): Float64Array {
    return this.matrix.times(this.#centred(this.#target.scale));
  }

  /** The sum of squared errors, in centred units, on the rows whose Gram matrix this is. */
  squaredError(gram: Float64Array): number {
    const last = this.slopes.length + 1;
    const vector = this.#centred(1);
    vector[last] = -1;
    let total = 0;
    for (let a = 0; a <= last; a++) {
      if (vector[a] === 0) continue;
      const at = a * this.matrix.stride;
      let inner = (gram[at + a] * vector[a]) / 2;
      for (let b = 0; b < a; b++) inner += gram[at + b] * vector[b];
      total += 2 * vector[a] * inner;
    }
    return total;
  }

  /** The coefficients of the matrix's columns, times `unit`. */
  #centred(unit: number): Float64Array {
    const { slopes } = this;
    const work = this.#work;
    let intercept = this.#means[slopes.length];
    for (let j = 0; j < slopes.length; j++) {
      work[j + 1] = unit * slopes[j];
      intercept -= slopes[j] * this.#means[j];
    }
    work[0] = unit * intercept;
    work[slopes.length + 1] = 0;
    return work;
  }

  #crossWith(weights: Float64Array, y: Float64Array): Float64Array {
    const { origin, scale } = this.#target;
    this.#weighted ??= new Float64Array(y.length);
    for (let i = 0; i < y.length; i++) this.#weighted[i] = (weights[i] * (y[i] - origin)) / scale;
    return this.matrix.cross(this.#weighted);
  }
}
