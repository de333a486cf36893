import { times } from "@redeal/core/engine";
import { addColumns, Cholesky, Matrix, sumOf } from "@redeal/kernels";
import { Demeaner } from "./demean.js";
import { type Factor, isNested, totalsOf } from "./factors.js";

/** The most numbers to hold. */
export const MOST_PRODUCTS = 16_000_000;
/** A dummy has a length of at most 1. At this pivot, the others add up to it. */
const LOST_DUMMY = 1e-9;

/** Weighted columns, already demeaned by the factors. The last is the target. */
export interface Columns {
  readonly columns: readonly Float64Array[];
  readonly weights: Float64Array;
  readonly factors: readonly Factor[];
}

/** Where entry (a, b ≤ a) of a symmetric matrix is, in its lower triangle by rows. */
export const placeOf = (a: number, b: number): number => (a * (a + 1)) / 2 + b;

/** How many dummies the factors that cross the units have. */
export const dummiesOf = (factors: readonly Factor[], units: Factor): number =>
  factors.reduce((sum, factor) => sum + (isNested(factor, units) ? 0 : factor.count), 0);

/**
 * Each unit's Gram matrix, by entry: of the dummies that cross the units, and then of the columns. A level that is nested
 * in a unit has the same mean however often that is drawn, so it is gone for good. One dummy exists at a time.
 */
export function productsOf({ columns, weights, factors }: Columns, units: Factor): Float64Array[] {
  const nested = factors.filter((factor) => isNested(factor, units));
  const crossed = factors.filter((factor) => !nested.includes(factor));
  const cells = crossed.map(({ codes, count }) => ({
    codes: codes.map((code, row) => code * units.count + units.codes[row]),
    count: count * units.count,
  }));
  const scales = crossed.map((factor) => totalsOf(factor, weights).map((total) => total && total ** -0.5));
  const products: Float64Array[] = [];
  /** Adds a column's products with the first `most` dummies. */
  const withDummies = (column: Float64Array, most: number): void => {
    const end = products.length + most;
    for (let f = 0; f < cells.length && products.length < end; f++) {
      const totals = totalsOf(cells[f], weights, column);
      for (let level = 0; level < crossed[f].count && products.length < end; level++) {
        const own = totals.slice(level * units.count, (level + 1) * units.count);
        for (let unit = 0; unit < own.length; unit++) own[unit] *= scales[f][level];
        products.push(own);
      }
    }
  };
  const demeaner = crossed.length > 0 ? new Demeaner(nested).weigh(weights) : undefined;
  const spare = new Float64Array(weights.length);
  let dummies = 0;
  for (const [f, { codes, count }] of crossed.entries()) {
    for (let level = 0; level < count; level++) {
      mark(spare, codes, level, scales[f][level]);
      demeaner?.demean(spare);
      withDummies(spare, ++dummies);
    }
  }
  for (const [a, column] of columns.entries()) {
    withDummies(column, dummies);
    times(column, weights, spare);
    for (let b = 0; b <= a; b++) products.push(totalsOf(units, spare, columns[b]));
  }
  return products;
}

function mark(column: Float64Array, codes: Int32Array, level: number, value: number): void {
  for (let i = 0; i < codes.length; i++) column[i] = codes[i] === level ? value : 0;
}

/** Each unit's share of the dummies' products, if it has one share of them all, as in a balanced panel. */
function sharesOf(products: readonly Float64Array[], dummies: number): Float64Array | undefined {
  const shares = new Float64Array(products[0].length);
  for (let a = 0; a < dummies; a++) addColumns(shares, [products[placeOf(a, a)]], [1]);
  const trace = sumOf(shares);
  for (let unit = 0; unit < shares.length; unit++) shares[unit] /= trace;
  for (let k = 0; k < placeOf(dummies, 0); k++) {
    for (let unit = 0, total = sumOf(products[k]); unit < shares.length; unit++)
      if (!(Math.abs(products[k][unit] - shares[unit] * total) <= 1e-12 / shares.length)) return undefined;
  }
  return shares;
}

/** The Gram matrix of the demeaned columns in a resample of whole units, in O(units). */
export class UnitProducts {
  readonly #matrix: Matrix;
  readonly #width: number;
  readonly #gram: Float64Array;
  readonly #cholesky: Cholesky;
  readonly #square: Float64Array;
  readonly #solved: Float64Array;
  /** How many of the dummies' products the matrix lacks: its first column is then the units' shares, and one factor serves. */
  readonly #skipped: number | undefined;

  constructor(
    given: Columns,
    units: Factor,
    private readonly dummies: number,
  ) {
    const products = productsOf(given, units);
    const shares = dummies > 0 ? sharesOf(products, dummies) : undefined;
    this.#matrix = new Matrix(shares ? [shares, ...products.slice(placeOf(dummies, 0))] : products);
    this.#skipped = shares && placeOf(dummies, 0) - 1;
    this.#width = given.columns.length;
    this.#gram = new Float64Array(this.#width ** 2);
    this.#solved = new Float64Array((dummies + 2) & ~1);
    this.#square = new Float64Array(this.#solved.length ** 2);
    this.#cholesky = new Cholesky(this.#solved.length);
    if (shares) this.#factor(Float64Array.from(products, (entries) => sumOf(entries)));
  }

  #factor(sums: Float64Array): void {
    const [square, stride] = [this.#square, this.#solved.length];
    for (let a = 0, k = 0; a < this.dummies; a++) for (let b = 0; b <= a; b++) square[a * stride + b] = sums[k++];
    this.#cholesky.factor(square, this.dummies, LOST_DUMMY);
  }

  /** The lower triangle, given a weight for each unit. */
  gram(weights: Float64Array): Float64Array {
    return this.#reduce(this.#matrix.cross(weights));
  }

  /** A function that gives it with 1 less on one unit's weight. */
  without(weights: Float64Array): (unit: number) => Float64Array {
    const { values, stride } = this.#matrix;
    const all = this.#matrix.cross(weights).slice();
    const rest = all.slice();
    return (unit) => {
      for (let k = 0; k < stride; k++) rest[k] = all[k] - values[unit * stride + k];
      return this.#reduce(rest);
    };
  }

  /** Takes the dummies out of the columns' products. One that the resample lacks, or that others add up to, is skipped. */
  #reduce(sums: Float64Array): Float64Array {
    const { dummies } = this;
    const [width, gram, solved, skipped] = [this.#width, this.#gram, this.#solved, this.#skipped ?? 0];
    if (dummies > 0 && this.#skipped === undefined) this.#factor(sums);
    const inverse = this.#skipped === undefined ? 1 : sums[0] > LOST_DUMMY ? 1 / sums[0] : 0;
    for (let b = 0; b < width - 1; b++) {
      for (let k = 0, from = placeOf(dummies + b, 0) - skipped; k < dummies; k++) solved[k] = inverse * sums[from + k];
      if (dummies > 0) this.#cholesky.solve(solved);
      for (let a = b; a < width; a++) {
        const from = placeOf(dummies + a, 0) - skipped;
        let left = sums[from + dummies + b];
        for (let k = 0; k < dummies; k++) left -= solved[k] * sums[from + k];
        gram[a * width + b] = left;
      }
    }
    return gram;
  }
}
