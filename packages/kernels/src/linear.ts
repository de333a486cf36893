import { base64 } from "./linear.generated.js";

interface Loops {
  gram(matrix: number, rows: number, stride: number, weights: number, out: number): void;
  times(matrix: number, rows: number, stride: number, vector: number, base: number, out: number): void;
  cross(matrix: number, rows: number, stride: number, weights: number, out: number): void;
}

interface Space {
  readonly loops: Loops;
  readonly buffer: ArrayBuffer;
  /** The values of the matrix that is in memory. */
  holds?: Float64Array;
}

const PAGE = 65536;
/** The module's own data lies below this address. */
const START = 8192;
/** Small matrices take turns in one memory, since an engine allows only so many. Each larger one has its own. */
const SHARED_BYTES = 4194304;

let compiled: WebAssembly.Module | undefined;
let shared: Space | undefined;

function newSpace(bytes: number): Space {
  compiled ??= new WebAssembly.Module(Uint8Array.from(atob(base64), (character) => character.charCodeAt(0)));
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE) });
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory } });
  return { loops: exports as unknown as Loops, buffer: memory.buffer };
}

/** A matrix that is multiplied many times. Each result is a view that the next call, on any matrix, may overwrite. */
export class Matrix {
  /** The distance between rows, in `values` and in the result of `gram`. */
  readonly stride: number;
  /** The entries by row, and then the offsets. Read only. */
  readonly values: Float64Array;
  readonly #rows: number;
  readonly #space: Space;
  readonly #resident: Float64Array;
  readonly #byRow: Float64Array;
  readonly #byColumn: Float64Array;
  readonly #square: Float64Array;
  readonly #addresses: Readonly<Record<"offsets" | "byRow" | "byColumn" | "square", number>>;

  /** `offsets` are added to the result of `times`. */
  constructor(columns: readonly Float64Array[], offsets?: Float64Array) {
    const rows = columns[0].length;
    const [height, stride] = [(rows + 3) & ~3, (columns.length + 3) & ~3];
    const size = height * (stride + 1);
    const byRow = START + 8 * size;
    const byColumn = byRow + 8 * height;
    const square = byColumn + 8 * stride;
    const bytes = square + 8 * stride * stride;
    shared ??= newSpace(SHARED_BYTES);
    this.#space = bytes > SHARED_BYTES ? newSpace(bytes) : shared;
    this.#addresses = { offsets: START + 8 * height * stride, byRow, byColumn, square };
    this.#rows = rows;
    this.stride = stride;
    const { buffer } = this.#space;
    this.#resident = new Float64Array(buffer, START, size);
    this.#byRow = new Float64Array(buffer, byRow, height);
    this.#byColumn = new Float64Array(buffer, byColumn, stride);
    this.#square = new Float64Array(buffer, square, stride * stride);
    const values = this.#space === shared ? new Float64Array(size) : this.#resident;
    for (let i = 0; i < rows; i++) for (let j = 0; j < columns.length; j++) values[i * stride + j] = columns[j][i];
    if (offsets) values.set(offsets, height * stride);
    this.values = values;
  }

  /** The lower triangle of the sum of weight × row × rowᵀ. Rows past the end of `weights` have weight 1. */
  gram(weights: Float64Array): Float64Array {
    const { byRow, square } = this.#addresses;
    this.#byRow.set(weights);
    if (weights.length < this.#rows) this.#byRow.fill(1, weights.length);
    this.#loops().gram(START, this.#rows, 8 * this.stride, byRow, square);
    return this.#square;
  }

  /** Each row's inner product with `vector`, which has `stride` entries, plus its offset. Padding follows. */
  times(vector: Float64Array): Float64Array {
    const { byColumn, offsets, byRow } = this.#addresses;
    this.#byColumn.set(vector);
    this.#loops().times(START, this.#rows, 8 * this.stride, byColumn, offsets, byRow);
    return this.#byRow;
  }

  /** The sum of weight × row. Rows past the end of `weights` have none. */
  cross(weights: Float64Array): Float64Array {
    const { byRow, byColumn } = this.#addresses;
    this.#byRow.fill(0, weights.length).set(weights);
    this.#loops().cross(START, this.#rows, 8 * this.stride, byRow, byColumn);
    return this.#byColumn;
  }

  #loops(): Loops {
    const space = this.#space;
    if (space === shared && space.holds !== this.values) {
      this.#resident.set(this.values);
      space.holds = this.values;
    }
    return space.loops;
  }
}
