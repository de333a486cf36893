import type { Textbook } from "@redeal/core";
import { Cholesky } from "@redeal/kernels";
import type { Newton } from "./newton.js";
import { largest } from "./normal-equations.js";
import { dot } from "./whiten.js";

const MOST_STEPS = 30;
/** If no link moves by more than this, the likelihood is a parabola but for rounding. */
const TINY_MOVE = 1e-5;

/** The likelihood of the data about its fit `start`. */
export class Likelihood {
  readonly #information: Cholesky;
  readonly #least: number;

  constructor(
    private readonly newton: Newton,
    private readonly start: Float64Array,
    private readonly weights: Float64Array,
    private readonly y: Float64Array,
  ) {
    newton.solution.set(start);
    this.#least = newton.loss(weights, y);
    this.#information = new Cholesky(start.length);
    this.#information.factor(newton.information(weights, y), newton.equations.size, 0);
  }

  /**
   * The profile-likelihood interval for a sum of coefficients, which is `estimate` at the fit. Unlike Wald's, it is
   * lopsided where events are few.
   *
   * @see Venzon & Moolgavkar (1988), "A method for computing profile-likelihood-based confidence intervals", *Applied
   * Statistics* 37, 87–94.
   */
  profile(contrast: Float64Array, estimate: number): Textbook {
    const { newton, start, weights, y } = this;
    const whitened = newton.equations.toWhitened(contrast);
    const scale = largest(whitened) || 1;
    const fixed = whitened.map((entry) => entry / scale);
    const along = new Float64Array(start.length);
    along.set(fixed);
    this.#information.solve(along);
    const root = Math.sqrt(dot(fixed, along));
    /** The change in the whitened coefficients for each standard error. */
    const path = along.map((entry) => entry / root || 0);
    /** The root of the rise in deviance, at so many standard errors from the estimate. It corrects `way` for the next call. */
    const scoreAt = (errors: number, way: Float64Array): number => {
      for (let j = 0; j < start.length; j++) newton.solution[j] = start[j] + errors * way[j];
      if (newton.fit(weights, y, fixed)) return Number.NaN;
      for (let j = 0; j < start.length; j++) way[j] = (newton.solution[j] - start[j]) / errors;
      return Math.sqrt(2 * (newton.loss(weights, y) - this.#least));
    };
    const standardError = scale * root;
    return {
      standardError,
      worth: newton.family.worth,
      limit(normal, rescale) {
        const z = normal * rescale;
        const [size, way] = [Math.abs(z), path.slice()];
        const near = size < 0.01 || size * largest(path) < TINY_MOVE;
        // The score goes as a power of the distance, from 1/2 far out to 1 nearby: a secant on logarithms finds it quickly.
        let [errors, score, power] = [z, near ? size : scoreAt(z, way), 1];
        for (let i = 0; i < MOST_STEPS && Math.abs(score - size) > 1e-7 * size; i++) {
          const factor = (size / score) ** (1 / power);
          const next = scoreAt(errors * factor, way);
          [errors, score, power] = [errors * factor, next, Math.log(next / score) / Math.log(factor)];
        }
        return Number.isNaN(score) ? z * Infinity : estimate + standardError * errors;
      },
    };
  }
}
