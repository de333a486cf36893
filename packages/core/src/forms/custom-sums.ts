import { sumOf, weightedSums } from "@redeal/kernels";
import type { Sums, UnitWeights } from "../contracts/forms.js";
import { type Sample, unitTotals } from "../data/sample.js";

function sumAt(feature: Float64Array, rows: Int32Array): number {
  let total = 0;
  for (let i = 0; i < rows.length; i++) total += feature[rows[i]];
  return total;
}

/** A sums statistic off the SIMD path, on draws that need no weight for each row. */
export class CustomSums {
  /** Each feature's sum, then the weight. */
  readonly #totals: Float64Array;
  readonly #sums: Float64Array;
  #byUnit: (Pick<Sample, "rows" | "units"> & { features: Float64Array[] }) | undefined;

  constructor(private readonly form: Sums) {
    this.#totals = new Float64Array(form.features.length + 1);
    this.#sums = this.#totals.subarray(0, -1);
  }

  /** From a list of the table's rows. */
  ofRows(rows: Int32Array, out: Float64Array): void {
    const { features } = this.form;
    for (let j = 0; j < features.length; j++) this.#sums[j] = sumAt(features[j], rows);
    this.form.combine(this.#sums, rows.length, out);
  }

  /** From a weight for each unit, in O(units) once their features have been added up. */
  ofUnits({ sample, weights }: UnitWeights, out: Float64Array): void {
    const { rows, units } = sample;
    let known = this.#byUnit;
    if (!known || known.rows !== rows || known.units !== units) {
      known = {
        rows,
        units,
        features: [...this.form.features, ...(units ? [undefined] : [])].map((feature) => unitTotals(sample, feature)),
      };
      this.#byUnit = known;
    }
    weightedSums(known.features, weights, this.#totals);
    this.form.combine(this.#sums, units ? this.#totals[this.#sums.length] : sumOf(weights), out);
  }
}
