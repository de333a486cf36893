import { ofParents } from "@redeal/auto";
import type { Term } from "@redeal/core";
import type { Form } from "./define.js";

/** What a term is a function of: the parents' terms, how to compute their values, and the function. */
export interface Parents {
  readonly terms: readonly Term[];
  combine(sums: Float64Array, weight: number, out: Float64Array): void;
  value(values: Float64Array): number;
}

/** A form whose interval comes from those of its parents, which follow it as auxiliary terms. */
export function derivedForm(form: Form, { terms, combine, value }: Parents): Form {
  const map = (given: Float64Array, out: Float64Array): void => {
    out[0] = value(given);
  };
  const from = { parents: terms.map((_, j) => j + 1), outputs: 1, map, intervals: ofParents };
  const values = new Float64Array(terms.length);
  return {
    ...form,
    traits: { ...form.traits, derived: { from, output: 0 } },
    auxiliary: terms.map((term) => ({ smooth: true, ...term, auxiliary: true })),
    combine(sums, weight, out) {
      form.combine(sums, weight, out);
      combine(sums, weight, values);
      for (let j = 0; j < values.length; j++) out[j + 1] = values[j];
    },
    gradient(sums, weight, out) {
      form.gradient(sums, weight, out);
      out.fill(Number.NaN, sums.length + 1);
    },
  };
}
