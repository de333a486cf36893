import type { Urn } from "./draws.js";
import { kernels } from "./module.js";
import { select } from "./streams.js";

/** An urn whose first indices each stand for a heap of equal units. One binomial draw says how often a heap is drawn. */
export interface HeapedUrn extends Urn {
  /** The units in each heap. */
  readonly heaps?: Int32Array;
}

/** Heaps whose counts fit in memory for a whole batch. */
const AT_ONCE = 256;

/** The number of units that an urn stands for. */
export function unitsIn({ size, heaps }: HeapedUrn): number {
  let units = size;
  for (let h = 0; heaps && h < heaps.length; h++) units += heaps[h] - 1;
  return units;
}

/**
 * Draws the heaps of a batch of replicates. `visit` gets their counts, `width` for each replicate, from heap `from` on.
 * The draws that are left for the other units stay in the kernels' `remaining`.
 */
export function drawHeaps(
  urn: HeapedUrn,
  first: number,
  count: number,
  visit: (counts: Float64Array, from: number, width: number) => void,
): void {
  const { remaining, sizes, doubles, heapCounts } = kernels();
  const { heaps } = urn;
  for (let r = 0; r < count; r++) remaining[r] = urn.draws;
  for (let from = 0, rest = unitsIn(urn); heaps && from < heaps.length; from += AT_ONCE) {
    const width = Math.min(AT_ONCE, heaps.length - from);
    let units = 0;
    for (let h = 0; h < width; h++) {
      sizes[h] = heaps[from + h];
      units += sizes[h];
    }
    // Blocks take the parts from 0 up, and child keys take -1.
    select(urn.key, -2 - from);
    heapCounts(first, count, width, rest);
    rest -= units;
    visit(doubles, from, width);
  }
}

/** One block of an urn's loose units: the cells that they count toward. */
interface Block {
  readonly size: number;
  readonly first: number;
  readonly count: number;
  readonly offsets: Uint16Array;
}

/**
 * A function that writes how often one replicate draws each cell of an urn, from `out[at]` on: its heaps, and then runs of
 * its loose units whose lengths are `runs`.
 */
export function cellCounter(
  urn: HeapedUrn,
  runs: Int32Array,
  at: number,
  out: Float64Array,
): (replicate: number) => void {
  const wasm = kernels();
  const heaps = urn.heaps?.length ?? 0;
  const loose = urn.size - heaps;
  const offsets = new Uint16Array(loose);
  const blocks: Block[] = [];
  for (let done = 0, cell = -1, left = 0; done < loose; done += wasm.block) {
    const [size, first] = [Math.min(wasm.block, loose - done), left > 0 ? cell : cell + 1];
    for (let i = done; i < done + size; i++, left--) {
      if (left === 0) left = runs[++cell];
      offsets[i] = 4 * (cell - first);
    }
    blocks.push({
      size,
      first: at + heaps + first,
      count: cell + 1 - first,
      offsets: offsets.subarray(done, done + size),
    });
  }
  const keep = (counts: Float64Array, from: number, width: number): void => {
    for (let h = 0; h < width; h++) out[at + from + h] = counts[h];
  };
  return (replicate) => {
    drawHeaps(urn, replicate, 1, keep);
    for (let b = 0, done = 0, remaining = wasm.remaining[0], last = -1; b < blocks.length; b++) {
      const { size, first, count, offsets } = blocks[b];
      if (count < size) wasm.cells.set(offsets);
      select(urn.key, done);
      remaining -= wasm.blockCounts(replicate, size, loose - done, remaining, count);
      // A run may carry on from the block before.
      if (first === last) wasm.doubles[0] += out[first];
      out.set(wasm.firstDoubles(count), first);
      last = first + count - 1;
      done += size;
    }
  };
}
