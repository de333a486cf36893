import { centre } from "@redeal/core";
import { dot } from "../whiten.js";

/**
 * The polynomials of degree 1 to `degree` that are orthonormal on `data`, as a function of any values. It is the basis of
 * R's `poly`, from the three-term recurrence.
 *
 * @see Forsythe (1957), "Generation and use of orthogonal polynomials for data-fitting with a digital computer",
 * *Journal of the Society for Industrial and Applied Mathematics* 5, 74–88.
 */
export function orthogonalPolynomials(data: Float64Array, degree: number): (values: Float64Array) => Float64Array[] {
  const { origin, scale } = centre(data);
  const [means, lengths]: number[][] = [[], [0]];
  /** The first call, which is on the data, settles the recurrence. */
  const basis = (values: Float64Array): Float64Array[] => {
    const x = values.map((value) => value / scale - origin / scale);
    const columns: Float64Array[] = [x.map(() => 0), x.map(() => data.length ** -0.5)];
    for (let k = 0; k < degree; k++) {
      const [before, last] = columns.slice(-2);
      const next = last.map((value, i) => x[i] * value - lengths[k] * before[i]);
      means[k] ??= dot(next, last);
      for (let i = 0; i < x.length; i++) next[i] -= means[k] * last[i];
      lengths[k + 1] ??= Math.sqrt(dot(next, next));
      columns.push(next.map((value) => value / lengths[k + 1]));
    }
    return columns.slice(2);
  };
  basis(data);
  return basis;
}
