import { centre, fromSums, portable, type Statistic, type Traits } from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** Declares the mean of a column of 0s and 1s as a proportion. */
function proportionTraits(x: Float64Array): Traits | undefined {
  let successes = 0;
  for (let i = 0; i < x.length; i++) {
    if (x[i] !== 0 && x[i] !== 1) return undefined;
    successes += x[i];
  }
  return { range: [0, 1], proportion: { successes, trials: x.length } };
}

/** The arithmetic mean. Of 0s and 1s, it is a proportion. */
export function mean(column?: string): Statistic {
  const statistic = fromSums({
    name: "mean",
    columns: [column],
    prepare(x) {
      const { values, origin, scale } = centre(x);
      return {
        traits: proportionTraits(x),
        features: [values],
        combine: (sums: Float64Array, weight: number) => origin + (scale * sums[0]) / weight,
        gradient(sums, weight, out) {
          out[0] = scale / weight;
          out[1] = (-out[0] * sums[0]) / weight;
        },
      };
    },
  });
  return portable(ORIGIN, "mean", [column], statistic);
}
