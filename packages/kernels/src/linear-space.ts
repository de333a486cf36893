import { binary } from "./linear.generated.js";
import { moduleOf } from "./load.js";

/** The compiled loops. Every argument is an address or a size, as in `assembly/linear-*.ts`, but `scale` and `floor`. */
interface Loops {
  readonly RUN: WebAssembly.Global;
  gram(matrix: number, rows: number, stride: number, weights: number, spare: number, out: number): void;
  readonly LIST: WebAssembly.Global;
  addListed(matrix: number, stride: number, weights: number, listed: number, spare: number, out: number): void;
  gramSingle(matrix: number, rows: number, stride: number, weights: number, spare: number, out: number): void;
  unweighted(
    matrix: number,
    rows: number,
    stride: number,
    weights: number,
    vector: number,
    scale: number,
    out: number,
  ): void;
  times(matrix: number, rows: number, stride: number, vector: number, base: number, out: number): void;
  cross(matrix: number, rows: number, stride: number, weights: number, out: number): void;
  crossSingle(matrix: number, rows: number, stride: number, weights: number, out: number): void;
  setColumn(from: number, count: number, factor: number, shift: number, to: number, stride: number): void;
  transform(matrix: number, rows: number, stride: number, square: number): void;
  factor(matrix: number, stride: number, size: number, floor: number, inverses: number, column: number): number;
  solve(matrix: number, stride: number, size: number, inverses: number, values: number): void;
  substitute(matrix: number, stride: number, size: number, inverses: number, values: number): void;
}

/** A memory, and the loops that work in it. */
export interface Space {
  readonly loops: Loops;
  readonly buffer: ArrayBuffer;
  /** The array that the memory now stands in for. */
  holds?: Float64Array;
}

const PAGE = 65536;
/** The module's own data lies below this address. */
export const START = 8192;
/** Small objects take turns in one memory, since an engine allows only so many. Each larger one has its own. */
export const SHARED_BYTES = 4194304;

let compiled: WebAssembly.Module | undefined;

/** A new memory of at least `bytes`. */
export function newSpace(bytes: number): Space {
  compiled ??= moduleOf(binary);
  const memory = new WebAssembly.Memory({ initial: Math.ceil(bytes / PAGE) });
  const { exports } = new WebAssembly.Instance(compiled, { env: { memory } });
  return { loops: exports as unknown as Loops, buffer: memory.buffer };
}
