import { centre, type Random, RedealError } from "@redeal/core";
import { meanOf, rescaleInto } from "@redeal/core/engine";
import { randomGamma, randomPoisson } from "d3-random";

/**
 * Fits a model to a column, and returns a function that fills `out` with independent draws from it. Sampling weights
 * are refused unless it declares its second parameter, which then gets them.
 */
export type Family = (values: Float64Array, weights?: Float64Array) => (random: Random, out: Float64Array) => void;

/** The mean and the standard deviation (divisor n − 1), at any offset and scale. */
function moments(column: Float64Array, weights?: Float64Array): { mean: number; sd: number } {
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

/** A d3 generator is made afresh for each resample, as one may hold a number over from the call before. */
function filling(make: (source: () => number) => () => number): ReturnType<Family> {
  return (random, out) => {
    const next = make(() => random.next());
    for (let i = 0; i < out.length; i++) out[i] = next();
  };
}

const normal: Family = (values, weights) => {
  const { mean, sd } = moments(values, weights);
  return (random, out) => void rescaleInto(random.fill(out, "normals"), sd, mean, out);
};

/** The built-in families, each fitted by its moments; the lognormal by those of the logarithms. */
export const FAMILIES = {
  normal,
  lognormal(values, weights) {
    checkSupport("lognormal", values, "positive numbers", (x) => x > 0);
    const logarithms = normal(values.map(Math.log), weights);
    return (random, out) => {
      logarithms(random, out);
      for (let i = 0; i < out.length; i++) out[i] = Math.exp(out[i]);
    };
  },
  exponential(values, weights) {
    checkSupport("exponential", values, "numbers from 0 up", (x) => x >= 0);
    const { mean } = moments(values, weights);
    return (random, out) => void rescaleInto(random.fill(out, "exponentials"), mean, 0, out);
  },
  gamma(values, weights) {
    checkSupport("gamma", values, "numbers from 0 up", (x) => x >= 0);
    const { mean, sd } = moments(values, weights);
    if (sd === 0) return (_random, out) => void out.fill(mean);
    return filling((source) => randomGamma.source(source)((mean / sd) ** 2, sd * (sd / mean)));
  },
  poisson(values, weights) {
    checkSupport("poisson", values, "counts", (x) => x >= 0 && Number.isInteger(x));
    const { mean } = moments(values, weights);
    return filling((source) => randomPoisson.source(source)(mean));
  },
} satisfies Record<string, Family>;

/** The name of a built-in family. */
export type FamilyName = "normal" | "lognormal" | "exponential" | "gamma" | "poisson";
