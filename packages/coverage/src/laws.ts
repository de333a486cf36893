import type { Random } from "@redeal/core";
import { betaQuantile, gammaQuantile, normalQuantile, tQuantile } from "@redeal/distributions";
import { randomBeta, randomGamma } from "d3-random";

/** The distribution of one column. A moment that does not exist is NaN. Formulas: Johnson, Kotz & Balakrishnan. */
export interface Law {
  readonly mean: number;
  readonly variance: number;
  readonly skewness: number;
  /** Excess kurtosis: 0 for a normal. */
  readonly kurtosis: number;
  /** At 0 and 1, the ends of the support. */
  quantile(p: number): number;
  /** Independent draws, for a law whose quantile is too slow to draw with. */
  variates?(random: Random): () => number;
}

/** `n` independent values of a law. */
export function drawLaw(law: Law, n: number, random: Random): Float64Array {
  const values = new Float64Array(n);
  const next = law.variates?.(random);
  if (!next) random.fill(values);
  for (let i = 0; i < n; i++) values[i] = next ? next() : law.quantile(values[i]);
  return values;
}

const when = (exists: boolean, moment: number): number => (exists ? moment : Number.NaN);

/** The normal. */
export function normalLaw(mean: number, sd: number): Law {
  return { mean, variance: sd * sd, skewness: 0, kurtosis: 0, quantile: (p) => mean + sd * normalQuantile(p) };
}

/** The exponential of a normal with mean `mu` and standard deviation `sigma`. */
export function lognormalLaw(mu: number, sigma: number): Law {
  const [w, excess] = [Math.exp(sigma * sigma), Math.expm1(sigma * sigma)];
  return {
    mean: Math.exp(mu + (sigma * sigma) / 2),
    variance: Math.exp(2 * mu) * w * excess,
    skewness: (w + 2) * Math.sqrt(excess),
    kurtosis: w ** 4 + 2 * w ** 3 + 3 * w ** 2 - 6,
    quantile: (p) => Math.exp(mu + sigma * normalQuantile(p)),
  };
}

/** The uniform from `low` to `high`. */
export function uniformLaw(low: number, high: number): Law {
  const width = high - low;
  const quantile = (p: number): number => (p === 1 ? high : low + width * p);
  return { mean: low + width / 2, variance: (width * width) / 12, skewness: 0, kurtosis: -1.2, quantile };
}

/** The exponential with mean `1 / rate`. */
export function exponentialLaw(rate: number): Law {
  return { mean: 1 / rate, variance: rate ** -2, skewness: 2, kurtosis: 6, quantile: (p) => -Math.log1p(-p) / rate };
}

/** The gamma with mean `shape * scale`. */
export function gammaLaw(shape: number, scale: number): Law {
  return {
    mean: shape * scale,
    variance: shape * scale * scale,
    skewness: 2 / Math.sqrt(shape),
    kurtosis: 6 / shape,
    quantile: (p) => scale * gammaQuantile(p, shape),
    variates: (random) => randomGamma.source(() => random.next())(shape, scale),
  };
}

/** The beta with mean `a / (a + b)`. */
export function betaLaw(a: number, b: number): Law {
  const s = a + b;
  return {
    mean: a / s,
    variance: (a * b) / (s * s * (s + 1)),
    skewness: (2 * (b - a) * Math.sqrt(s + 1)) / ((s + 2) * Math.sqrt(a * b)),
    kurtosis: (6 * ((a - b) ** 2 * (s + 1) - a * b * (s + 2))) / (a * b * (s + 2) * (s + 3)),
    quantile: (p) => betaQuantile(p, a, b),
    variates: (random) => randomBeta.source(() => random.next())(a, b),
  };
}

/** Student's t. */
export function studentLaw(df: number): Law {
  return {
    mean: when(df > 1, 0),
    variance: when(df > 2, df / (df - 2)),
    skewness: when(df > 3, 0),
    kurtosis: when(df > 4, 6 / (df - 4)),
    quantile: (p) => tQuantile(p, df),
    variates(random) {
      const meanSquare = randomGamma.source(() => random.next())(df / 2, 2 / df);
      return () => normalQuantile(random.next()) / Math.sqrt(meanSquare());
    },
  };
}

/** The Pareto with shape `a`, from `least` up. */
export function paretoLaw(a: number, least: number): Law {
  return {
    mean: when(a > 1, (a * least) / (a - 1)),
    variance: when(a > 2, (a * least * least) / ((a - 1) ** 2 * (a - 2))),
    skewness: when(a > 3, ((2 * (1 + a)) / (a - 3)) * Math.sqrt((a - 2) / a)),
    kurtosis: when(a > 4, (6 * (a ** 3 + a * a - 6 * a - 2)) / (a * (a - 3) * (a - 4))),
    quantile: (p) => least * (1 - p) ** (-1 / a),
  };
}

/** 1 with probability `chance`, and otherwise 0. */
export function bernoulliLaw(chance: number): Law {
  const variance = chance * (1 - chance);
  return {
    mean: chance,
    variance,
    skewness: (1 - 2 * chance) / Math.sqrt(variance),
    kurtosis: (1 - 6 * variance) / variance,
    quantile: (p) => Number(p > 1 - chance),
  };
}
