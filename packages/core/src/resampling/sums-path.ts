import type { HeapedUrn, Summand, Urn } from "@redeal/kernels";
import type { Sums } from "../contracts/forms.js";
import { type Sample, unitTotals } from "../data/sample.js";
import { type Adder, adderOf } from "./packed-sums.js";
import type { Pool } from "./pool.js";

/** Replicates whose sums are held at once. */
export const BATCH = 1024;

/** A stratum, with the features that vary in it. The others add the same amount to every resample. */
export interface Stratum {
  readonly urn: HeapedUrn;
  readonly varying: readonly Summand[];
}

function varies(values: Float64Array, { start, size }: Urn): boolean {
  for (let i = start + 1; i < start + size; i++) if (values[i] !== values[start]) return true;
  return false;
}

/** Each unit's total of each feature, and then its rows if units can have several. */
export function totalsByUnit({ features }: Pick<Sums, "features">, sample: Sample): Float64Array[] {
  return [...features, ...(sample.units ? [undefined] : [])].map((feature) => unitTotals(sample, feature));
}

/** Replicates of a sums statistic, with the draws made and added up inside the SIMD kernel. */
export class SumsPath {
  readonly strata: readonly Stratum[];
  /** The length of a row of totals: each feature's sum, then the weight. */
  readonly size: number;
  /** The part of each total that no draw changes. */
  readonly constant: Float64Array;
  /** The features that vary in some stratum. */
  readonly #changing: readonly number[];
  readonly #sums: Float64Array;
  readonly #values: Float64Array;
  #adders: readonly Adder[] | undefined;

  constructor(
    readonly form: Sums,
    pool: Pool,
    readonly terms: number,
    totals = totalsByUnit(form, pool.given),
  ) {
    const { given: sample, urns } = pool;
    const count = form.features.length;
    const columns = totals.map((values) => pool.arranged(values));
    this.size = count + 1;
    this.constant = new Float64Array(this.size);
    this.#sums = new Float64Array(count);
    this.#values = new Float64Array(terms);
    this.strata = urns.map((urn) => {
      if (!sample.units) this.constant[count] += urn.draws;
      const varying: Summand[] = [];
      columns.forEach((values, slot) => {
        if (varies(values, urn)) varying.push({ slot, values, product: undefined });
        else this.constant[slot] += urn.draws * values[urn.start];
      });
      return { urn, varying };
    });
    const slots = new Set(this.strata.flatMap(({ varying }) => varying.map(({ slot }) => slot)));
    this.#changing = [...slots].filter((slot) => slot < count);
  }

  /** Writes the terms of the replicates from `start` up to `end`, one after another. */
  fill(start: number, end: number, out: Float64Array): void {
    const { size, constant } = this;
    const batch = Math.min(BATCH, end - start);
    const totals = new Float64Array(batch * size);
    this.#adders ??= this.strata.map(({ urn, varying }) => adderOf(urn, varying));
    for (let first = start; first < end; first += batch) {
      const count = Math.min(batch, end - first);
      totals.set(constant);
      for (let filled = size; filled < count * size; filled *= 2) totals.copyWithin(filled, 0, filled);
      for (const add of this.#adders) add(first, count, totals, size);
      this.#combine(totals, count, out, (first - start) * this.terms);
    }
  }

  #combine(totals: Float64Array, count: number, out: Float64Array, at: number): void {
    const { form, size, terms } = this;
    const [sums, values, changing] = [this.#sums, this.#values, this.#changing];
    for (let j = 0; j < size - 1; j++) sums[j] = this.constant[j];
    for (let r = 0, row = 0; r < count; r++, row += size) {
      for (let j = 0; j < changing.length; j++) sums[changing[j]] = totals[row + changing[j]];
      form.combine(sums, totals[row + size - 1], values);
      if (terms === 1) out[at + r] = values[0];
      else for (let t = 0; t < terms; t++) out[at + r * terms + t] = values[t];
    }
  }
}
