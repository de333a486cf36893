import { addColumns } from "@redeal/kernels";
import { counting, gather } from "./table.js";

/** The units of a sample, sorted into kinds that are equal within their stratum. */
export interface Kinds {
  /** A unit of each kind. */
  readonly firsts: Int32Array;
  /** How many units are of each kind. */
  readonly sizes: Int32Array;
  /** The boundaries of the strata among the kinds. In each, the kinds of at least {@link HEAP} units come first. */
  readonly strata: Int32Array;
  /** The kind of each unit. */
  codes(): Int32Array;
}

/** One binomial draw costs as much as drawing about this many units. */
export const HEAP = 64;
/** With fewer units than this, there is little to gain. */
const FEW = 128;
const CHUNK = 1024;

const chunkOf = (keys: Float64Array): { keys: Float64Array; halves: Int32Array; found: Int32Array } => ({
  keys,
  halves: new Int32Array(keys.buffer),
  found: new Int32Array(CHUNK),
});
/** The keys of some units, as numbers and as bits, and the kinds that they are found to have. */
const CHUNKS = /* @__PURE__ */ chunkOf(new Float64Array(CHUNK));

/** Columns are mixed into one key by these. Units that only share a key are caught by comparing them. */
const factorOf = (j: number): number => (j === 0 ? 1 : Math.sin(j) + 1.5);

/** Whether a scattered few of the units repeat as they would if each had about `copies` equals. */
function repeats(columns: readonly Float64Array[], copies: number): boolean {
  const n = columns[0].length;
  const looks = Math.min(n >> 1, Math.ceil(8 * Math.sqrt(n / copies)));
  const seen = new Set<number>();
  for (let k = 0; k < looks; k++) {
    const unit = Math.floor(((k + ((k * Math.SQRT2) % 1)) * n) / looks);
    seen.add(columns.reduce((key, column, j) => key + factorOf(j) * column[unit], 0));
  }
  return looks - seen.size >= Math.min(looks / 4, 16);
}

/** Whole numbers differ only in their top bits. */
const hashOf = (bits: number): number => Math.imul(bits ^ (bits >>> 14), 0x9e3779b1);

function grown<T extends Int32Array | Float64Array>(values: T, into: T): T {
  into.set(values);
  return into;
}

/** An open hash table of the kinds that have been met. */
class Sorter {
  count = 0;
  firsts = new Int32Array(2 * CHUNK);
  sizes = new Int32Array(2 * CHUNK);
  #keys = new Float64Array(2 * CHUNK);
  /** One more than a kind. Those of earlier strata count as empty. */
  #slots = new Int32Array(4 * CHUNK);

  /** Sets `found` to the kinds of the first `length` of `keys`, which are the units from `start` on. */
  sort(start: number, length: number, least: number): void {
    if (this.count + length > this.firsts.length) this.#grow(least);
    const { firsts, sizes } = this;
    const { keys, halves, found } = CHUNKS;
    const known = this.#keys;
    const slots = this.#slots;
    const mask = slots.length - 1;
    const shift = Math.clz32(slots.length) + 1;
    for (let i = 0; i < length; i++) {
      let slot = hashOf(halves[2 * i] ^ halves[2 * i + 1]) >>> shift;
      let kind = slots[slot] - 1;
      while (kind >= least && known[kind] !== keys[i]) {
        slot = (slot + 1) & mask;
        kind = slots[slot] - 1;
      }
      if (kind < least) {
        kind = this.count++;
        slots[slot] = kind + 1;
        known[kind] = keys[i];
        firsts[kind] = start + i;
      }
      sizes[kind]++;
      found[i] = kind;
    }
  }

  #grow(least: number): void {
    const room = 4 * this.firsts.length;
    this.firsts = grown(this.firsts, new Int32Array(room));
    this.sizes = grown(this.sizes, new Int32Array(room));
    this.#keys = grown(this.#keys, new Float64Array(room));
    this.#slots = new Int32Array(2 * room);
    const bits = new Int32Array(this.#keys.buffer);
    for (let kind = least; kind < this.count; kind++) {
      let slot = hashOf(bits[2 * kind] ^ bits[2 * kind + 1]) >>> Math.clz32(room);
      while (this.#slots[slot] > 0) slot = (slot + 1) & (2 * room - 1);
      this.#slots[slot] = kind + 1;
    }
  }
}

/** Whether the units from `start` on have the values of the first of their kinds. */
function agree(column: Float64Array, firsts: Int32Array, found: Int32Array, start: number, length: number): boolean {
  for (let i = 0; i < length; i++) if (column[start + i] !== column[firsts[found[i]]]) return false;
  return true;
}

/** Sorts the units, in the order in which their kinds are met. Gives up past `most` kinds, or if unequal units share a key. */
function sortUnits(
  columns: readonly Float64Array[],
  strata: Int32Array,
  most: number,
  codes: Int32Array,
): [Sorter, Int32Array] | undefined {
  const { keys, found } = CHUNKS;
  const others = columns.slice(1);
  const factors = others.map((_, j) => factorOf(j + 1));
  const [sorter, bounds] = [new Sorter(), new Int32Array(strata.length)];
  for (let h = 0; h + 1 < strata.length; h++) {
    for (let start = strata[h]; start < strata[h + 1]; start += CHUNK) {
      const length = Math.min(CHUNK, strata[h + 1] - start);
      keys.set(columns[0].subarray(start, start + length));
      if (others.length > 0) addColumns(keys.subarray(0, length), others, factors, start);
      sorter.sort(start, length, bounds[h]);
      if (sorter.count > most) return undefined;
      if (columns.length > 1 && !columns.every((column) => agree(column, sorter.firsts, found, start, length)))
        return undefined;
      codes.set(found.subarray(0, length), start);
    }
    bounds[h + 1] = sorter.count;
  }
  return [sorter, bounds];
}

/**
 * The kinds of units that have these values, if they are at most three quarters as many, and a quick look suggests that many units
 * have about `copies` equals. Continuous data costs only that look, which is O(√n).
 */
export function kindsOf(columns: readonly Float64Array[], strata: Int32Array, copies: number): Kinds | undefined {
  const n = columns[0]?.length ?? 0;
  if (n < FEW || !repeats(columns, copies)) return undefined;
  const met = new Int32Array(n);
  const sorted = sortUnits(columns, strata, 0.75 * n, met);
  if (!sorted) return undefined;
  const [{ count, firsts, sizes }, bounds] = sorted;
  const [order, places] = [counting(count), new Int32Array(count)];
  for (let h = 0, at = 0; h + 1 < bounds.length; h++) {
    for (const heap of [true, false]) {
      for (let kind = bounds[h]; kind < bounds[h + 1]; kind++) {
        if (sizes[kind] >= HEAP !== heap) continue;
        places[kind] = at;
        order[at++] = kind;
      }
    }
  }
  let codes: Int32Array | undefined;
  return {
    firsts: order.map((kind) => firsts[kind]),
    sizes: order.map((kind) => sizes[kind]),
    strata: bounds,
    codes() {
      codes ??= gather(places, met, met);
      return codes;
    },
  };
}

/** How many of stratum `h`'s kinds are heaps. */
export function heapsIn({ sizes, strata }: Kinds, h: number): number {
  let end = strata[h];
  while (end < strata[h + 1] && sizes[end] >= HEAP) end++;
  return end - strata[h];
}
