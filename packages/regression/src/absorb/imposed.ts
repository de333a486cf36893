import type { Imposed, Sample, TrainingColumns } from "@redeal/core";
import { baseWeights, checkLimit } from "@redeal/core/engine";
import { Cholesky } from "@redeal/kernels";
import { NormalEquations } from "../normal-equations.js";
import { framed, project, whiten } from "../whiten.js";
import { type Factor, ownersOf } from "./factors.js";
import { type Columns, dummiesOf, MOST_PRODUCTS, placeOf, productsOf } from "./unit-products.js";

/** No column is much longer than 1. At this pivot, the others add up to one. */
const LOST = 1e-10;
/** Past this many, solving once for each unit would take minutes. */
const MOST_DUMMIES = 1000;

function inner(a: Float64Array, b: Float64Array): number {
  let total = 0;
  for (let k = 0; k < a.length; k++) total += a[k] * b[k];
  return total;
}

const plus = (a: Float64Array, b: Float64Array, factor: number): Float64Array =>
  a.map((value, k) => value + factor * b[k]);

/** Each unit's part in the normal equations of a least-squares fit. */
class UnitEquations {
  readonly size: number;
  readonly count: number;
  /** The length of a vector. */
  readonly stride: number;
  /** Each unit's sum of residual × row. */
  readonly scores: Float64Array[];
  readonly #products: Float64Array[];
  readonly #cholesky: Cholesky;

  constructor(given: Columns, units: Factor) {
    const dummies = dummiesOf(given.factors, units);
    this.size = dummies + given.columns.length - 1;
    this.count = units.count;
    const remedy = "Use the default interval, or clusters that the absorbed levels are nested in.";
    checkLimit("absorbed levels that cross the clusters, to impose a null", dummies, MOST_DUMMIES, remedy);
    checkLimit(
      "products (units × columns² / 2), to impose a null",
      this.count * placeOf(this.size, 0),
      MOST_PRODUCTS,
      remedy,
    );
    this.stride = (this.size + 1) & ~1;
    this.#products = productsOf(given, units);
    const sums = this.#products.map((entries) => entries.reduce((sum, value) => sum + value));
    const square = new Float64Array(this.stride ** 2);
    for (let a = 0; a < this.size; a++) square.set(sums.slice(placeOf(a, 0), placeOf(a + 1, 0)), a * this.stride);
    this.#cholesky = new Cholesky(this.stride);
    this.#cholesky.factor(square, this.size, LOST);
    const target = (entry: (k: number) => number): Float64Array =>
      new Float64Array(this.stride).map((_, a) => (a < this.size ? entry(placeOf(this.size, a)) : 0));
    const step = this.solve(target((k) => sums[k]));
    this.scores = Array.from({ length: this.count }, (_, unit) =>
      plus(
        target((k) => this.#products[k][unit]),
        this.times(unit, step),
        -1,
      ),
    );
  }

  /** Solves the equations of all the units. */
  solve(right: Float64Array): Float64Array {
    const solved = right.slice();
    this.#cholesky.solve(solved);
    return solved.fill(0, this.size);
  }

  /** One unit's Gram matrix, times a vector. */
  times(unit: number, vector: Float64Array): Float64Array {
    const out = new Float64Array(this.stride);
    for (let a = 0, k = 0; a < this.size; a++) {
      for (let b = 0; b <= a; b++) {
        const entry = this.#products[k++][unit];
        out[a] += entry * vector[b];
        if (b < a) out[b] += entry * vector[a];
      }
    }
    return out;
  }
}

/** The null moves the residuals along the part of the predictor that the others leave. `direction` gives that, with length 1. */
function imposedOn(equations: UnitEquations, given: Float64Array): Imposed {
  const { stride, size, count } = equations;
  const contrast = new Float64Array(stride);
  const largest = given.reduce((most, weight) => Math.max(most, Math.abs(weight)), 0);
  contrast.set(
    given.map((weight) => weight / largest),
    size - given.length,
  );
  const length = Math.sqrt(inner(contrast, equations.solve(contrast)));
  for (let k = 0; k < size; k++) contrast[k] /= length;
  const direction = equations.solve(contrast);
  const slopes = equations.scores.map((_, unit) => equations.times(unit, direction));
  const parts = [equations.scores, slopes];
  const own = parts.map((part) => Float64Array.from(part, (score) => inner(direction, score)));
  // A refit moves each unit's share by its pull times the total score.
  const pulls = slopes.map((slope) => equations.solve(slope));
  const total = new Float64Array(stride);
  return {
    scale: largest * length,
    errors: own[0],
    refit(multipliers, part, out) {
      total.fill(0);
      for (let unit = 0; unit < count; unit++) {
        for (let k = 0, score = parts[part][unit], by = multipliers[unit]; k < size; k++) total[k] += by * score[k];
      }
      for (let unit = 0; unit < count; unit++)
        out[unit] = multipliers[unit] * own[part][unit] - inner(pulls[unit], total);
      return inner(direction, total);
    },
  };
}

/** Gives the `imposed` trait for any weights on the coefficients of `columns`. Nothing is computed until one is asked for. */
export function imposing(columns: () => Columns, sample: Sample): (contrast: Float64Array) => Imposed {
  let equations: UnitEquations | undefined;
  return (contrast) => {
    equations ??= new UnitEquations(columns(), ownersOf(sample) as Factor);
    return imposedOn(equations, contrast);
  };
}

/** The same for least squares without fixed effects, and weights on its own coefficients. */
export function imposingOn(data: TrainingColumns, sample: Sample): (contrast: Float64Array) => Imposed {
  let ready: ((contrast: Float64Array) => Imposed) | undefined;
  const prepare = (): NonNullable<typeof ready> => {
    const { y, intercept } = data;
    const whitened = whiten(data);
    const basis = whitened.columns.map((column) => column.subarray(0, y.length));
    const { values, scale } = framed(y, intercept);
    project(values, basis);
    const impose = imposing(
      () => ({ columns: [...basis, values], weights: baseWeights(sample.table), factors: [] }),
      sample,
    );
    const equations = new NormalEquations(whitened, 2);
    return (contrast) => impose(equations.toWhitened(contrast).map((weight) => weight * scale));
  };
  return (contrast) => {
    ready ??= prepare();
    return ready(contrast);
  };
}
