// Traits that built-in statistics declare, and that a plain function can be found to have.

import type { Traits } from "../contracts/traits.js";

/**
 * The traits of a correlation, with Fisher's interval. Spearman's has `inflation` 1.06.
 *
 * @see Fieller, Hartley & Pearson (1957), "Tests for rank correlation coefficients, I", *Biometrika* 44, 470–481.
 */
export function correlationTraits(inflation = 1): Traits {
  return {
    range: [-1, 1],
    textbook(r, rows) {
      const error = Math.sqrt(inflation / Math.max(0, rows - 3));
      return {
        standardError: (1 - r * r) * error,
        limit: (z) => (error < Infinity ? Math.tanh(Math.atanh(r) + z * error) : Math.sign(z)),
      };
    },
  };
}

/**
 * The traits of a measure of spread: `power` is 1 for a standard deviation and 2 for a variance. Its interval is on the
 * log scale, about the value that corrects the logarithm's bias.
 *
 * @see Bonett (2006), "Approximate confidence interval for standard deviation of nonnormal distributions", *Computational
 * Statistics & Data Analysis* 50, 775–782.
 */
export function spreadTraits(power: number): Traits {
  return {
    range: [0, Infinity],
    textbook(estimate, rows) {
      const error = Math.sqrt(2 / (rows - 1));
      return {
        standardError: (estimate * error * power) / 2,
        limit: (z) => estimate * Math.exp(((z + (Math.abs(z) * error) / 2) * error * power) / 2),
      };
    },
  };
}

/** Fewer rows than this often hold two values by chance. */
const LEAST_FOR_TWO_VALUES = 5;

/** Declares the mean of a column of 0s and 1s as a proportion, and so that of any other two values. */
export function proportionTraits(x: Float64Array): Traits | undefined {
  const other = x.find((value) => value !== x[0]) ?? 1 - x[0];
  const [low, high] = [Math.min(x[0], other), Math.max(x[0], other)];
  let successes = 0;
  for (let i = 0; i < x.length; i++) {
    if (x[i] === high) successes++;
    else if (x[i] !== low) return undefined;
  }
  if (low === 0 && high === 1) return { range: [0, 1], proportion: { successes, trials: x.length } };
  const seen = successes > 0 && successes < x.length && x.length >= LEAST_FOR_TWO_VALUES;
  return seen ? { proportion: { successes, trials: x.length, between: [low, high] } } : undefined;
}
