import type { Textbook } from "@redeal/core";
import type { Newton } from "./newton.js";
import { largest } from "./normal-equations.js";
import { dot } from "./whiten.js";

const MOST_STEPS = 30;
/** A binary outcome's variance follows from its mean, so the model counts for many units. Fitted by `npm run fit`. */
const BINOMIAL_WORTH = 1000;

/**
 * The profile-likelihood interval for a sum of coefficients, which is `estimate` at the fit `start`. Unlike Wald's, it
 * is lopsided where events are few.
 *
 * @see Venzon & Moolgavkar (1988), "A method for computing profile-likelihood-based confidence intervals", *Applied
 * Statistics* 37, 87–94.
 */
export function profile(
  newton: Newton,
  start: Float64Array,
  weights: Float64Array,
  y: Float64Array,
  contrast: Float64Array,
  estimate: number,
): Textbook {
  const { solution, equations } = newton;
  const whitened = equations.toWhitened(contrast);
  const scale = largest(whitened);
  const fixed = whitened.map((entry) => entry / scale);
  solution.set(start);
  newton.fit(weights, y);
  const [along, least] = [newton.solved(fixed), newton.loss(weights, y)];
  const error = Math.sqrt(dot(fixed, along));
  /** The root of the rise in deviance, at so many standard errors from the estimate. */
  const scoreAt = (errors: number): number => {
    for (let j = 0; j < start.length; j++) solution[j] = start[j] + (errors * along[j]) / error;
    return newton.fit(weights, y, fixed) ? Number.NaN : Math.sqrt(2 * (newton.loss(weights, y) - least));
  };
  return {
    standardError: scale * error,
    worth: BINOMIAL_WORTH,
    limit(normal, rescale) {
      const z = normal * rescale;
      const size = Math.abs(z);
      // The score goes as a power of the distance, from 1/2 far out to 1 nearby: a secant on logarithms finds it quickly.
      let [errors, score, power] = [z, size < 0.01 ? size : scoreAt(z), 1];
      for (let i = 0; i < MOST_STEPS && Math.abs(score - size) > 1e-7 * size; i++) {
        const factor = (size / score) ** (1 / power);
        const next = scoreAt(errors * factor);
        [errors, score, power] = [errors * factor, next, Math.log(next / score) / Math.log(factor)];
      }
      return Number.isNaN(score) ? z * Infinity : estimate + scale * error * errors;
    },
  };
}
