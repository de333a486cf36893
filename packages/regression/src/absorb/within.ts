import { centre, type FitFailure, list, RedealError, show, type Table, type TrainingColumns } from "@redeal/core";
import { baseWeights, times } from "@redeal/core/engine";
import { NormalEquations } from "../normal-equations.js";
import { checkRank, dot, project, type Whitened, whiten } from "../whiten.js";
import { Demeaner } from "./demean.js";
import { type Factor, factorsOf } from "./factors.js";

/** With less than this share of a column left, the rest is the rounding of the demeaning. */
const ABSORBED = 1e-9;
/** A resample has lost a slope at this pivot. The fixed effects cost digits, so it is above that of a plain fit. */
const LOST = 1e-11;

function absorbedError(found: readonly string[], absorb: readonly string[]): RedealError {
  return new RedealError("ABSORBED", [
    `The fixed effects of ${list(absorb)} absorb ${found.join("; and ")}: nothing of it varies apart from them, so its `,
    "effect cannot be estimated. Leave it out, or name fewer columns in ",
    { option: "absorb" },
    ".",
  ]);
}

/** Throws unless each predictor has something left beside the fixed effects and the earlier ones, whose `sizes` were these. */
function checkLeft(whitened: Whitened, sizes: readonly number[], names: readonly string[], absorb: readonly string[]) {
  const { back, dependent } = whitened;
  const size = names.length + 1;
  for (let j = 1; j < size; j++) {
    // Each entry is how much of a predictor goes into a whitened column of length 1.
    const parts = sizes.slice(0, j).map((own, a) => own * Math.abs(back[(a + 1) * size + j]));
    const most = Math.max(...parts);
    if (most * ABSORBED < 1 && !dependent.some(({ column }) => column === j)) continue;
    const together = names.filter((_, a) => parts[a] > 1e-6 * most);
    throw absorbedError([`a combination of ${list(together)}`], absorb);
  }
}

/**
 * Least squares within the levels of some factors, on the data. Taking any of the dummies from a column changes no slope in
 * any resample, so each resample starts from these `columns`, and solves for a small step from this fit.
 *
 * @see Lovell (1963), "Seasonal adjustment of economic time series and multiple regression analysis", *JASA* 58, 993–1010.
 */
export class Within {
  readonly factors: readonly Factor[];
  /** The sampling weights, with a mean of 1. */
  readonly weights: Float64Array;
  /** The demeaned predictors, orthonormal under the weights, and then the residuals in units of `scale`. */
  readonly columns: readonly Float64Array[];
  readonly scale: number;
  /** The length of a row of a Gram matrix of `columns`. */
  readonly width: number;
  readonly #start: Float64Array;
  readonly #scales: readonly number[];
  readonly #equations: NormalEquations;
  readonly #square: Float64Array;
  readonly #step: Float64Array;

