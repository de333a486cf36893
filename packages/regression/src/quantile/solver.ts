import { Distribution, type FitFailure, type TrainingColumns } from "@redeal/core";
import { counting, gather, rescaleInto, scaleOf } from "@redeal/core/engine";
import { rowOf } from "../design.js";
import { LOST_PIVOT, largest, linearPredictor, NormalEquations } from "../normal-equations.js";
import { type Whitened, whiten } from "../whiten.js";
import { Search, SHAKE, type Start, scramble, usualSize } from "./search.js";

/** Each row's quantile is lowered by about this share, so that of several best fits the same low one is always found. */
const TILT = 1e-9;
/** A coefficient that is this share of what was added up to make it is 0 but for rounding, as ties often make one. */
const CANCELLED = 1e-13;

/** Each row's tilted quantile. It depends on the row's predictors alone, so the order of the rows does not matter. */
function levelsOf(p: number, { x, y }: TrainingColumns): Float64Array {
  const mixed = new Float64Array(y.length);
  for (const column of x) {
    const bits = new Int32Array(column.slice().buffer);
    for (let i = 0; i < y.length; i++) mixed[i] = scramble((mixed[i] * 2 ** 32 + 1) ^ (bits[2 * i] + bits[2 * i + 1]));
  }
  return mixed.map((share) => p - TILT * Math.min(p, 1 - p) * (1 + share));
}

/** Quantile regression on the data's own columns: what {@link Search} finds, as coefficients, with those that are lost. */
export class QuantileSolver {
  readonly search: Search;
  readonly equations: NormalEquations;
  /** The last fit's coefficients. None is NaN, unless the fit failed. */
  readonly coefficients: Float64Array;
  readonly #solution: Float64Array;
  readonly #predictions: Float64Array;
  readonly #origin: number;
  readonly #scale: number;
  /** How far each coefficient moves with the whitened ones. */
  readonly #gains: Float64Array;
  #start: Start | undefined;
  #apart = false;

  constructor(
    readonly p: number,
    readonly data: TrainingColumns,
    readonly whitened: Whitened,
  ) {
    const { y } = data;
    this.search = new Search(whitened.columns, levelsOf(p, data));
    const { stride } = this.search.matrix;
    const size = whitened.columns.length;
    this.equations = new NormalEquations(whitened, stride);
    [this.coefficients, this.#solution] = [new Float64Array(size), new Float64Array(stride)];
    this.#predictions = new Float64Array(y.length);
    // By the median, since a mean would lose the other rows' digits to one wild target.
    this.#origin = whitened.intercept ? new Distribution(y).at(y.length >> 1) : 0;
    this.#scale = scaleOf(usualSize(rescaleInto(y, 1, -this.#origin, y.slice()), 0));
    this.#gains = this.coefficients.map((_, j) => largest(whitened.back.subarray(j * size, (j + 1) * size)));
  }

  #framed(y: Float64Array): Float64Array {
    return y.map((value) => (value - this.#origin) / this.#scale);
  }

  /** Fits the data, and keeps that fit as the start of every other. */
  anchor(weights: Float64Array): void {
    const y = this.#framed(this.data.y);
    const found = this.search.fit(this.search.startAt(y), weights, this.#solution);
    this.#start = this.search.startAt(y, found ? this.#solution : undefined);
  }

  /** As a fitter's `fit`. */
  fit(weights: Float64Array, y: Float64Array, out: Float64Array): FitFailure | undefined {
    const { search, equations, coefficients, whitened } = this;
    const solution = this.#solution;
    const start = (y === this.data.y && this.#start) || search.startAt(this.#framed(y));
    let found = search.fit(start, weights, solution);
    const firm = found && search.simplex.isFirm(Number(!whitened.intercept));
    this.#apart = !firm && whitened.spiked;
    if (this.#apart) return this.#fitApart(weights, y, out);
    if (!firm) equations.cholesky.factor(search.matrix.gram(weights), equations.size, LOST_PIVOT);
    const lost = !firm && equations.cholesky.dropped > 0;
    if (lost) {
      // Along a lost direction the rows differ by rounding alone, which the search may have fitted.
      const held = equations.lost.map((_, j) => Number(equations.cholesky.nullVector(j) !== undefined));
      found = search.fit(start, weights, solution, held);
      equations.settle(solution);
    }
    if (!found) solution.fill(Number.NaN);
    equations.toCoefficients(solution, coefficients);
    const noise =
      CANCELLED * Math.max(largest(solution), largest(start.solution), SHAKE * Math.sqrt(y.length)) * this.#scale;
    for (let j = 0; j < coefficients.length; j++) {
      const value = coefficients[j] * this.#scale + (j === 0 ? this.#origin : 0);
      out[j] = coefficients[j] = Math.abs(value) <= noise * this.#gains[j] ? 0 : value;
    }
    if (lost) equations.blank(out);
    if (!found) return "unconverged";
    return lost ? "unidentified" : undefined;
  }

  /** Whitens the weighted rows by themselves: without a value that dwarfs its column, the rest may only look constant. */
  #fitApart(weights: Float64Array, y: Float64Array, out: Float64Array): FitFailure | undefined {
    const rows = counting(y.length).filter((row) => weights[row] > 0);
    const taken = (column: Float64Array): Float64Array => gather(column, rows, new Float64Array(rows.length));
    const data = { ...this.data, x: this.data.x.map(taken), y: taken(y) };
    const solver = new QuantileSolver(this.p, data, { ...whiten(data), spiked: false });
    const failure = solver.fit(taken(weights), data.y, out);
    this.coefficients.set(solver.coefficients);
    return failure;
  }

  /** As a fitter's `predict`. */
  predict(): Float64Array {
    const out = this.#predictions;
    if (this.#apart) return out.map((_, i) => linearPredictor(rowOf(this.data.x, i), this.coefficients));
    return rescaleInto(this.search.matrix.times(this.#solution, false), this.#scale, this.#origin, out, 0, out.length);
  }
}
