import { Cholesky, type Matrix } from "@redeal/kernels";
import { WEAK_PIVOT } from "./normal-equations.js";

/**
 * Solves the normal equations of the first `size` columns without some rows: for `errors`, or else for the next column.
 * Gives nothing where the rest barely identify the fit, which must then be made afresh.
 */
export function downdater(
  matrix: Matrix,
  size: number,
  weights: Float64Array,
  errors: Float64Array | undefined,
  gram: Float64Array = matrix.gram(weights).slice(),
): (rows: Int32Array, count: number) => Float64Array | undefined {
  const { values, stride } = matrix;
  const sums = errors
    ? matrix.cross(errors.map((error, i) => error * (weights[i] ?? 1)))
    : gram.subarray(size * stride);
  const target = sums.slice(0, stride).fill(0, size);
  const [whole, part] = [new Cholesky(stride), new Cholesky(stride)];
  const [rest, step, moved] = [gram.slice(), target.slice(), target.slice()];
  whole.factor(gram, size, WEAK_PIVOT);
  whole.solve(step);

  /** By the Sherman–Morrison formula. */
  const withoutRow = (row: number): boolean => {
    for (let j = 0; j < size; j++) moved[j] = values[row * stride + j];
    whole.solve(moved);
    let slack = 1;
    let error = errors ? errors[row] : values[row * stride + size];
    for (let j = 0; j < size; j++) {
      slack -= values[row * stride + j] * moved[j];
      error -= values[row * stride + j] * step[j];
    }
    for (let j = 0; j < size; j++) moved[j] = step[j] - (moved[j] * error) / slack;
    return whole.dropped === 0 && slack > WEAK_PIVOT;
  };
  const withoutRows = (rows: Int32Array, count: number): boolean => {
    rest.set(gram);
    moved.set(target);
    const own = matrix.gramOf(rows, count);
    for (let a = 0; a < size; a++) for (let b = 0; b <= a; b++) rest[a * stride + b] -= own[a * stride + b];
    for (let a = 0; !errors && a < size; a++) moved[a] -= own[size * stride + a];
    for (let i = 0; errors && i < count; i++) {
      for (let a = 0, at = rows[i] * stride; a < size; a++) moved[a] -= values[at + a] * errors[rows[i]];
    }
    part.factor(rest, size, WEAK_PIVOT);
    part.solve(moved);
    return part.dropped === 0;
  };
  return (rows, count) => ((count === 1 ? withoutRow(rows[0]) : withoutRows(rows, count)) ? moved : undefined);
}
