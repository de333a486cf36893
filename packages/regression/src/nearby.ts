import { meanOf, times } from "@redeal/core/engine";
import { Refitter } from "@redeal/kernels";
import { varianceAt } from "./family.js";
import type { Newton } from "./newton.js";
import { whiten } from "./whiten.js";

/** A resample that keeps less of the data's information in some direction may have lost rank, or be separated. */
const FIRM_PIVOT = 0.02;
/** The last step, in standard errors. What it leaves is several times smaller. */
const LAST_STEP = 1e-4;

/**
 * Quick fits to resamples, as changes from the fit to the data. It declines any that is not plainly well behaved, so
 * failures are all found and named by {@link Newton}.
 */
export class Nearby {
  readonly #refitter: Refitter;
  readonly #start: Float64Array;
  /** For each of the refitter's columns, its coefficients on the whitened ones. */
  readonly #directions: Float64Array[];

  /** `newton` must hold the fit to these `weights`. */
  constructor(newton: Newton, weights: Float64Array) {
    const { family, whitened, matrix } = newton;
    const n = weights.length;
    const means = newton.means().slice(0, n);
    const variances = means.map((mean) => varianceAt(family, mean));
    const unit = meanOf(variances, weights);
    const roots = variances.map((variance, i) => Math.sqrt((weights[i] * variance) / unit));
    // Whitened again, under the data's information: single precision then loses nothing to uneven means.
    const first = Number(!whitened.intercept);
    const x = whitened.columns.slice(first).map((column) => times(roots, column));
    const { back } = whiten({ x, y: roots, intercept: false });
    this.#directions = x.map((_, j) => {
      const direction = new Float64Array(matrix.stride);
      for (let m = 0; m <= j; m++) direction[first + m] = back[(m + 1) * (x.length + 1) + j + 1];
      return direction;
    });
    for (const [j, direction] of this.#directions.entries()) x[j].set(matrix.times(direction, false).subarray(0, n));
    this.#refitter = new Refitter(x, { means, variances, ceiling: family.ceiling }, unit);
    this.#start = newton.solution.slice();
  }

  /** Writes the whitened coefficients and returns true, or else writes those of the data. */
  fit(weights: Float64Array, y: Float64Array, solution: Float64Array): boolean {
    const change = this.#refitter.fit(weights, y, FIRM_PIVOT, LAST_STEP);
    const [start, directions] = [this.#start, this.#directions];
    for (let m = 0; m < start.length; m++) {
      let total = start[m];
      for (let j = 0; change && j < directions.length; j++) total += change[j] * directions[j][m];
      solution[m] = total;
    }
    return change !== undefined;
  }

  /** The mean of every row, under the last fit that it made. */
  means(): Float64Array {
    return this.#refitter.means();
  }
}
