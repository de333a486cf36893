import type { Random } from "@redeal/core";
import { rescaleInto } from "@redeal/core/engine";

/** A stationary autoregression, by the best predictors of each order up to its own. */
export interface Autoregression {
  /** The coefficients of lags 1 to k, for each k from 0. */
  readonly stages: readonly Float64Array[];
  /** The share of the series' variance that each of those leaves. */
  readonly left: readonly number[];
}

/** Independent values. */
const NOISE: Autoregression = { stages: [new Float64Array(0)], left: [1] };

/** The model of one order more, with this partial autocorrelation at its last lag (Levinson's recursion). */
function extended({ stages, left }: Autoregression, partial: number): Autoregression {
  const order = stages.length - 1;
  const [last, next] = [stages[order], new Float64Array(order + 1).fill(partial)];
  for (let j = 0; j < order; j++) next[j] = last[j] - partial * last[order - 1 - j];
  return { stages: [...stages, next], left: [...left, left[order] * (1 - partial * partial)] };
}

/** The model with these partial autocorrelations. Any from -1 to 1 make a stationary one. */
export const fromPartials = (partials: readonly number[]): Autoregression => partials.reduce(extended, NOISE);

/** The partial autocorrelations up to lag `most` that solve the Yule–Walker equations. */
export function yuleWalker(covariance: (lag: number) => number, most: number): number[] {
  const partials: number[] = [];
  for (let model = NOISE, order = 0; order < most; order++) {
    const known = model.stages[order].reduce((sum, factor, j) => sum + factor * covariance(order - j), 0);
    partials.push((covariance(order + 1) - known) / (covariance(0) * model.left[order]));
    model = extended(model, partials[order]);
  }
  return partials;
}

/** The errors of predicting each value that has enough before it, centred. */
export function innovationsOf(values: Float64Array, coefficients: Float64Array): Float64Array {
  const order = coefficients.length;
  const errors = values.slice(order);
  for (let j = 0; j < order; j++) {
    for (let i = 0; i < errors.length; i++) errors[i] -= coefficients[j] * values[i + order - 1 - j];
  }
  const mean = errors.reduce((sum, error) => sum + error, 0) / errors.length;
  return errors.map((error) => error - mean);
}

/**
 * Fills `out` with a series about `mean`. The first values come from the shorter predictors, with errors as much larger as
 * theirs are, so the series has its stationary covariances from the start and needs no burn-in.
 */
export function generate(
  { stages, left }: Autoregression,
  innovations: Float64Array,
  mean: number,
  random: Random,
  out: Float64Array,
): Float64Array {
  const order = stages.length - 1;
  random.pick(innovations, out);
  for (let i = 0; i < order; i++) {
    out[i] *= Math.sqrt(left[i] / left[order]);
    for (let j = 0; j < i; j++) out[i] += stages[i][j] * out[i - 1 - j];
  }
  const coefficients = stages[order];
  const first = order > 0 ? coefficients[0] : 0;
  const second = order > 1 ? coefficients[1] : 0;
  // The last two values stay in registers, and the last of all is added last, since each step waits for it.
  let last = order > 0 ? out[order - 1] : 0;
  let before = order > 1 ? out[order - 2] : 0;
  for (let i = order; i < out.length; i++) {
    let value = out[i];
    for (let j = order - 1; j > 1; j--) value += coefficients[j] * out[i - 1 - j];
    value = value + second * before + first * last;
    before = last;
    out[i] = last = value;
  }
  return rescaleInto(out, 1, mean, out);
}
