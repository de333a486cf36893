import { instanceOf, moduleOf } from "./load.js";
import { binary } from "./wasm.generated.js";

interface Exports {
  select(k0: number, k1: number, k2: number, k3: number, part: number): void;
  words(index: number): void;
  uniforms(replicate: number, count: number): void;
  exponentials(replicate: number, count: number): void;
  normals(replicate: number, count: number): void;
  poissons(replicate: number, count: number): void;
  poissonRows(k0: number, k1: number, k2: number, k3: number, rows: number, features: number, count: number): void;
  blockIndices(replicate: number, size: number, rest: number, remaining: number, base: number): number;
  blockCounts(replicate: number, size: number, rest: number, remaining: number, cells: number): number;
  heapCounts(first: number, count: number, heaps: number, rest: number): void;
  wideIndices(replicate: number, size: number, count: number, base: number): void;
  blockSums(first: number, count: number, size: number, rest: number, tiles: number): void;
  pickValues(count: number): void;
  dot(count: number, weighted: boolean): number;
  blend(count: number, keep: boolean, factor: number, shift: number): void;
  survey(count: number): void;
  powers(count: number, origin: number, unit: number, cut: number): void;
}

/** The compiled loops, with views of the regions that `assembly/memory.ts` lays out. */
export interface Kernels extends Exports {
  readonly block: number;
  /** Doubles in one tile. */
  readonly tile: number;
  readonly maxTiles: number;
  readonly maxBatch: number;
  /** Where the input of `poissonRows` starts in `doubles`. */
  readonly rowsAt: number;
  readonly doubles: Float64Array;
  readonly remaining: Int32Array;
  readonly tiles: Float64Array;
  /** The same memory, for the sizes of heaps and the cells of rows. */
  readonly sizes: Int32Array;
  readonly cells: Uint16Array;
  readonly integers: Int32Array;
  /** The first `count` of `doubles` or `integers`. Views are kept, as making one costs as much as 50 draws. */
  firstDoubles(count: number): Float64Array;
  firstIntegers(count: number): Int32Array;
  /** The first `count` results of `pickValues`. */
  firstPicked(count: number): Float64Array;
}

function heads<T extends Float64Array | Int32Array>(array: T): (count: number) => T {
  const views: (T | undefined)[] = new Array(4096).fill(undefined);
  return (count) => {
    const place = count & 4095;
    if (views[place]?.length !== count) views[place] = array.subarray(0, count) as T;
    return views[place] as T;
  };
}

function instantiate(): Kernels {
  const { exports, buffer, constant } = instanceOf(moduleOf(binary));
  const doubles = new Float64Array(buffer, constant("OUT"));
  const integers = new Int32Array(buffer, constant("OUT"));
  return {
    ...(exports as unknown as Exports),
    block: constant("BLOCK"),
    tile: constant("TILE") / 8,
    maxTiles: constant("MAX_TILES"),
    maxBatch: constant("MAX_BATCH"),
    rowsAt: (constant("ROWS") - constant("OUT")) / 8,
    remaining: new Int32Array(buffer, constant("REMAINING")),
    tiles: new Float64Array(buffer, constant("TILES")),
    sizes: new Int32Array(buffer, constant("TILES")),
    cells: new Uint16Array(buffer, constant("TILES")),
    doubles,
    integers,
    firstDoubles: heads(doubles),
    firstIntegers: heads(integers),
    firstPicked: heads(new Float64Array(buffer, constant("PICKED"))),
  };
}

let instance: Kernels | undefined;

/** The one instance, compiled on first use. */
export function kernels(): Kernels {
  instance ??= instantiate();
  return instance;
}
