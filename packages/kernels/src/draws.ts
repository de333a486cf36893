import { kernels } from "./module.js";
import { type Key, select } from "./streams.js";

/**
 * Draws with replacement from a range of indices. For one urn and replicate, {@link drawIndices},
 * {@link drawCounts} and {@link drawSums} all see the same draws.
 */
export interface Urn {
  readonly key: Key;
  /** The first index. */
  readonly start: number;
  /** How many indices there are. */
  readonly size: number;
  /** How many are drawn: at most eight times `size`, which the scratch memory relies on. */
  readonly draws: number;
}

/** Writes one replicate's draws to `out` from position `at`. Those from a large urn come grouped by block. */
export function drawIndices(urn: Urn, replicate: number, out: Int32Array, at: number): void {
  const { block, blockIndices, integers } = kernels();
  let drawn = 0;
  for (let done = 0; done < urn.size; done += block) {
    const rest = urn.size - done;
    select(urn.key, done);
    const count = blockIndices(replicate, Math.min(block, rest), rest, urn.draws - drawn, urn.start + done);
    out.set(integers.subarray(0, count), at + drawn);
    drawn += count;
  }
}

/** Like {@link drawIndices}, but always in random order. From a large urn, they are other draws. */
export function drawSequence(urn: Urn, replicate: number, out: Int32Array, at: number): void {
  const { block, wideIndices, integers } = kernels();
  if (urn.size <= block) {
    drawIndices(urn, replicate, out, at);
    return;
  }
  for (let done = 0; done < urn.draws; done += block) {
    const count = Math.min(block, urn.draws - done);
    select(urn.key, done);
    wideIndices(replicate, urn.size, count, urn.start);
    out.set(integers.subarray(0, count), at + done);
  }
}

/** Sets `out[i]` to how often one replicate draws index `i`, for each index of the urn. */
export function drawCounts(urn: Urn, replicate: number, out: Float64Array): void {
  const { block, blockCounts, doubles } = kernels();
  let remaining = urn.draws;
  for (let done = 0; done < urn.size; done += block) {
    const rest = urn.size - done;
    const size = Math.min(block, rest);
    select(urn.key, done);
    remaining -= blockCounts(replicate, size, rest, remaining);
    out.set(doubles.subarray(0, size), urn.start + done);
  }
}
