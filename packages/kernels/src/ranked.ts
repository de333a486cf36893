import { instanceOf, moduleOf } from "./load.js";
import { binary } from "./ranks.generated.js";

/** The loops of `assembly/ranks.ts`, and their results. */
export interface RankKernels {
  /** Writes the running totals of the first `n` counts to `totals`. */
  accumulate(n: number): void;
  /** The sum of the known values at the places from `first` up to `last`, each times its count. */
  countedSum(first: number, last: number): number;
  /** The drawn pairs in which a place marked −1 comes after one marked 0. Leaves the number of the latter in `doubles`. */
  orderedPairs(n: number): number;
  /** Writes to `doubles` the sums of the products and the squares of two ranks. Their ties end at `between` and `end`. */
  rankMoments(n: number, between: number, end: number): void;
  /** How often each place was drawn. */
  readonly counts: Int32Array;
  /** The running totals that `accumulate` wrote. */
  readonly totals: Int32Array;
  /** The results that a loop does not return. */
  readonly doubles: Float64Array;
}

interface Loaded extends RankKernels {
  select(k0: number, k1: number, k2: number, k3: number, part: number): void;
  countPlaces(n: number): void;
  readonly known: Uint8Array;
}

let loaded: Loaded | undefined;
/** What the kernels now know. It stays from call to call, since copying it would cost as much as a resample. */
let held: Uint8Array | undefined;

function load(): Loaded {
  const { exports, buffer, constant } = instanceOf(moduleOf(binary));
  return {
    ...(exports as Loaded),
    counts: new Int32Array(buffer, constant("COUNTS")),
    totals: new Int32Array(buffer, constant("TOTALS")),
    known: new Uint8Array(buffer, constant("KNOWN")),
    doubles: new Float64Array(buffer, constant("OUT")),
  };
}

/** Whether so many rows fit the rank kernels' memory. */
export const fitsRanked = (n: number): boolean => n <= 131072;

/** A function that draws `n` of `n` places, keyed by four uniform numbers, and returns the kernels, which then know `known`. */
export function rankedDraws(n: number, known: Float64Array | Int32Array): (random: { next(): number }) => RankKernels {
  loaded ??= load();
  const wasm = loaded;
  const bytes = new Uint8Array(known.buffer, known.byteOffset, known.byteLength);
  const word = (random: { next(): number }): number => (random.next() * 2 ** 32) | 0;
  return (random) => {
    if (held !== bytes) wasm.known.set(bytes);
    held = bytes;
    wasm.select(word(random), word(random), word(random), word(random), 0);
    wasm.countPlaces(n);
    return wasm;
  };
}
