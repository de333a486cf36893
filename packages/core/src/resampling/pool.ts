import { cellCounter, childKey, drawHeaps, type HeapedUrn, type Key, type Urn } from "@redeal/kernels";
import type { Sampler } from "../contracts/scheme.js";
import { HEAP, heapsIn, type Kinds } from "../data/kinds.js";
import { type Sample, strataOf, UnitPicker } from "../data/sample.js";
import { sortByLabel } from "../data/table.js";
import { RedealError } from "../messages/errors.js";

/**
 * The units that are drawn with replacement: an urn for each stratum. Given their `kinds`, it first draws how often each
 * heap of equal units comes up, and shares that among the heap's members only if they are asked for. Either way, the draws
 * have one law.
 */
export class Pool {
  /** Their indices are the units or, with kinds, each stratum's heaps and then its other units in order of kind. */
  readonly urns: readonly HeapedUrn[];
  /** The strata of a resample. */
  readonly strata: Int32Array;
  /** The units, in the sampler's order. */
  readonly given: Sample;
  #members: Sample | undefined;

  constructor(
    sampler: Pick<Sampler, "sample" | "pool">,
    key: Key,
    readonly kinds?: Kinds,
  ) {
    this.given = sampler.pool?.sample ?? sampler.sample;
    const bounds = strataOf(this.given);
    this.strata = new Int32Array(bounds.length);
    const urns: HeapedUrn[] = [];
    for (let h = 0, start = 0; h + 1 < bounds.length; start += urns[h++].size) {
      const units = bounds[h + 1] - bounds[h];
      const draws = sampler.pool ? sampler.pool.draws[h] : units;
      if (!(units > 0 && Number.isInteger(draws) && draws >= 0 && draws <= 8 * units)) {
        const rule = "A stratum needs at least one unit, and gives at most eight draws for each.";
        throw new RedealError("INVALID_PLUGIN", `The scheme draws ${draws} of ${units} units in stratum ${h}. ${rule}`);
      }
      const heaps = kinds?.sizes.subarray(kinds.strata[h], kinds.strata[h] + heapsIn(kinds, h));
      const size = heaps?.reduce((left, heap) => left - heap + 1, units) ?? units;
      urns.push({ key: childKey(key, h), start, size, draws, heaps: heaps?.length ? heaps : undefined });
      this.strata[h + 1] = this.strata[h] + draws;
    }
    this.urns = urns;
  }

  /** The units that {@link urnsAt} indexes. */
  get sample(): Sample {
    const { given, kinds } = this;
    if (!kinds) return given;
    this.#members ??= new UnitPicker().pick(
      given,
      sortByLabel({ codes: kinds.codes(), levels: kinds.sizes }).rows,
      given.strata,
    );
    return this.#members;
  }

  /** One replicate's urns of single units. */
  urnsAt(replicate: number): readonly Urn[] {
    if (!this.kinds) return this.urns;
    const urns: Urn[] = [];
    let start = 0;
    for (const urn of this.urns) {
      const { key, heaps = new Int32Array(0) } = urn;
      const counts = new Float64Array(heaps.length);
      drawHeaps(urn, replicate, 1, (drawn, from, width) => counts.set(drawn.subarray(0, width), from));
      const left = counts.reduce((draws, count) => draws - count, urn.draws);
      for (const [k, size] of [...heaps, urn.size - heaps.length].entries()) {
        const loose = k === heaps.length;
        if (size > 0) urns.push({ key: loose ? key : childKey(key, k), start, size, draws: loose ? left : counts[k] });
        start += size;
      }
    }
    return urns;
  }

  /** A value of each unit, at the indices of {@link urns}. */
  arranged(values: Float64Array): Float64Array {
    const { kinds, urns } = this;
    if (!kinds) return values;
    const out = new Float64Array(urns[urns.length - 1].start + urns[urns.length - 1].size);
    for (let kind = 0, at = 0; kind < kinds.sizes.length; kind++) {
      for (let left = kinds.sizes[kind] >= HEAP ? 1 : kinds.sizes[kind]; left > 0; left--)
        out[at++] = values[kinds.firsts[kind]];
    }
    return out;
  }

  /** A function that writes to `out` how often a replicate draws each kind. */
  counter(out: Float64Array): (replicate: number) => void {
    const { sizes, strata } = this.kinds as Kinds;
    const counters = this.urns.map((urn, h) =>
      cellCounter(urn, sizes.subarray(strata[h] + (urn.heaps?.length ?? 0), strata[h + 1]), strata[h], out),
    );
    return (replicate) => {
      for (let h = 0; h < counters.length; h++) counters[h](replicate);
    };
  }
}
