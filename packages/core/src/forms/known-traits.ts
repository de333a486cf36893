// Traits that built-in statistics declare, and that a plain function can be found to have.

import { powerSums } from "@redeal/kernels";
import type { Traits } from "../contracts/traits.js";
import { frameOf } from "../numbers/centre.js";
import { onesAmong, surveyOf } from "../numbers/survey.js";

/**
 * The traits of a correlation, with Fisher's interval. Spearman's has `inflation` 1.06.
 *
 * @see Fieller, Hartley & Pearson (1957), "Tests for rank correlation coefficients, I", *Biometrika* 44, 470–481.
 */
export function correlationTraits(inflation = 1): Traits {
  return {
    range: [-1, 1],
    nullValue: 0,
    textbook(r, rows) {
      const error = Math.sqrt(inflation / Math.max(0, rows - 3));
      return {
        standardError: (1 - r * r) * error,
        limit: (z, factor) => (error < Infinity ? Math.tanh(Math.atanh(r) + z * factor * error) : Math.sign(z)),
      };
    },
  };
}

/** How far skewed data is taken to hide a longer tail, and the squared skewness past which it says no more. Fitted by `npm run fit`. */
const HIDDEN_TAIL = 10;
const MOST_SKEW = 5;
/** Normality is a weak guide to the tails, so it counts for few units. Fitted likewise. */
const NORMAL_WORTH = 1;

/** A reach on the log scale, slowed past twelvefold: a sample that asks for more has already shown its tail. */
const tempered = (reach: number): number => (reach < 2.5 ? reach : 2.5 + Math.log1p(Math.log1p(reach - 2.5)));

/** The squared skewness of some values, shared among the ties at their long end: a tail that ends in ties is all seen. */
function openSkew(x: Float64Array): number {
  const [{ origin, scale }, { least, most }] = [frameOf(x), surveyOf(x)];
  const mean = origin + (scale * powerSums(x, origin, scale).sum) / x.length;
  const { squares, cubes } = powerSums(x, mean, scale);
  let ties = 0;
  for (let i = 0, end = cubes > 0 ? most : least; i < x.length; i++) if (x[i] === end) ties++;
  return Math.min(MOST_SKEW, (x.length * cubes ** 2) / squares ** 3 || 0) / ties;
}

/**
 * The traits of a measure of the spread of `x`: `power` is 1 for a standard deviation and 2 for a variance. Its interval is on
 * the log scale, and leans up as the chi-squared one does. A small sample seldom shows a long tail, but does show the skew
 * that goes with one, so the upper end also allows for that.
 *
 * @see Bonett (2006), "Approximate confidence interval for standard deviation of nonnormal distributions", *Computational
 * Statistics & Data Analysis* 50, 775–782.
 */
export function spreadTraits(power: number, x: Float64Array): Traits {
  return {
    range: [0, Infinity],
    textbook(estimate, rows) {
      const error = Math.sqrt(2 / (rows - 1));
      const hidden = Math.sqrt((HIDDEN_TAIL * openSkew(x)) / Math.sqrt(rows));
      return {
        standardError: (estimate * error * power) / 2,
        worth: NORMAL_WORTH,
        limit(z, factor) {
          const up = (): number => tempered(z * error * Math.hypot(factor, hidden)) + (z * error * error) / 2;
          return estimate * Math.exp(((z > 0 ? up() : (z * error * factor ** 2) / (factor + error / 2)) * power) / 2);
        },
      };
    },
  };
}

/** Fewer rows than this often hold two values by chance. */
export const LEAST_FOR_TWO_VALUES = 5;

/** Declares the mean of a column of 0s and 1s as a proportion, and so that of any other two values. */
export function proportionTraits(x: Float64Array): Traits | undefined {
  const ones = onesAmong(x);
  if (ones !== undefined) return { range: [0, 1], proportion: { successes: ones, trials: x.length } };
  const other = x.find((value) => value !== x[0]) ?? 1 - x[0];
  const [low, high] = [Math.min(x[0], other), Math.max(x[0], other)];
  let successes = 0;
  for (let i = 0; i < x.length; i++) {
    if (x[i] === high) successes++;
    else if (x[i] !== low) return undefined;
  }
  const seen = successes > 0 && successes < x.length && x.length >= LEAST_FOR_TWO_VALUES;
  return seen ? { proportion: { successes, trials: x.length, between: [low, high] } } : undefined;
}
