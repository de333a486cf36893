import type { Sums } from "../contracts/forms.js";
import type { Steps } from "../contracts/steps.js";
import type { Sample } from "../data/sample.js";
import { sumOf } from "../numbers/sums.js";
import type { Route } from "./route.js";

/** The sum of the products of two columns' distances from `a0` and `b0`. */
function products(a: Float64Array, a0: number, b: Float64Array, b0: number): number {
  let even = 0;
  let odd = 0;
  let i = 0;
  for (; i + 3 < a.length; i += 4) {
    even += (a[i] - a0) * (b[i] - b0) + (a[i + 2] - a0) * (b[i + 2] - b0);
    odd += (a[i + 1] - a0) * (b[i + 1] - b0) + (a[i + 3] - a0) * (b[i + 3] - b0);
  }
  for (; i < a.length; i++) even += (a[i] - a0) * (b[i] - b0);
  return even + odd;
}

/** A sums statistic on tables of independent rows that a scheme generates. */
export class GeneratedSums implements Route {
  readonly #sums: Float64Array;
  #features: readonly Float64Array[] = [];

  constructor(
    readonly form: Sums,
    private readonly terms: number,
    readonly cost: number,
    private readonly draw: (index: number) => Sample,
  ) {
    this.#sums = new Float64Array(form.features.length);
  }

  write(index: number, out: Float64Array): void {
    const { table } = this.draw(index);
    this.#features = this.form.featuresOf?.(table) ?? [];
    for (let j = 0; j < this.#sums.length; j++) this.#sums[j] = sumOf(this.#features[j]);
    this.form.combine(this.#sums, table.n, out);
  }

  /** The task whose rows are the terms, and then their delta-method standard errors. */
  withErrors(): {
    width: number;
    cost: number;
    replicates: true;
    fill(start: number, end: number, out: Float64Array): Steps<void>;
  } {
    const { form, terms, cost } = this;
    const sums = this.#sums;
    const size = sums.length + 1;
    const [values, gradient, variances] = [
      new Float64Array(terms),
      new Float64Array(terms * size),
      new Float64Array(terms),
    ];
    const row = (index: number, out: Float64Array, at: number): void => {
      this.write(index, values);
      const features = this.#features;
      const n = features[0].length;
      form.gradient?.(sums, n, gradient);
      for (let t = 0; t < terms; t++) {
        // Squares of a gradient in the data's units could overflow or vanish.
        let scale = 0;
        for (let j = 0; j < sums.length; j++) scale += Math.abs(gradient[t * size + j]);
        for (let j = 0; j < sums.length; j++) gradient[t * size + j] /= scale || 1;
        out[at + t] = values[t];
        out[at + terms + t] = scale;
        variances[t] = 0;
      }
      for (let a = 0; a < sums.length; a++) {
        for (let b = 0; b <= a; b++) {
          const both = (a === b ? 1 : 2) * products(features[a], sums[a] / n, features[b], sums[b] / n);
          for (let t = 0; t < terms; t++) variances[t] += both * gradient[t * size + a] * gradient[t * size + b];
        }
      }
      for (let t = 0; t < terms; t++) out[at + terms + t] *= Math.sqrt((Math.max(0, variances[t]) * n) / (n - 1));
    };
    return {
      width: 2 * terms,
      cost,
      replicates: true,
      // biome-ignore lint/correctness/useYield: sums never wait
      *fill(start, end, out) {
        for (let index = start; index < end; index++) row(index, out, (index - start) * 2 * terms);
      },
    };
  }
}
