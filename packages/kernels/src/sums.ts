import { drawHeaps, type HeapedUrn } from "./heaps.js";
import { kernels } from "./module.js";
import { select } from "./streams.js";

/** What to add up at each drawn index: `values[i]`, or else `(values[i] - shift) * (times[i] - timesShift)`. */
export interface Summand {
  /** The column of the output that receives the sum. */
  readonly slot: number;
  /** The value at each index. */
  readonly values: Float64Array;
  /** Set to add up a product with a second column. */
  readonly product?: {
    /** What is taken from each of `values`. */
    readonly shift: number;
    /** The second column. */
    readonly times: Float64Array;
    /** What is taken from each of `times`. */
    readonly timesShift: number;
  };
}

function pack({ values, product }: Summand, start: number, size: number, into: Float64Array, at: number): void {
  if (product === undefined) {
    for (let i = 0; i < size; i++) into[at + 2 * i] = values[start + i];
    return;
  }
  const { shift, times, timesShift } = product;
  for (let i = 0; i < size; i++) into[at + 2 * i] = (values[start + i] - shift) * (times[start + i] - timesShift);
}

/** Draws any heaps, and returns their part of the sums: that of every replicate, for each summand in turn. */
function sumHeaps(
  urn: HeapedUrn,
  first: number,
  count: number,
  summands: readonly Summand[],
): Float64Array | undefined {
  const sums = urn.heaps && new Float64Array(count * summands.length);
  drawHeaps(urn, first, count, (counts, from, width) => {
    const values = new Float64Array(2 * width);
    for (let j = 0; sums && j < summands.length; j++) {
      pack(summands[j], urn.start + from, width, values, 0);
      for (let r = 0, k = 0; r < count; r++) {
        let total = 0;
        for (let h = 0; h < width; h++) total += counts[k++] * values[2 * h];
        sums[j * count + r] += total;
      }
    }
  });
  return sums;
}

/** Leaves the loose units' sums, of as many summands and replicates as memory holds, in `doubles`; returns its row length. */
function sumBatch(urn: HeapedUrn, first: number, count: number, summands: readonly Summand[]): number {
  const wasm = kernels();
  const { block, tile, tiles } = wasm;
  const pairs = (summands.length + 1) >> 1;
  const heaps = urn.heaps?.length ?? 0;
  const [start, loose] = [urn.start + heaps, urn.size - heaps];
  wasm.doubles.fill(0, 0, count * pairs * 2);
  for (let pair = 0; pair < pairs; pair++) tiles.fill(0, pair * tile + 2 * block, (pair + 1) * tile);
  for (let done = 0; done < loose; done += block) {
    const rest = loose - done;
    const size = Math.min(block, rest);
    for (let j = 0; j < summands.length; j++) pack(summands[j], start + done, size, tiles, (j >> 1) * tile + (j & 1));
    // An unused lane is summed too, and stale bits in it could be slow subnormal numbers.
    if (summands.length & 1) pack(summands[0], start + done, size, tiles, (pairs - 1) * tile + 1);
    select(urn.key, done);
    wasm.blockSums(first, count, size, rest, pairs);
  }
  return pairs * 2;
}

/** For `count` replicates from `first`, adds each summand's sum over the draws to `out[row * stride + slot]`. */
export function drawSums(
  urn: HeapedUrn,
  first: number,
  count: number,
  summands: readonly Summand[],
  out: Float64Array,
  stride: number,
): void {
  const { maxBatch, maxTiles, doubles } = kernels();
  for (let from = 0; from < summands.length; from += 2 * maxTiles) {
    const group = summands.slice(from, from + 2 * maxTiles);
    for (let done = 0; done < count; done += maxBatch) {
      const rows = Math.min(maxBatch, count - done);
      const heaped = sumHeaps(urn, first + done, rows, group);
      const width = sumBatch(urn, first + done, rows, group);
      for (let j = 0; j < group.length; j++) {
        const at = done * stride + group[j].slot;
        if (heaped) for (let r = 0; r < rows; r++) doubles[r * width + j] += heaped[j * rows + r];
        for (let r = 0; r < rows; r++) out[at + r * stride] += doubles[r * width + j];
      }
    }
  }
}
