import type { Table, TrainingColumns } from "@redeal/core";
import { frameOf } from "@redeal/core/engine";
import { Matrix } from "@redeal/kernels";
import { dot, framed, isSpiked, project, type Whitened, whiten } from "./whiten.js";

/** Least squares on the data, in the form that resamples start from. */
export interface Basis extends Omit<Whitened, "columns"> {
  /** The whitened columns, and then the residuals in units of `scale`. Its offsets are the fitted values. */
  readonly matrix: Matrix;
  /** The rows of the matrix: the data's, and any that `whiten` adds. */
  readonly height: number;
  /** The fit's coefficients of the whitened columns, from `origin` and in units of `scale`. */
  readonly start: Float64Array;
  readonly origin: number;
  readonly scale: number;
  /** The sum of the squares of the last column. */
  readonly squares: number;
  /** The matrix's own Gram matrix, if that is known without adding it up. */
  readonly gram?: Float64Array;
}

type Columns = Omit<TrainingColumns, "names">;

/** From this many rows, adding up a resample in single precision repays making the copy. */
export const MANY_ROWS = 200;
/** The most by which collinearity may multiply rounding errors in a Gram matrix: four of sixteen digits. */
const MOST_INFLATION = 1e4;
/** A column that is this many times its spread from zero may be constant but for rounding. */
const FAR = 1e8;

/**
 * From the lower triangle of a Gram matrix, the combinations of its columns that are orthonormal, as the columns of an
 * upper triangular matrix. The last is left at its own length. Nothing, if any would lose too many digits.
 */
function orthogonalising(
  gram: Float64Array,
  size: number,
  stride: number,
): { triangle: Float64Array; start: Float64Array; squares: number } | undefined {
  const vectors: Float64Array[] = [];
  for (let j = 0; ; j++) {
    const line = gram.subarray(j * stride, j * stride + j + 1);
    const parts = Float64Array.from(vectors, (earlier) => dot(earlier, line));
    const vector = new Float64Array(j + 1).fill(1, j);
    for (let a = 0; a < j; a++) for (let b = 0, own = vectors[a]; b <= a; b++) vector[b] -= parts[a] * own[b];
    const squares = line[j] - dot(parts, parts);
    const gross = vector.reduce((sum, entry, b) => sum + entry * entry * gram[b * stride + b], 0);
    if (!(gross < MOST_INFLATION * squares)) return undefined;
    vectors.push(j < size ? vector.map((entry) => entry / Math.sqrt(squares)) : vector);
    if (j < size) continue;
    const triangle = new Float64Array(stride * stride);
    for (const [a, own] of vectors.entries()) for (let b = 0; b <= a; b++) triangle[b * stride + a] = own[b];
    return { triangle, start: parts, squares };
  }
}

/**
 * Whitens by way of the Gram matrix, which takes two passes over the rows and serves all but awkward data.
 *
 * @see Yamamoto, Nakatsukasa, Yanagisawa & Fukaya (2015), "Roundoff error analysis of the CholeskyQR2 algorithm",
 * *Electronic Transactions on Numerical Analysis* 44, 306–326.
 */
function quickBasis({ x, y, offsets }: Columns, single: boolean): Basis | undefined {
  const [n, size, frames] = [y.length, x.length + 1, [...x, y].map(frameOf)];
  const awkward = (column: Float64Array, j: number): boolean =>
    Math.abs(frames[j].origin + (offsets?.[j] ?? 0)) > FAR * frames[j].scale || isSpiked(column, frames[j]);
  if (n <= size || x.some(awkward)) return undefined;
  const ones = new Float64Array(n).fill(1);
  const columns = frames.map(({ origin, scale }, j) => ({
    values: x[j] ?? y,
    factor: 1 / scale,
    shift: -origin / scale,
  }));
  const matrix = new Matrix([ones, ...columns], undefined, single);
  const { stride, values } = matrix;
  const found = orthogonalising(matrix.gram(ones), size, stride);
  if (!found) return undefined;
  const { triangle, start, squares } = found;
  const { origin, scale } = frames[x.length];
  matrix.transform(triangle);
  for (let i = 0; i < n; i++) ones[i] = y[i] - scale * values[i * stride + size];
  matrix.setOffsets(ones);
  const back = new Float64Array(size * size);
  const gram = new Float64Array(stride * stride).fill(squares, size * stride + size, size * stride + size + 1);
  let condition = 0;
  for (let j = 0; j < size; j++) {
    gram[j * stride + j] = 1;
    back[j] = triangle[j];
    for (let a = 1; a <= j; a++) {
      back[a * size + j] = triangle[a * stride + j] / frames[a - 1].scale;
      back[j] -= back[a * size + j] * frames[a - 1].origin;
      condition = Math.max(condition, Math.sqrt(n) * Math.abs(triangle[a * stride + j]));
    }
  }
  const plain = { intercept: true, dependent: [], spiked: false };
  return { ...plain, matrix, height: n, back, condition, start, origin, scale, squares, gram };
}

/** The basis of least squares or, with a `penalty`, of ridge regression. */
export function basisOf(data: Columns, penalty = 0): Basis {
  const single = data.y.length >= MANY_ROWS;
  const quick = penalty === 0 && data.intercept !== false ? quickBasis(data, single) : undefined;
  if (quick) return quick;
  const { y } = data;
  const { columns, ...whitened } = whiten(data, penalty);
  const { values, origin, scale } = framed(y, whitened.intercept);
  const residuals = new Float64Array(columns[0].length);
  residuals.set(values);
  const start = project(residuals, columns);
  for (let i = 0; i < y.length; i++) values[i] = y[i] - scale * residuals[i];
  const matrix = new Matrix([...columns, residuals], values, single);
  return { ...whitened, matrix, height: residuals.length, start, origin, scale, squares: dot(residuals, residuals) };
}

/** The last basis that was made on each table. */
const made = new WeakMap<Table, readonly [Columns, Basis]>();

/** {@link basisOf} some columns of a table. A scheme that resamples errors and the model itself then share one fit. */
export function basisOn(table: Table, data: Columns): Basis {
  const [known, basis] = made.get(table) ?? [];
  const same = known?.y === data.y && known.intercept === data.intercept && known.x.length === data.x.length;
  if (basis && same && known.x.every((column, j) => column === data.x[j])) return basis;
  const fresh = basisOf(data);
  made.set(table, [data, fresh]);
  return fresh;
}
