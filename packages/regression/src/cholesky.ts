/** A symmetric matrix as L D Lᵀ. A column that depends on earlier ones is dropped, and gets 0 in every solution. */
export class Cholesky {
  /** The number of columns that were dropped. */
  dropped = 0;
  /** The smallest pivot that was kept. */
  smallest = 0;
  #size = 0;
  readonly #lower: Float64Array;
  /** 1 / D, or 0 for a dropped column. */
  readonly #inverse: Float64Array;
  readonly #row: Float64Array;

  constructor(private readonly most: number) {
    this.#lower = new Float64Array(most * most);
    this.#inverse = new Float64Array(most);
    this.#row = new Float64Array(most);
  }

  /** Factors the lower triangle of the first `size` rows of `matrix`, dropping pivots of `floor` or less. */
  factor(matrix: Float64Array, stride: number, size: number, floor: number): void {
    const { most } = this;
    const lower = this.#lower;
    const inverse = this.#inverse;
    const row = this.#row;
    let dropped = 0;
    let smallest = Number.POSITIVE_INFINITY;
    for (let i = 0; i < size; i++) {
      let pivot = matrix[i * stride + i];
      for (let j = 0; j < i; j++) {
        let rest = matrix[i * stride + j];
        for (let m = 0, at = j * most; m < j; m++) rest -= row[m] * lower[at + m];
        row[j] = rest;
        const entry = rest * inverse[j];
        lower[i * most + j] = entry;
        pivot -= rest * entry;
      }
      inverse[i] = pivot > floor ? 1 / pivot : 0;
      if (!(pivot > floor)) dropped++;
      else if (pivot < smallest) smallest = pivot;
    }
    this.#size = size;
    this.dropped = dropped;
    this.smallest = smallest;
  }

  /** Replaces the right-hand side `values` with the solution. */
  solve(values: Float64Array): void {
    const { most } = this;
    const lower = this.#lower;
    const size = this.#size;
    for (let i = 1; i < size; i++) {
      let rest = values[i];
      for (let m = 0, at = i * most; m < i; m++) rest -= lower[at + m] * values[m];
      values[i] = rest;
    }
    for (let i = 0; i < size; i++) values[i] *= this.#inverse[i];
    this.#substitute(values, size - 1);
  }

  /** If column `j` was dropped, writes a vector that the matrix sends to zero, whose last entry is a 1 at `j`. */
  nullVector(j: number, out: Float64Array): boolean {
    if (this.#inverse[j] !== 0) return false;
    out.fill(0)[j] = 1;
    this.#substitute(out, j);
    return true;
  }

  #substitute(values: Float64Array, last: number): void {
    const { most } = this;
    const lower = this.#lower;
    for (let i = last; i > 0; i--) {
      const value = values[i];
      for (let m = 0, at = i * most; m < i; m++) values[m] -= lower[at + m] * value;
    }
  }
}
