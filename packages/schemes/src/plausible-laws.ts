// Members of a family that the data may have come from.

import type { Random } from "@redeal/core";
import { randomGamma } from "d3-random";
import { type Family, type FamilyName, moments } from "./families.js";
import { exponentials, gammas, type Law, normals, poissons } from "./laws.js";

/** A gamma variate with a mean of 1. At a shape of half the degrees of freedom, it is a variance's share of its truth. */
const share = (random: Random, shape: number): number => randomGamma.source(() => random.next())(shape)() / shape;

export interface Pivots {
  /** Whether they serve a smooth term better than the bootstrap-t. */
  readonly smoothToo: boolean;
  members(values: Float64Array): (random: Random) => Law;
}

/** For any family: its fit to one of its own resamples. */
export function refitted(family: Family, values: Float64Array): (random: Random) => Law {
  const { length } = values;
  let fitted: Law | undefined;
  return (random) => {
    const resample = new Float64Array(length);
    fitted ??= family(values.slice());
    fitted(random, resample);
    const generate = family(resample);
    // A family of the user's own may fill only arrays as long as the data.
    return (_random, out) => {
      for (let at = 0; at < out.length; at += length) generate(random, out.subarray(at, at + length));
    };
  };
}

/**
 * Members drawn by solving a family's pivots for its parameters. The lognormal has pivots too, but its tail then varies so
 * much that the bootstrap-t does better.
 *
 * @see Hannig, Iyer & Patterson (2006), "Fiducial generalized confidence intervals", *JASA* 101, 254–269.
 * @see Ye & Chen (2017), "Closed-form estimators for the gamma distribution derived from likelihood equations", *The American
 * Statistician* 71, 177–181.
 */
export const PIVOTS: Partial<Record<FamilyName, Pivots>> = {
  normal: {
    smoothToo: true,
    members(values) {
      const [{ mean, sd }, n] = [moments(values), values.length];
      return (random) => {
        const spread = sd / Math.sqrt(share(random, (n - 1) / 2));
        const [z] = random.fill(new Float64Array(1), "normals");
        return normals({ mean: mean + (spread * z) / Math.sqrt(n), sd: spread });
      };
    },
  },
  exponential: {
    smoothToo: true,
    members(values) {
      const { mean } = moments(values);
      return (random) => exponentials(mean / share(random, values.length));
    },
  },
  poisson: {
    smoothToo: true,
    members(values) {
      // Counts have no pivot. Half an event more is midway between the laws of the exact interval's two ends.
      const events = moments(values).mean * values.length + 0.5;
      return (random) => poissons((events * share(random, events)) / values.length);
    },
  },
  gamma: {
    // Its pivot is only a near one, which gives smooth terms of 2 or 3 rows absurd ends.
    smoothToo: false,
    members(values) {
      const [{ mean, sd }, n] = [moments(values), values.length];
      // Unlike the moments, the covariance with the logarithms heeds the low tail. Data with a 0 has no logarithms.
      const byLogs = values.reduce((sum, value) => sum + (value / mean - 1) * Math.log(value / mean), 0) / (n - 1);
      // The squared coefficient of variation, which is 1 over the shape k.
      const fitted = Number.isFinite(byLogs) ? byLogs : (sd / mean) ** 2 || 0;
      // Its relative variance is (1 + k ψ′(1 + k)) / n, and ψ′(1 + k) is near 1 / (k + 0.55).
      const precision = (n - 1) / (1 + 1 / (1 + 0.55 * fitted));
      return (random) => {
        const squared = fitted / share(random, precision);
        const [z] = random.fill(new Float64Array(1), "normals");
        const centre = mean * Math.exp(z * Math.sqrt(Math.log1p(squared / n)));
        return gammas({ mean: centre, sd: centre * Math.sqrt(squared) });
      };
    },
  },
};
