import { drawSequence, drawValues, fillRandom, type Key, type Law, MOST_VALUES, type Urn } from "@redeal/kernels";
import seedrandom from "seedrandom/seedrandom.js";
import { invalidOption } from "../messages/checks.js";

/** What fixes a run's randomness. The number 1 and the text "1" are the same seed. */
export type Seed = number | string;

/** The seed to use and report: the user's, or a new one. */
export function chooseSeed(seed: Seed | undefined): Seed {
  if (seed === undefined) return crypto.getRandomValues(new Uint32Array(1))[0];
  if (typeof seed === "string" || Number.isFinite(seed)) return seed;
  throw invalidOption({ option: "seed" }, "be a finite number or a string", seed);
}

/** The key from which all of a run's streams derive. */
export function keyOf(seed: Seed): Key {
  // ARC4 repeats a short key, so "1" and "11" would be one seed without the terminator. It also reads only
  // the low byte of each character, hence the JSON with every other character escaped.
  const text = JSON.stringify(String(seed)).replace(/[^ -~]/g, (other) => `\\${other.charCodeAt(0)};`);
  const { int32 } = seedrandom(`${text}\0`);
  return [int32(), int32(), int32(), int32()];
}

/** Numbers that `next` fetches at a time. */
const BUFFERED = 128;
const EMPTY = new Float64Array(0);

/** One stream of random numbers. It depends only on its key and index, never on what ran before. */
export class Random {
  readonly #key: Key;
  #index: number;
  #part = 0;
  #buffer: Float64Array = EMPTY;
  #used = BUFFERED;

  constructor(key: Key, index = 0) {
    this.#key = key;
    this.#index = index;
  }

  /** Moves to the start of another stream of the same key. */
  restart(index: number): this {
    this.#index = index;
    this.#part = 0;
    this.#used = BUFFERED;
    return this;
  }

  /** A uniform number strictly between 0 and 1. For a library that takes a source, pass `() => random.next()`. */
  next(): number {
    if (this.#used === BUFFERED) this.#refill();
    return this.#buffer[this.#used++];
  }

  #refill(): void {
    this.#buffer = this.fill(this.#buffer === EMPTY ? new Float64Array(BUFFERED) : this.#buffer);
    this.#used = 0;
  }

  /** A whole number from 0 to `size - 1`. */
  integer(size: number): number {
    return Math.floor(this.next() * size);
  }

  /** Fills `out` with draws from a law, much faster than one `next()` for each. */
  fill(out: Float64Array, law: Law = "uniforms"): Float64Array {
    this.#part = fillRandom(law, this.#key, this.#index, this.#part, out);
    return out;
  }

  /** Fills `out` with whole numbers from 0 to `size - 1`, much faster than one `integer()` for each. */
  integers(size: number, out: Int32Array): Int32Array {
    drawSequence(this.#urn(size, out.length), this.#index, out, 0);
    return out;
  }

  #urn(size: number, draws: number): Urn {
    const key = this.#key;
    // The kernels hash a key, so any change to it gives other streams.
    return {
      key: [key[0] + ++this.#part, key[1] + this.#part, key[2] - this.#part, key[3] ^ this.#part],
      start: 0,
      size,
      draws,
    };
  }

  /** Fills `out` with independent picks from `values`. */
  pick(values: Float64Array, out: Float64Array): Float64Array {
    if (values.length > MOST_VALUES) {
      this.fill(out);
      for (let i = 0; i < out.length; i++) out[i] = values[Math.floor(out[i] * values.length)];
    } else {
      drawValues(this.#urn(values.length, out.length), this.#index, values, out);
    }
    return out;
  }

  /** Puts a random choice of `count` of the values first, in random order (Fisher–Yates). */
  shuffle<T extends Int32Array | Float64Array>(values: T, count = values.length): T {
    for (let i = 0; i < count; i++) {
      const j = i + this.integer(values.length - i);
      const held = values[i];
      values[i] = values[j];
      values[j] = held;
    }
    return values;
  }
}
