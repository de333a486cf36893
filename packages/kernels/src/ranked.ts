import { kernels, type RankKernels } from "./module.js";

/** What the kernels now know. It stays from call to call, since copying it would cost as much as a resample. */
let held: Uint8Array | undefined;

/** Whether so many rows fit the rank kernels. */
export const fitsRanked = (n: number): boolean => n <= kernels().mostRanked;

/** A function that draws `n` of `n` places, keyed by four uniform numbers, and returns the kernels, which then know `known`. */
export function rankedDraws(n: number, known: Float64Array | Int32Array): (random: { next(): number }) => RankKernels {
  const wasm = kernels();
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
