import { weightedSums } from "@redeal/kernels";
import type { Sample } from "./sample.js";
import type { Sums } from "./statistic.js";
import { unitTotals } from "./sums-path.js";

function sumAt(feature: Float64Array, rows: Int32Array): number {
  let total = 0;
  for (let i = 0; i < rows.length; i++) total += feature[rows[i]];
  return total;
}

/** A sums statistic on resamples that a scheme draws in its own way. */
export class CustomSums {
  /** Each feature's sum, then the weight. */
  readonly #totals: Float64Array;
  readonly #sums: Float64Array;
  #byUnit: Float64Array[] | undefined;

  constructor(
    private readonly form: Sums,
    private readonly sample: Sample,
  ) {
    this.#totals = new Float64Array(form.features.length + 1);
    this.#sums = this.#totals.subarray(0, -1);
  }

  /** From a list of the table's rows. */
  ofRows(rows: Int32Array, out: Float64Array): void {
    const { features } = this.form;
    for (let j = 0; j < features.length; j++) this.#sums[j] = sumAt(features[j], rows);
    this.form.combine(this.#sums, rows.length, out);
  }

  /** From a weight for each unit of the sample, in O(units). */
  ofWeights(weights: Float64Array, out: Float64Array): void {
    this.#byUnit ??= [...this.form.features, undefined].map((feature) => unitTotals(this.sample, feature));
    weightedSums(this.#byUnit, weights, this.#totals);
    this.form.combine(this.#sums, this.#totals[this.#sums.length], out);
  }
}
