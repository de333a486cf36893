import { sumOf } from "@redeal/kernels";
import type { Sums } from "../contracts/forms.js";
import type { Sample } from "../data/sample.js";
import type { Route } from "./route.js";

/** A sums statistic on tables of independent rows that a scheme generates. */
export class GeneratedSums implements Route {
  /** Those of the replicate that was written last. */
  readonly sums: Float64Array;
  features: readonly Float64Array[] = [];

  constructor(
    readonly form: Sums,
    readonly cost: number,
    private readonly draw: (index: number) => Sample,
  ) {
    this.sums = new Float64Array(form.features.length);
  }

  write(index: number, out: Float64Array): void {
    const { table } = this.draw(index);
    this.features = this.form.featuresOf?.(table) ?? [];
    for (let j = 0; j < this.sums.length; j++) this.sums[j] = sumOf(this.features[j]);
    this.form.combine(this.sums, table.n, out);
  }
}
