/**
 * The adapter for ml-levenberg-marquardt.
 * @module
 */

import { centre, checkInteger, checkOptions, RedealError, type Regressor, show } from "@redeal/core";
import { scaleOf } from "@redeal/core/engine";
import { levenbergMarquardt as minimise } from "ml-levenberg-marquardt";
import { type Basis, basisOf, projected } from "./basis.js";
import { adapter, checkSurplus, failedFit } from "./shared.js";

/** From parameters to a function of the predictors, as in `([a, b]) => (t) => a * Math.exp(-b * t)`. */
export type CurveFamily = (parameters: number[]) => (...predictors: number[]) => number;

/** The options of {@link levenbergMarquardt}. */
export interface CurveOptions {
  /** Where every fit starts. In an object, the keys name the parameters, in order; otherwise they are `p0`, `p1`, … */
  readonly initialValues: readonly number[] | Readonly<Record<string, number>>;
  /** A fit that has not converged by then counts as failed. Default: 200. */
  readonly maxIterations?: number;
}

const rms = (values: Float64Array): number => {
  const scale = scaleOf(values.reduce((most, value) => Math.max(most, Math.abs(value)), 0));
  return scale * Math.sqrt(values.reduce((sum, value) => sum + (value / scale) ** 2, 0) / values.length);
};

/** One fit. The library's tolerances, steps and damping are absolute, so it sees y and each parameter in natural units. */
class Problem {
  readonly #unit: number;
  readonly #offset: number;
  /** For each parameter, the change that moves the curve by about `#unit`. */
  #scales: number[];

  constructor(
    private readonly family: CurveFamily,
    private readonly x: number[][],
    private readonly y: number[],
    start: readonly number[],
  ) {
    const { origin, scale } = centre(Float64Array.from(y));
    this.#unit = scale;
    this.#offset = Math.abs(origin) / scale;
    this.#scales = start.map((value) => Math.abs(value) || 1);
  }

  residuals(parameters: readonly number[]): Float64Array {
    const curve = this.family([...parameters]);
    return Float64Array.from(this.y, (value, i) => (value - curve(...this.x[i])) / this.#unit);
  }

  /** The rounding in a residual. It grows with y's offset, and where large parameters cancel. */
  noise(parameters: readonly number[]): number {
    const size = parameters.reduce((sum, value, j) => sum + Math.abs(value) / this.#scales[j], this.#offset);
    return Number.EPSILON * (1 + size);
  }

  /** The directions in which the parameters move the curve. Measuring them also renews the units. */
  tangents(parameters: readonly number[]): Basis {
    // The step that balances rounding against curvature in a central difference.
    const share = Math.cbrt(this.noise(parameters));
    const columns = this.#scales.map((scale, j) => {
      const step = share * scale;
      const [down, up] = [-step, step].map((by) => this.residuals(parameters.map((p, k) => (k === j ? p + by : p))));
      return up.map((value, i) => ((down[i] - value) * scale) / (2 * step));
    });
    const sizes = columns.map(rms);
    // A parameter with almost no effect here would get a unit that throws it far away.
    this.#scales = this.#scales.map((scale, j) => (sizes[j] > 0 ? scale / Math.max(sizes[j], 0.1) : scale));
    return basisOf(
      columns,
      sizes.map((size) => Math.max(1e-8, share * share) * size),
    );
  }

  /** One step at a time, since the library would go on from a step that made the fit worse. */
  improve(parameters: readonly number[], damping: number): number[] {
    const { family, x, y } = this;
    const moved = (by: number[]): number[] => parameters.map((value, j) => value + by[j] * this.#scales[j]);
    const scaled = (by: number[]): ((row: number) => number) => {
      const curve = family(moved(by));
      return (row) => (curve(...x[row]) - y[row]) / this.#unit;
    };
    try {
      const { parameterValues } = minimise({ x: [...y.keys()], y: y.map(() => 0) }, scaled, {
        initialValues: parameters.map(() => 0),
        damping: damping * y.length,
        maxIterations: 1,
        errorTolerance: 0,
        gradientDifference: Math.cbrt(this.noise(parameters)),
        centralDifference: true,
      });
      return moved(parameterValues);
    } catch {
      // The library throws on a singular or overflowing system. More damping may mend it.
      return [...parameters];
    }
  }
}

/** Parameters at which no tangent can shorten the residuals (Bates & Watts 1981), and the tangents there. */
function converge(problem: Problem, start: readonly number[], iterations: number): [number[], Basis] | undefined {
  let parameters = [...start];
  let left = rms(problem.residuals(parameters));
  let damping = 1;
  problem.tangents(parameters);
  for (let done = 0; done < iterations && Number.isFinite(left) && damping < 1e12; done++) {
    const before = left;
    parameters = problem.improve(parameters, damping);
    const [residuals, basis] = [problem.residuals(parameters), problem.tangents(parameters)];
    left = rms(residuals);
    const stuck = !(left < before);
    const noise = 16 * problem.noise(parameters);
    // A gain that is smaller than the rounding in the sum of squares cannot be had.
    const enough = stuck ? Math.sqrt(noise * left) : 0;
    if (projected(basis, residuals) <= 1e-7 * left + noise + enough) return [parameters, basis];
    damping = stuck ? damping * 8 : Math.max(damping / 5, 1e-14);
  }
  return undefined;
}

/**
 * Nonlinear least squares. A fit that does not converge counts as failed, and so does a parameter that the resample
 * cannot tell from the others. To run on workers, `family` must be marked `portable`.
 */
export function levenbergMarquardt(family: CurveFamily, options: CurveOptions, ...surplus: []): Regressor {
  checkOptions("levenbergMarquardt", options, ["initialValues", "maxIterations"]);
  checkSurplus("levenbergMarquardt(family, options)", surplus);
  const { initialValues, maxIterations = 200 } = options;
  const start = Object.values(initialValues ?? {});
  if (typeof family !== "function" || start.length === 0 || !start.every(Number.isFinite)) {
    throw new RedealError(
      "INVALID_OPTION",
      `levenbergMarquardt was given ${show(family)} and the initialValues ${show(initialValues)}. Call it as in ` +
        "levenbergMarquardt(([a, b]) => (x) => a * x ** b, { initialValues: { a: 1, b: 1 } }).",
    );
  }
  checkInteger("maxIterations", maxIterations, 1);
  const names = Object.keys(initialValues).map((key) => (/^\d+$/.test(key) ? `p${key}` : key));
  return adapter(import.meta.url, "ml-levenberg-marquardt", "levenbergMarquardt", [family, options], {
    name: "levenbergMarquardt",
    terms: () => names,
    fit({ x, y }) {
      const found = converge(new Problem(family, x, y, start), start, maxIterations);
      if (!found) return failedFit(start.length);
      const [parameters, { ties }] = found;
      const curve = family([...parameters]);
      return {
        coefficients: parameters.map((value, j) => (ties.some((tie) => tie[j] !== 0) ? Number.NaN : value)),
        predict: (rows) => rows.map((row) => curve(...row)),
      };
    },
  });
}
