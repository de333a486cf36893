import { centre, type Random, RedealError } from "@redeal/core";
import { meanOf } from "@redeal/core/engine";
import { exponentials, gammas, lognormals, type Moments, normals, poissons } from "./laws.js";

/**
 * Fits a model to a column, and returns a function that fills `out` with independent draws from it. Sampling weights
 * are refused unless it declares its second parameter, which then gets them.
 */
export type Family = (values: Float64Array, weights?: Float64Array) => (random: Random, out: Float64Array) => void;

/** The mean and the standard deviation (divisor n − 1), at any offset and scale. */
export function moments(column: Float64Array, weights?: Float64Array): Moments {
  const { values, origin, scale } = centre(column);
  const shift = meanOf(values, weights);
  const square = meanOf(
    values.map((value) => (value - shift) ** 2),
    weights,
  );
  return { mean: origin + scale * shift, sd: scale * Math.sqrt(square / (1 - 1 / values.length)) };
}

function checkSupport(family: string, values: Float64Array, support: string, allows: (x: number) => boolean): void {
  const index = values.findIndex((value) => !allows(value));
  if (index < 0) return;
  throw new RedealError("OUT_OF_DOMAIN", [
    `The ${family} family gives only ${support}, but the data has ${values[index]} at `,
    { row: index },
    ". Choose another.",
  ]);
}

/** The built-in families, each fitted by its moments; the lognormal by those of the logarithms. */
export const FAMILIES = {
  normal: (values, weights) => normals(moments(values, weights)),
  lognormal(values, weights) {
    checkSupport("lognormal", values, "positive numbers", (x) => x > 0);
    return lognormals(moments(values.map(Math.log), weights));
  },
  exponential(values, weights) {
    checkSupport("exponential", values, "numbers from 0 up", (x) => x >= 0);
    return exponentials(moments(values, weights).mean);
  },
  gamma(values, weights) {
    checkSupport("gamma", values, "numbers from 0 up", (x) => x >= 0);
    return gammas(moments(values, weights));
  },
  poisson(values, weights) {
    checkSupport("poisson", values, "counts", (x) => x >= 0 && Number.isInteger(x));
    return poissons(moments(values, weights).mean);
  },
} satisfies Record<string, Family>;

/** The name of a built-in family. */
export type FamilyName = "normal" | "lognormal" | "exponential" | "gamma" | "poisson";
