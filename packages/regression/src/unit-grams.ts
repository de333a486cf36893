import { type Sample, type UnitFitter, unitCount } from "@redeal/core";
import { rowCount, writeRows } from "@redeal/core/engine";
import { Matrix } from "@redeal/kernels";

/** The most numbers to hold. */
const MOST_PRODUCTS = 10_000_000;

/** Each unit's own Gram matrix, from which that of a resample costs O(units). */
export class UnitGrams {
  readonly #products: Matrix;
  readonly #square: Float64Array;
  readonly #outer: Float64Array;
  /** Where each entry of the lower triangle is in a square matrix. */
  readonly #places: Int32Array;
  readonly #weights: Float64Array;

  /** Those of the first `size` columns, if the units are large enough to repay it. Rows past the table's are in every fit. */
  static of(matrix: Matrix, size: number, sample: Sample, height = sample.table.n): UnitGrams | undefined {
    const count = unitCount(sample);
    const repays = sample.units && 3 * count <= sample.table.n && rowCount(sample, 0, count) === sample.table.n;
    return repays && (count * size * size) / 2 <= MOST_PRODUCTS
      ? new UnitGrams(matrix, size, sample, height)
      : undefined;
  }

  private constructor(
    private readonly matrix: Matrix,
    readonly size: number,
    sample: Sample,
    height: number,
  ) {
    const { stride } = matrix;
    const places: number[] = [];
    for (let a = 0; a < size; a++) for (let b = 0; b <= a; b++) places.push(a * stride + b);
    const count = unitCount(sample);
    const columns = places.map(() => new Float64Array(count + 1));
    const rows = new Int32Array(height);
    for (let unit = 0; unit <= count; unit++) {
      const length = unit < count ? writeRows(sample, unit, unit + 1, rows) : height - sample.table.n;
      if (unit === count) for (let i = 0; i < length; i++) rows[i] = sample.table.n + i;
      const gram = matrix.gramOf(rows, length);
      for (let k = 0; k < places.length; k++) columns[k][unit] = gram[places[k]];
    }
    this.#products = new Matrix(columns);
    this.#places = Int32Array.from(places);
    this.#square = new Float64Array(stride * stride);
    this.#outer = new Float64Array(this.#products.stride);
    this.#weights = new Float64Array(count + 1).fill(1);
  }

  /** The lower triangle of the Gram matrix, given a weight for each unit. */
  gram(weights: Float64Array): Float64Array {
    this.#weights.set(weights);
    const [sums, places, square] = [this.#products.cross(this.#weights), this.#places, this.#square];
    for (let k = 0; k < places.length; k++) square[places[k]] = sums[k];
    return square;
  }

  /** A fitter that uses them. `vectorOf` writes what turns a row of the matrix into the last fit's error, in units of `scale`. */
  fitter(fit: UnitFitter["fit"], vectorOf: (out: Float64Array) => void, scale: number): UnitFitter {
    const { size, matrix } = this;
    const outer = this.#outer;
    return {
      size,
      scale,
      fit,
      squares: (vector) => {
        vectorOf(vector);
        for (let a = 0, k = 0; a < size; a++) {
          for (let b = 0; b < a; b++) outer[k++] = 2 * vector[a] * vector[b];
          outer[k++] = vector[a] * vector[a];
        }
        return this.#products.times(outer);
      },
      row: (row) => matrix.values.subarray(row * matrix.stride, row * matrix.stride + size),
    };
  }
}
