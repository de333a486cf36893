import { drawCounts, drawIndices, drawSequence, drawValues, type Key, MOST_VALUES } from "@redeal/kernels";
import type { Draw, UnitWeights } from "../contracts/forms.js";
import { Reusable, rowsOf, type Sample, spread, UnitPicker, unitCount } from "../data/sample.js";
import { gather } from "../data/table.js";
import { RedealError } from "../messages/errors.js";
import { Random } from "../numbers/random.js";
import type { Pool } from "./pool.js";

/** A draw that computes only the forms that are asked for, into buffers that the next draw reuses. */
export class LazyDraw implements Draw {
  replicate: number | undefined;
  readonly #random: Random;
  readonly #picker = new UnitPicker();
  readonly #picks = new Reusable<Int32Array>(Int32Array);
  readonly #rowBuffer = new Reusable<Int32Array>(Int32Array);
  readonly #counts = new Reusable<Float64Array>(Float64Array);
  readonly #weightBuffer = new Reusable<Float64Array>(Float64Array);
  #pool: Pool | undefined;
  #index = 0;
  #counted = false;
  #sample: Sample | undefined;
  #rows: Int32Array | undefined;
  #weights: Float64Array | undefined;

  constructor(
    key: Key,
    private readonly ordered: boolean,
  ) {
    this.#random = new Random(key);
  }

  get random(): Random {
    return this.#random;
  }

  get even(): boolean {
    const sample = this.#pool ? undefined : this.#sample;
    return sample !== undefined && !sample.rows && !sample.units && !sample.weights;
  }

  get rough(): boolean {
    return this.#pool !== undefined && this.replicate !== undefined;
  }

  /** Becomes a given sample, or draw `index` from a pool. The data itself has index -1. */
  set(source: Sample | Pool, index: number, replicate: number | undefined): this {
    const pooled = "urns" in source;
    this.#pool = pooled ? source : undefined;
    this.#sample = pooled ? undefined : source;
    this.#index = index;
    this.replicate = replicate;
    this.#counted = false;
    this.#rows = undefined;
    this.#weights = undefined;
    this.#random.restart(index);
    return this;
  }

  sample(): Sample {
    if (this.#sample) return this.#sample;
    const pool = this.#pool as Pool;
    const { sample, strata } = pool;
    const urns = pool.urnsAt(this.#index);
    const picks = this.#picks.sized(strata[strata.length - 1]);
    const draw = this.ordered ? drawSequence : drawIndices;
    for (let h = 0, at = 0; h < urns.length; at += urns[h++].draws) draw(urns[h], this.#index, picks, at);
    this.#sample = this.#picker.pick(sample, picks, strata);
    return this.#sample;
  }

  rows(): Int32Array {
    const sample = this.sample();
    this.#rows ??= sample.weights ? this.#repeated() : rowsOf(sample, this.#rowBuffer);
    return this.#rows;
  }

  values(column: Float64Array, buffer: Reusable<Float64Array>): Float64Array {
    const pool = this.ordered && column.length <= MOST_VALUES ? this.#pool : undefined;
    if (!pool || pool.urns.length > 1 || pool.sample.rows || pool.sample.units) {
      const rows = this.rows();
      return gather(column, rows, buffer.sized(rows.length));
    }
    const out = buffer.sized(pool.urns[0].draws);
    drawValues(pool.urns[0], this.#index, column, out);
    return out;
  }

  weights(): Float64Array {
    if (this.#weights) return this.#weights;
    const { sample, weights } = this.#reweighted();
    this.#weights = spread(sample, weights, this.#weightBuffer.sized(sample.table.n));
    return this.#weights;
  }

  units(): UnitWeights | undefined {
    if (this.#pool && !this.#pool.given.units) return undefined;
    const { sample, weights } = this.#reweighted();
    return sample.units && weights ? { sample, weights } : undefined;
  }

  /** The draw as units with weights: those of the pool with their counts, unless the order matters. */
  #reweighted(): { sample: Sample; weights: Float64Array | undefined } {
    const pool = this.ordered ? undefined : this.#pool;
    if (!pool) return { sample: this.sample(), weights: this.sample().weights };
    const weights = this.#counts.sized(unitCount(pool.sample));
    if (!this.#counted) for (const urn of pool.urnsAt(this.#index)) drawCounts(urn, this.#index, weights);
    this.#counted = true;
    return { sample: pool.sample, weights };
  }

  #repeated(): Int32Array {
    const weights = this.weights();
    if (!weights.every(Number.isInteger)) {
      throw new RedealError("UNSUPPORTED", [
        "This scheme gives rows fractional weights, and the statistic takes only whole rows. Use a scheme that draws rows",
        { forPrograms: ", or write it with fromWeighted or fromSums" },
        ".",
      ]);
    }
    const rows = this.#rowBuffer.sized(weights.reduce((sum, weight) => sum + weight, 0));
    for (let row = 0, at = 0; row < weights.length; row++) {
      for (let left = weights[row]; left > 0; left--) rows[at++] = row;
    }
    return rows;
  }
}
