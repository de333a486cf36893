/** 2²⁷ + 1, which splits a double into halves whose products are exact. */
const SPLITTER = 134217729;

const upperHalf = (value: number): number => SPLITTER * value - (SPLITTER * value - value);

/**
 * Sums of products, one for each row, kept as if in twice the working precision.
 *
 * @see Ogita, Rump & Oishi (2005), "Accurate sum and dot product", *SIAM Journal on Scientific Computing* 26, 1955–1988.
 */
export class AccurateSums {
  readonly #sums: Float64Array;
  readonly #errors: Float64Array;

  constructor(rows: number) {
    this.#sums = new Float64Array(rows);
    this.#errors = new Float64Array(rows);
  }

  /** Adds `a` × `b` to a row. */
  add(row: number, a: number, b: number): void {
    const product = a * b;
    const upperA = upperHalf(a);
    const upperB = upperHalf(b);
    const lost =
      upperA * upperB - product + upperA * (b - upperB) + (a - upperA) * upperB + (a - upperA) * (b - upperB);
    const before = this.#sums[row];
    const sum = before + product;
    const added = sum - before;
    this.#sums[row] = sum;
    this.#errors[row] += lost + (before - (sum - added) + (product - added));
  }

  total(row: number): number {
    return this.#sums[row] + this.#errors[row];
  }
}
