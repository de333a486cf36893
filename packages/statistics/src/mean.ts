import { centre, type Statistic, type Traits } from "@redeal/core";
import { defineSums, type Form, numbers, outOfDomain } from "./define.js";
import { byWeight, centreIfOffset, centreLike, NON_NEGATIVE } from "./numerics.js";

/** Declares the mean of a column of 0s and 1s as a proportion. */
export function proportionTraits(x: Float64Array): Traits | undefined {
  let successes = 0;
  for (let i = 0; i < x.length; i++) {
    if (x[i] !== 0 && x[i] !== 1) return undefined;
    successes += x[i];
  }
  return { range: [0, 1], proportion: { successes, trials: x.length } };
}

/** The mean of `x`, which several scores also are. */
export function meanForm(x: Float64Array, traits: Traits | undefined, centring = centre): Form {
  const { values, origin, scale } = centring(x);
  return {
    traits,
    features: [values],
    featuresOf: (other) => [centreLike({ origin, scale }, other)],
    combine(sums, weight, out) {
      out[0] = origin + scale * (sums[0] / weight);
    },
    gradient(sums, weight, out) {
      out[0] = scale / weight;
      byWeight(sums, weight, out);
    },
  };
}

/** The arithmetic mean. Of 0s and 1s, it is a proportion. */
export function mean(column?: string): Statistic {
  return defineSums("mean", [column], [column], (x) => meanForm(x, proportionTraits(x)));
}

/** The total. It varies as the total of the same number of new units would. */
export function sum(column?: string): Statistic {
  return defineSums("sum", [column], [column], (x) => {
    const { values, origin, scale } = centreIfOffset(x);
    return {
      features: [values],
      featuresOf: (other) => [centreLike({ origin, scale }, other)],
      combine(sums, weight, out) {
        out[0] = origin * weight + scale * sums[0];
      },
      gradient(_sums, _weight, out) {
        out[0] = scale;
        out[1] = origin;
      },
    };
  });
}

function geometricForm(x: Float64Array): Form {
  // Logarithms of ratios to a typical value keep the digits that those of large values would share.
  const { origin } = centre(x);
  const log = (value: number): number =>
    Math.abs(value - origin) < origin / 2 ? Math.log1p((value - origin) / origin) : Math.log(value) - Math.log(origin);
  const raise = (exponent: number): number =>
    Math.abs(exponent) < 1 ? origin + origin * Math.expm1(exponent) : Math.exp(Math.log(origin) + exponent);
  return {
    traits: { range: NON_NEGATIVE },
    features: [x.map(log)],
    featuresOf: (other) => [other.map(log)],
    combine(sums, weight, out) {
      out[0] = raise(sums[0] / weight);
    },
    gradient(sums, weight, out) {
      out[0] = raise(sums[0] / weight) / weight;
      byWeight(sums, weight, out);
    },
  };
}

/** The geometric mean of positive values. */
export function geometricMean(column?: string): Statistic {
  return defineSums("geometricMean", [column], [column], geometricForm, (context) => (table) => {
    const [x] = numbers(context)(table);
    const bad = x.find((value) => value <= 0);
    if (bad === undefined) return [x];
    throw outOfDomain("geometricMean", "positive values", context.columns[0], bad, "Use mean or median instead.");
  });
}
