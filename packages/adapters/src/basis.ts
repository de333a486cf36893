import { type Centred, centre, type Model, type Regressor } from "@redeal/core";
import { onlyPredictor } from "./shared.js";

/** A column that keeps less than this share of its length beside the others is taken as their combination. */
const DEPENDENT = 1e-10;

function dot(a: Float64Array, b: Float64Array): number {
  let sum = 0;
  for (let i = 0; i < a.length; i++) sum += a[i] * b[i];
  return sum;
}

function addMultiple(to: Float64Array, factor: number, of: Float64Array): void {
  for (let i = 0; i < to.length; i++) to[i] += factor * of[i];
}

/** Columns made perpendicular, each with a mean square of 1. */
export interface Basis {
  readonly vectors: readonly Float64Array[];
  /** For each vector, the weights on the original columns that make it. */
  readonly recipes: readonly Float64Array[];
  /** Weights on the original columns that add up to nothing: one set for each column that was left out. */
  readonly ties: readonly Float64Array[];
}

/**
 * Modified Gram–Schmidt, applied twice (Björck 1996, §2.4). `noise` is the rounding in each column's values: a column
 * counts as dependent if no more than that is left of it.
 */
export function basisOf(columns: readonly Float64Array[], noise: readonly number[]): Basis {
  const [vectors, recipes, ties]: Float64Array[][] = [[], [], []];
  const size = (values: Float64Array): number => Math.sqrt(dot(values, values) / values.length);
  const sizes = columns.map(size);
  for (const [j, column] of columns.entries()) {
    const vector = column.slice();
    const recipe = new Float64Array(columns.length);
    recipe[j] = 1;
    for (let k = 0; k < 2 * vectors.length; k++) {
      const share = dot(vectors[k % vectors.length], vector) / vector.length;
      addMultiple(vector, -share, vectors[k % vectors.length]);
      addMultiple(recipe, -share, recipes[k % vectors.length]);
    }
    const left = size(vector);
    const floor = recipe.reduce((sum, weight, k) => sum + Math.abs(weight) * noise[k], DEPENDENT * sizes[j]);
    if (left > floor) {
      vectors.push(vector.map((value) => value / left));
      recipes.push(recipe.map((weight) => weight / left));
    } else ties.push(recipe.map((weight, k) => (k === j || Math.abs(weight) * sizes[k] > 100 * floor ? weight : 0)));
  }
  return { vectors, recipes, ties };
}

/** The length of the part of `values` that lies in the span of a basis, as a root mean square. */
export function projected({ vectors }: Basis, values: Float64Array): number {
  return Math.hypot(...vectors.map((vector) => dot(vector, values) / values.length));
}

/** Each predictor of the rows, centred and scaled. */
function centredColumns(x: readonly (readonly number[])[]): Centred[] {
  return x[0].map((_, j) => centre(Float64Array.from(x, (row) => row[j])));
}

/** Weights on 1 and on centred columns, as an intercept and slopes on the columns as they came. */
function uncentre(weights: ArrayLike<number>, columns: readonly Centred[]): number[] {
  const slopes = columns.map(({ scale }, j) => weights[j + 1] / scale);
  return [columns.reduce((sum, { origin }, j) => sum - slopes[j] * origin, weights[0]), ...slopes];
}

/** The predictors of a resample, in a form that no library can lose digits on. */
export class Design {
  readonly columns: readonly Centred[];
  /** Of a column of ones, which stays first, and the centred predictors. */
  readonly basis: Basis;

  constructor(x: readonly (readonly number[])[]) {
    this.columns = centredColumns(x);
    this.basis = basisOf(
      [new Float64Array(x.length).fill(1), ...this.columns.map(({ values }) => values)],
      [0, ...this.columns.map(({ origin, scale }) => Number.EPSILON * Math.abs(origin / scale))],
    );
  }

  /** An intercept and slopes, with NaN for each that other values would fit just as well. */
  identified(coefficients: ArrayLike<number>): number[] {
    const kept = Array.from(coefficients);
    for (const tie of this.basis.ties) {
      const [intercept, ...slopes] = uncentre(tie, this.columns);
      const parts = this.columns.reduce((sum, c, j) => sum + Math.abs(slopes[j]) * (Math.abs(c.origin) + c.scale), 0);
      const constant = slopes.filter((slope) => slope !== 0).length === 1;
      if (Math.abs(intercept) > (constant ? 0 : 1e-13 * parts)) kept[0] = Number.NaN;
      for (const [j, slope] of slopes.entries()) if (slope !== 0) kept[j + 1] = Number.NaN;
    }
    return kept;
  }
}

/** Fits `y` to perpendicular predictors, of which there is at least one, and returns the intercept and then the slopes. */
export type LinearSolver = (predictors: readonly Float64Array[], y: number[]) => ArrayLike<number>;

/** Least squares by a library's solver, which sees only centred, independent columns of unit size. */
export function leastSquares(x: number[][], y: number[], solve: LinearSolver): Model {
  const design = new Design(x);
  const { columns, basis } = design;
  const target = centre(Float64Array.from(y));
  const solution =
    basis.vectors.length > 1
      ? solve(basis.vectors.slice(1), Array.from(target.values))
      : [dot(basis.vectors[0], target.values) / y.length];
  const weights = new Float64Array(columns.length + 1);
  for (const [k, recipe] of basis.recipes.entries()) addMultiple(weights, target.scale * solution[k], recipe);
  weights[0] += target.origin;
  return {
    coefficients: design.identified(uncentre(weights, columns)),
    predict: (rows) =>
      rows.map((row) =>
        columns.reduce((sum, c, j) => sum + (weights[j + 1] * (row[j] - c.origin)) / c.scale, weights[0]),
      ),
  };
}

/** The least-squares line by a library's solver, which returns the intercept and the slope. */
export function lineBy(name: string, solve: (x: number[], y: number[]) => ArrayLike<number>): Regressor {
  return {
    name,
    linear: true,
    fit(sample) {
      onlyPredictor(name, sample);
      return leastSquares(sample.x, sample.y, ([x], y) => solve(Array.from(x), y));
    },
  };
}
