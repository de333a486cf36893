import { type Kernels, kernels } from "./module.js";

/** 128 bits that name a family of independent random streams, one for each replicate. */
export type Key = readonly [number, number, number, number];

/** Points the kernels at one part of a key's streams. Long draws take a part for each block. */
export function select(key: Key, part: number): Kernels {
  const wasm = kernels();
  wasm.select(key[0], key[1], key[2], key[3], part);
  return wasm;
}

/** A key that is independent of `key` and of its other children. */
export function childKey(key: Key, label: number): Key {
  const { words, integers } = select(key, -1);
  words(label);
  return [integers[0], integers[1], integers[2], integers[3]];
}

/** Uniform strictly inside (0, 1); exponential with mean 1, or standard normal, in single precision; or Poisson with mean 1. */
export type Law = "uniforms" | "exponentials" | "normals" | "poissons";

/**
 * Fills `out` with independent draws, from the parts of one replicate's stream that start at `part`.
 * Returns the first part that is still unused.
 */
export function fillRandom(law: Law, key: Key, replicate: number, part: number, out: Float64Array): number {
  const { block, firstDoubles, [law]: generate } = kernels();
  let unused = part;
  for (let at = 0; at < out.length; at += block) {
    const count = Math.min(block, out.length - at);
    select(key, unused++);
    generate(replicate, count);
    out.set(firstDoubles(count), at);
  }
  return unused;
}
