import { Cholesky, type Matrix } from "@redeal/kernels";
import { WEAK_PIVOT } from "./normal-equations.js";

/**
 * Solves the normal equations of `errors` on the first `size` columns, without some rows. `target` is their right-hand
 * side with all rows, and they are `stored` if they are the next column. Gives nothing where the rest barely identify the fit, which must then be made afresh.
 */
export function downdater(
  matrix: Matrix,
  size: number,
  weights: Float64Array,
  errors: Float64Array,
  target: Float64Array,
  stored: boolean,
): (rows: Int32Array, count: number) => Float64Array | undefined {
  const { values, stride } = matrix;
  const gram = matrix.gram(weights).slice();
  const [whole, part] = [new Cholesky(stride), new Cholesky(stride)];
  const [rest, step, moved] = [gram.slice(), target.slice(), target.slice()];
  whole.factor(gram, size, WEAK_PIVOT);
  whole.solve(step);

  /** By the Sherman–Morrison formula. */
  const withoutRow = (row: number): boolean => {
    for (let j = 0; j < size; j++) moved[j] = values[row * stride + j];
    whole.solve(moved);
    let slack = 1;
    let error = errors[row];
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
    for (let a = 0; stored && a < size; a++) moved[a] -= own[size * stride + a];
    for (let i = 0; !stored && i < count; i++) {
      for (let a = 0, at = rows[i] * stride; a < size; a++) moved[a] -= values[at + a] * errors[rows[i]];
    }
    part.factor(rest, size, WEAK_PIVOT);
    part.solve(moved);
    return part.dropped === 0;
  };
  return (rows, count) => ((count === 1 ? withoutRow(rows[0]) : withoutRows(rows, count)) ? moved : undefined);
}
