import { newSpace, SHARED_BYTES, type Space, START } from "./linear-space.js";

let shared: Space | undefined;

/** A symmetric matrix as L D Lᵀ. A column that depends on earlier ones is dropped, and gets 0 in every solution. */
export class Cholesky {
  /** The number of columns that were dropped. */
  dropped = 0;
  /** The smallest pivot that was kept. */
  smallest = 0;
  #size = 0;
  readonly #space: Space;
  /** The factor and then 1 / D: in memory, and where they wait while another has its turn. */
  readonly #resident: Float64Array;
  readonly #saved: Float64Array;
  readonly #vector: Float64Array;
  readonly #inverses: number;
  readonly #values: number;

  /** Matrices have `stride` rows of that length, which is even, and vectors have that length. */
  constructor(private readonly stride: number) {
    const length = stride * (stride + 1);
    this.#inverses = START + 8 * stride * stride;
    this.#values = START + 8 * length;
    const bytes = this.#values + 8 * stride;
    shared ??= newSpace(SHARED_BYTES);
    this.#space = bytes > SHARED_BYTES ? newSpace(bytes) : shared;
    this.#resident = new Float64Array(this.#space.buffer, START, length);
    this.#saved = new Float64Array(length);
    this.#vector = new Float64Array(this.#space.buffer, this.#values, stride);
  }

  /** Factors the lower triangle of the first `size` rows of `matrix`, dropping pivots of `floor` or less. */
  factor(matrix: Float64Array, size: number, floor: number): void {
    const loops = this.#loops();
    this.#resident.set(matrix);
    this.#size = size;
    this.smallest = loops.factor(START, 8 * this.stride, 8 * size, floor, this.#inverses, this.#values);
    this.dropped = this.#vector[0] | 0;
  }

  /** Replaces the right-hand side `values` with the solution. */
  solve(values: Float64Array): void {
    const loops = this.#loops();
    this.#vector.set(values);
    loops.solve(START, 8 * this.stride, 8 * this.#size, this.#inverses, this.#values);
    values.set(this.#vector);
  }

  /** If column `j` was dropped, a vector that the matrix sends to zero, whose last nonzero entry is a 1 at `j`. */
  nullVector(j: number): Float64Array | undefined {
    const loops = this.#loops();
    if (this.#resident[this.stride * this.stride + j] !== 0) return undefined;
    this.#vector.fill(0)[j] = 1;
    loops.substitute(START, 8 * this.stride, 8 * (j + 1), this.#inverses, this.#values);
    return this.#vector;
  }

  #loops(): Space["loops"] {
    const space = this.#space;
    if (space.holds !== this.#saved) {
      space.holds?.set(new Float64Array(space.buffer, START, space.holds.length));
      this.#resident.set(this.#saved);
      space.holds = this.#saved;
    }
    return space.loops;
  }
}
