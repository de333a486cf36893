import { newSpace, SHARED_BYTES, type Space, START } from "./linear-space.js";

let shared: Space | undefined;

/** Rows that are filled in while they are in cache. */
const BLOCK = 1024;

/** A column, each of whose values is to be multiplied by `factor` and then have `shift` added. */
export interface Rescaled {
  /** The column as it is. */
  readonly values: Float64Array;
  /** What each value is multiplied by. */
  readonly factor: number;
  /** What is then added. */
  readonly shift: number;
}

/** A matrix that is multiplied many times. Each result is a view that the next call, on any matrix, may overwrite. */
export class Matrix {
  /** The distance between rows, in `values` and in the result of `gram`. */
  readonly stride: number;
  /** The entries by row, and then the offsets. Read only. */
  readonly values: Float64Array;
  readonly #rows: number;
  #copied = false;
  readonly #space: Space;
  readonly #resident: Float64Array;
  readonly #byRow: Float64Array;
  readonly #byColumn: Float64Array;
  readonly #square: Float64Array;
  readonly #spare: Float64Array;
  readonly #addresses: Readonly<Record<"offsets" | "single" | "byRow" | "byColumn" | "square" | "spare", number>>;

  /** `offsets` are added to the result of `times`. With `single`, it has room for the copy in single precision that `rough` reads. */
  constructor(
    given: readonly (Float64Array | Rescaled)[],
    offsets?: Float64Array,
    /** Whether it has room for a copy in single precision. */
    readonly single = false,
  ) {
    const columns = given.map((column) => ("factor" in column ? column : { values: column, factor: 1, shift: 0 }));
    const rows = columns[0].values.length;
    const [height, stride] = [(rows + 3) & ~3, (columns.length + 3) & ~3];
    const doubles = height * (stride + 1);
    const size = doubles + (single ? (height * stride) / 2 : 0);
    const byRow = START + 8 * size;
    const byColumn = byRow + 8 * height;
    const square = byColumn + 8 * stride;
    const spare = square + 8 * stride * stride;
    shared ??= newSpace(SHARED_BYTES);
    const bytes = spare + 8 * Math.max(shared.loops.RUN.value * stride, 2 * height + 2);
    this.#space = bytes > SHARED_BYTES ? newSpace(bytes) : shared;
    this.#addresses = {
      offsets: START + 8 * height * stride,
      single: START + 8 * doubles,
      byRow,
      byColumn,
      square,
      spare,
    };
    this.#rows = rows;
    this.stride = stride;
    const { buffer } = this.#space;
    this.#resident = new Float64Array(buffer, START, size);
    this.#byRow = new Float64Array(buffer, byRow, height);
    this.#byColumn = new Float64Array(buffer, byColumn, stride);
    this.#square = new Float64Array(buffer, square, stride * stride);
    this.#spare = new Float64Array(buffer, spare, 2 * height + 2);
    const { loops } = this.#space;
    if (this.#space === shared) this.#resident.fill(0);
    for (let first = 0; first < rows; first += BLOCK) {
      const count = Math.min(BLOCK, rows - first);
      for (const [j, { values, factor, shift }] of columns.entries()) {
        this.#spare.set(values.subarray(first, first + count));
        loops.setColumn(spare, count, factor, shift, START + 8 * (first * stride + j), 8 * stride);
      }
    }
    if (offsets) this.#resident.set(offsets, height * stride);
    this.values = this.#space === shared ? this.#resident.slice() : this.#resident;
    this.#space.holds = this.values;
  }

  /** Multiplies the matrix by an upper triangular one, whose rows are `stride` apart. Call it before anything `rough`. */
  transform(triangle: Float64Array): void {
    this.#square.set(triangle);
    this.#loops().transform(START, this.#rows, 8 * this.stride, this.#addresses.square);
    if (this.values !== this.#resident) this.values.set(this.#resident);
  }

  /** Replaces the offsets. */
  setOffsets(offsets: Float64Array): void {
    this.#loops();
    for (const each of new Set([this.values, this.#resident])) each.set(offsets, this.#byRow.length * this.stride);
  }

  /**
   * The lower triangle of the sum of weight × row × rowᵀ. Rows past the end of `weights` have weight 1. If `rough`, it
   * comes from the copy in single precision.
   */
  gram(weights: Float64Array, rough = false): Float64Array {
    const { byRow, spare, square, single } = this.#addresses;
    this.#byRow.set(weights);
    for (let i = weights.length; i < this.#byRow.length; i++) this.#byRow[i] = 1;
    if (rough) this.#singleLoops().gramSingle(single, this.#rows, 4 * this.stride, byRow, spare, square);
    else this.#loops().gram(START, this.#rows, 8 * this.stride, byRow, spare, square);
    return this.#square;
  }

  /** Like `gram`, over some rows only, once each. */
  gramOf(rows: Int32Array, count: number): Float64Array {
    const { spare, square } = this.#addresses;
    const loops = this.#loops();
    const list = new Int32Array(this.#space.buffer, loops.LIST.value, loops.RUN.value);
    this.#square.fill(0);
    for (let first = 0; first < count; first += list.length) {
      const length = Math.min(list.length, count - first);
      list.set(rows.subarray(first, first + length));
      loops.addListed(START, 8 * this.stride, 0, loops.LIST.value + 4 * length, spare, square);
    }
    return this.#square;
  }

  /** Each row's inner product with `vector`, which has `stride` entries, and its offset if `offset`. Padding follows. */
  times(vector: Float64Array, offset = true): Float64Array {
    const { byColumn, offsets, byRow } = this.#addresses;
    this.#byColumn.set(vector);
    if (!offset) this.#byRow.fill(0);
    this.#loops().times(START, this.#rows, 8 * this.stride, byColumn, offset ? offsets : byRow, byRow);
    return this.#byRow;
  }

  /**
   * For the rows that had no weight in `gram`, which must be the last call: the sum of the squares of their inner
   * products with `vector`, their number, and then each one's index and its product times `scale`.
   */
  unweighted(vector: Float64Array, scale: number): Float64Array {
    const { byRow, byColumn, spare } = this.#addresses;
    this.#byColumn.set(vector);
    this.#loops().unweighted(START, this.#rows, 8 * this.stride, byRow, byColumn, scale, spare);
    return this.#spare;
  }

  /** The sum of weight × row, `rough` as in `gram`. Rows past the end of `weights` have none. */
  cross(weights: Float64Array, rough = false): Float64Array {
    const { byRow, byColumn, single } = this.#addresses;
    this.#byRow.set(weights);
    for (let i = weights.length; i < this.#byRow.length; i++) this.#byRow[i] = 0;
    if (rough) this.#singleLoops().crossSingle(single, this.#rows, 4 * this.stride, byRow, byColumn);
    else this.#loops().cross(START, this.#rows, 8 * this.stride, byRow, byColumn);
    return this.#byColumn;
  }

  /** The loops, once the copy in single precision has been made. */
  #singleLoops(): Space["loops"] {
    if (!this.#copied) {
      const { values } = this;
      const length = this.#byRow.length * this.stride;
      new Float32Array(values.buffer, values.byteOffset + this.#addresses.single - START).set(
        values.subarray(0, length),
      );
      this.#copied = true;
      if (this.#space.holds === values) this.#space.holds = undefined;
    }
    return this.#loops();
  }

  #loops(): Space["loops"] {
    const space = this.#space;
    if (space === shared && space.holds !== this.values) {
      this.#resident.set(this.values);
      space.holds = this.values;
    }
    return space.loops;
  }
}