  constructor({ x, y, names }: TrainingColumns, table: Table, absorb: readonly string[]) {
    this.factors = factorsOf(table, absorb);
    this.weights = baseWeights({ ...table, copies: undefined });
    this.width = x.length + 1;
    const roots = table.weights && this.weights.map(Math.sqrt);
    const weighed = (column: Float64Array): Float64Array => (roots ? times(column, roots) : column);
    const lengthOf = (column: Float64Array): number =>
      Math.sqrt(dot(column, roots ? times(column, this.weights) : column));
    const centred = [...x, y].map(centre);
    const sizes = centred.map(({ values }) => lengthOf(values));
    const demeaner = new Demeaner(this.factors).weigh(this.weights);
    const demeaned = centred.map(({ values }, j) => {
      // A second round removes the rounding of the first, where that took nearly all.
      if (demeaner.demean(values) && (lengthOf(values) > 1e-3 * sizes[j] || demeaner.demean(values)))
        return weighed(values);
      const remedy = "Few rows link their levels. Absorb fewer columns, or merge levels.";
      throw new RedealError("NOT_CONVERGED", `The fixed effects of ${list(absorb)} did not converge. ${remedy}`);
    });
    const isGone = (j: number): boolean => {
      const stored = 4 * Number.EPSILON * Math.abs(centred[j].origin / centred[j].scale) * Math.sqrt(y.length);
      return Math.sqrt(dot(demeaned[j], demeaned[j])) <= Math.max(ABSORBED * sizes[j], stored);
    };
    const gone = names.filter((_, j) => isGone(j));
    if (gone.length > 0) throw absorbedError([`the predictor${gone.length > 1 ? "s" : ""} ${list(gone)}`], absorb);
    if (isGone(x.length)) throw absorbedError(["the target"], absorb);

    const residuals = demeaned[x.length];
    const whitened = whiten({ x: demeaned.slice(0, -1), y: residuals, intercept: false });
    if (whitened.dependent.length > 0) checkRank(whiten({ x, y }), names);
    checkLeft(whitened, sizes, names, absorb);
    const basis = whitened.columns.slice(1).map((column) => column.subarray(0, y.length));
    this.#start = Float64Array.of(0, ...project(residuals, basis));
    if (this.degrees < 1 && isGone(x.length)) {
      const found = `The fixed effects of ${list(absorb)} and the slopes fit all ${show(y.length)} rows exactly`;
      throw new RedealError("TOO_FEW_ROWS", `${found}, which leaves no errors to measure. Use fewer of either.`);
    }
    this.columns = [...basis, residuals].map((column) =>
      roots ? column.map((value, i) => (roots[i] > 0 ? value / roots[i] : 0)) : column,
    );
    this.scale = centred[x.length].scale;
    this.#scales = centred.map(({ scale }) => this.scale / scale);
    this.#step = new Float64Array((this.width + 1) & ~1);
    this.#square = new Float64Array(this.#step.length ** 2);
    this.#equations = new NormalEquations(whitened, this.#step.length);
  }

  /** The residuals' degrees of freedom; a few too few if the levels fall into disconnected sets. */
  get degrees(): number {
    return this.factors.reduce((left, { count }) => left - (count - 1), this.weights.length - this.width);
  }

  /** The weight on each whitened predictor's coefficient that gives the sum that `contrast` does of the slopes. */
  whitenedContrast(contrast: Float64Array): Float64Array {
    return this.#equations.toWhitened(contrast.map((weight, j) => (j > 0 ? weight * this.#scales[j - 1] : 0))).slice(1);
  }

  /** Writes 0 for the intercept and then the slopes, from the lower triangle of a Gram matrix of demeaned `columns`. */
  solve(gram: Float64Array, out: Float64Array): FitFailure | undefined {
    const { width } = this;
    const [equations, square, step] = [this.#equations, this.#square, this.#step];
    square[0] = 1;
    step[0] = 0;
    for (let a = 1; a < width; a++) {
      for (let b = 1; b <= a; b++) square[a * step.length + b] = gram[(a - 1) * width + b - 1];
      step[a] = gram[(width - 1) * width + a - 1];
    }
    equations.cholesky.factor(square, width, LOST);
    equations.cholesky.solve(step);
    for (let j = 1; j < width; j++) step[j] += this.#start[j];
    const lost = equations.cholesky.dropped > 0;
    if (lost) equations.settle(step);
    equations.toCoefficients(step, out);
    for (let j = 1; j < width; j++) out[j] *= this.#scales[j - 1];
    out[0] = 0;
    if (!lost) return undefined;
    equations.blank(out);
    return "unidentified";
  }

  /** Writes the fit to the data, moved by `step` along the whitened predictors. */
  write(out: Float64Array, step?: Float64Array): void {
    const moved = this.#step;
    for (let j = 0; j < this.width; j++) moved[j] = this.#start[j] + (step && j > 0 ? step[j - 1] : 0);
    this.#equations.toCoefficients(moved, out);
    for (let j = 1; j < this.width; j++) out[j] *= this.#scales[j - 1];
    out[0] = 0;
  }
}
