import { rescaleInto, weightedSums } from "@redeal/kernels";
import { Reusable } from "../data/sample.js";
import type { GeneratedSums } from "./generated-sums.js";
import type { PassTask } from "./pass.js";

/** The task whose rows are the `terms` of each generated table, and then their delta-method standard errors. */
export function generatedErrors(route: GeneratedSums, terms: number): PassTask {
  const { form, sums, cost } = route;
  const size = sums.length + 1;
  const [centred, products] = [new Reusable<Float64Array>(Float64Array), sums.slice()];
  const [values, gradient, variances] = [
    new Float64Array(terms),
    new Float64Array(terms * size),
    new Float64Array(terms),
  ];
  const row = (index: number, out: Float64Array, at: number): void => {
    route.write(index, values);
    const { features } = route;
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
      weightedSums(features, features[a], products);
      // Far from 0 the products would cancel. With one of each pair centred, they keep their digits.
      const far = sums[a] * sums[a] > 0.99 * n * products[a];
      if (far) weightedSums(features, rescaleInto(features[a], 1, -sums[a] / n, centred.sized(n)), products);
      for (let b = 0; b < sums.length; b++) {
        const both = far ? products[b] : products[b] - (sums[a] * sums[b]) / n;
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
