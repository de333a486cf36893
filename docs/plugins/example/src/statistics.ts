import { fromFunction, fromSums, fromWeighted, portable, RedealError, type Statistic } from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** The mean absolute deviation about the mean, as a function of each resample's values. */
export function meanDeviation(column?: string): Statistic {
  const statistic = fromFunction({
    name: "meanDeviation",
    columns: [column],
    traits: { range: [0, Infinity], smooth: true },
    compute([x]) {
      // Differences from one value keep their digits under a large offset.
      const shift = x.reduce((sum, value) => sum + (value - x[0]), 0) / x.length;
      return x.reduce((sum, value) => sum + Math.abs(value - x[0] - shift), 0) / x.length;
    },
  });
  return portable(ORIGIN, "meanDeviation", [column], statistic);
}

/** Gini's mean difference: the mean distance between two values drawn at random. It sorts once. */
export function giniDifference(column?: string): Statistic {
  const statistic = fromWeighted({
    name: "giniDifference",
    columns: [column],
    prepare(x) {
      const order = Int32Array.from(x.keys()).sort((a, b) => x[a] - x[b]);
      return {
        traits: { range: [0, Infinity], smooth: true },
        compute(weights) {
          const total = weights.reduce((sum, weight) => sum + weight, 0);
          let [below, distance] = [0, 0];
          // Each gap lies between every value below it and every value above.
          for (let i = 1; i < order.length; i++) {
            below += weights[order[i - 1]];
            distance += (x[order[i]] - x[order[i - 1]]) * below * (total - below);
          }
          return (2 * distance) / total ** 2;
        },
      };
    },
  });
  return portable(ORIGIN, "giniDifference", [column], statistic);
}

/** The harmonic mean of positive values, from one sum. */
export function harmonicMean(column?: string): Statistic {
  const statistic = fromSums({
    name: "harmonicMean",
    columns: [column],
    prepare(x) {
      const bad = x.find((value) => value <= 0);
      if (bad !== undefined) throw new RedealError("OUT_OF_DOMAIN", `harmonicMean needs positive values, not ${bad}.`);
      return {
        traits: { range: [0, Infinity] },
        features: [x.map((value) => 1 / value)],
        combine: (sums, weight) => weight / sums[0],
      };
    },
  });
  return portable(ORIGIN, "harmonicMean", [column], statistic);
}
