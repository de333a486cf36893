import type { Random } from "@redeal/core";
import { rescaleInto } from "@redeal/core/engine";
import { randomGamma, randomPoisson } from "d3-random";

/** Fills `out` with independent draws. */
export type Law = (random: Random, out: Float64Array) => void;

export interface Moments {
  readonly mean: number;
  readonly sd: number;
}

/** A d3 generator is made afresh for each resample, as one may hold a number over from the call before. */
function filling(make: (source: () => number) => () => number): Law {
  return (random, out) => {
    const next = make(() => random.next());
    for (let i = 0; i < out.length; i++) out[i] = next();
  };
}

export function normals({ mean, sd }: Moments): Law {
  return (random, out) => void rescaleInto(random.fill(out, "normals"), sd, mean, out);
}

export function lognormals(ofLogarithms: Moments): Law {
  const logarithms = normals(ofLogarithms);
  return (random, out) => {
    logarithms(random, out);
    for (let i = 0; i < out.length; i++) out[i] = Math.exp(out[i]);
  };
}

export function exponentials(mean: number): Law {
  return (random, out) => void rescaleInto(random.fill(out, "exponentials"), mean, 0, out);
}

export function gammas({ mean, sd }: Moments): Law {
  if (sd === 0) return (_random, out) => void out.fill(mean);
  return filling((source) => {
    const next = randomGamma.source(source)((mean / sd) ** 2, sd * (sd / mean));
    // At a small shape a draw can underflow, and 0 has no logarithm.
    return () => next() || Number.MIN_VALUE;
  });
}

export const poissons = (mean: number): Law => filling((source) => randomPoisson.source(source)(mean));
