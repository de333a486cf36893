import { kernels } from "./module.js";
import { type Key, select } from "./streams.js";

/**
 * Draws with replacement from a range of indices. For one urn and replicate, {@link drawIndices},
 * {@link drawCounts} and {@link drawSums} all see the same draws.
 */
export interface Urn {
  /** What its random streams are opened from. */
  readonly key: Key;
  /** The first index. */
  readonly start: number;
  /** How many indices there are. */
  readonly size: number;
  /** How many are drawn: at most eight times `size`, or a few hundred, which the scratch memory relies on. */
  readonly draws: number;
}

/** Writes one replicate's draws to `out` from position `at`. Those from a large urn come grouped by block. */
export function drawIndices(urn: Urn, replicate: number, out: Int32Array, at: number): void {
  const { block, blockIndices, firstIntegers } = kernels();
  let drawn = 0;
  for (let done = 0; done < urn.size; done += block) {
    const rest = urn.size - done;
    select(urn.key, done);
    const count = blockIndices(replicate, Math.min(block, rest), rest, urn.draws - drawn, urn.start + done);
    out.set(firstIntegers(count), at + drawn);
    drawn += count;
  }
}

/** Leaves a stretch of a replicate's draws, in random order, in `integers`, and returns how many it has. */
function nextInSequence(urn: Urn, replicate: number, done: number): number {
  const { block, blockIndices, wideIndices } = select(urn.key, done);
  const count = Math.min(block, urn.draws - done);
  if (urn.size <= block)
    return blockIndices(replicate, urn.size, urn.size, urn.draws <= 8 * urn.size ? urn.draws : count, urn.start);
  wideIndices(replicate, urn.size, count, urn.start);
  return count;
}

/** Like {@link drawIndices}, but always in random order. From a large urn, they are other draws. */
export function drawSequence(urn: Urn, replicate: number, out: Int32Array, at: number): void {
  for (let done = 0, count = 0; done < urn.draws; done += count) {
    count = nextInSequence(urn, replicate, done);
    out.set(kernels().firstIntegers(count), at + done);
  }
}

/** The longest column for {@link drawValues}. Past the cache, copying it in costs more than the kernel saves. */
export const MOST_VALUES = 2 ** 14;

/** Writes to `out` the entries of `column` at the draws of {@link drawSequence}. */
export function drawValues(urn: Urn, replicate: number, column: Float64Array, out: Float64Array): void {
  const { tiles, pickValues, firstPicked } = kernels();
  tiles.set(column);
  for (let done = 0, count = 0; done < urn.draws; done += count) {
    count = nextInSequence(urn, replicate, done);
    pickValues(count);
    out.set(firstPicked(count), done);
  }
}

/** Sets `out[i]` to how often one replicate draws index `i`, for each index of the urn. */
export function drawCounts(urn: Urn, replicate: number, out: Float64Array): void {
  const { block, blockCounts, firstDoubles } = kernels();
  let remaining = urn.draws;
  for (let done = 0; done < urn.size; done += block) {
    const rest = urn.size - done;
    const size = Math.min(block, rest);
    select(urn.key, done);
    remaining -= blockCounts(replicate, size, rest, remaining, size);
    out.set(firstDoubles(size), urn.start + done);
  }
}
