import { type Centred, centre, list, RedealError, show, type TrainingColumns } from "@redeal/core";
import { rescaleInto, scaleOf } from "@redeal/core/engine";
import { addColumns, weightedSums } from "@redeal/kernels";
import { AccurateSums } from "./accurate-sums.js";

/** With less than this share of a column left by the earlier ones, rounding would show in the coefficients. */
const CANCELLED = 1e-4;

/** A column that the intercept and earlier columns add up to. Both count from the intercept, which is 0. */
export interface Dependence {
  readonly column: number;
  readonly on: readonly number[];
}

/** The intercept and the predictors, turned into orthonormal columns so that fits on them keep their digits. */
export interface Whitened {
  readonly intercept: boolean;
  /** A dependent column is all zeros. */
  readonly columns: Float64Array[];
  /** Upper triangular, by row: takes coefficients of `columns` to those of the intercept and the predictors. */
  readonly back: Float64Array;
  /** About the condition number, after centring and scaling. */
  readonly condition: number;
  readonly dependent: readonly Dependence[];
  /** Whether some values dwarf the rest of their column, so that it may look constant without them. */
  readonly spiked: boolean;
}

const PRODUCT = new Float64Array(1);

/** The inner product of two columns, as long as the first. */
export function dot(a: Float64Array, b: Float64Array): number {
  weightedSums([b], a, PRODUCT);
  return PRODUCT[0];
}

/**
 * Takes from `column` its part along each of the orthonormal `basis`, and returns the sizes of those parts. Inner
 * products count each row by any `weights`.
 *
 * @see Daniel, Gragg, Kaufman & Stewart (1976), *Mathematics of Computation* 30, 772–795, for the second pass.
 */
export function project(column: Float64Array, basis: readonly Float64Array[], weights?: Float64Array): Float64Array {
  const [parts, taken] = [new Float64Array(basis.length), new Float64Array(basis.length)];
  const before = dot(column, column);
  for (let pass = 0; pass < 2; pass++) {
    weightedSums(basis, weights ? column.map((value, i) => value * weights[i]) : column, taken);
    for (let j = 0; j < basis.length; j++) parts[j] += taken[j];
    addColumns(column, basis, rescaleInto(taken, -1, 0, taken));
    if (dot(column, column) > before / 4) break;
  }
  return parts;
}

/** Whether most of a column's values that differ from its origin are dwarfed by the farthest. */
export function isSpiked(column: Float64Array, { origin, scale }: Omit<Centred, "values">): boolean {
  let balance = 0;
  for (let i = 0, small = 1e-4 * scale; i < column.length && balance + column.length > i; i++) {
    const distance = Math.abs(column[i] - origin);
    balance += Number(distance > 0) - 2 * Number(distance >= small);
  }
  return balance > 0;
}

/** A column near 1 in size. It is also centred, if an intercept can make up for that. */
export function framed(column: Float64Array, intercept = true): Centred {
  if (intercept) return centre(column);
  const scale = scaleOf(column.reduce((most, value) => Math.max(most, Math.abs(value)), 0));
  return { values: column.map((value) => value / scale), origin: 0, scale };
}

/**
 * Whitens the predictors by Gram–Schmidt. Rows past the data's count once in every fit, with a target of 0. A `penalty`
 * adds one for each predictor, which turns least squares into ridge regression. With no intercept, a last one pins it at 0.
 */
export function whiten({ x, y, offsets, intercept = true }: Omit<TrainingColumns, "names">, penalty = 0): Whitened {
  const n = y.length;
  const size = x.length + 1;
  const height = n + (penalty > 0 ? x.length : 0) + Number(!intercept);
  const back = new Float64Array(size * size);
  back[0] = intercept ? n ** -0.5 : 1;
  const columns: Float64Array[] = [new Float64Array(height).fill(back[0], intercept ? 0 : -1, intercept ? n : height)];
  const [scales, noises] = [[1], [0]];
  const dependent: Dependence[] = [];
  /** Takes the earlier columns out of column `j`, notes that in `back`, and returns the length that is left. */
  const orthogonalise = (column: Float64Array, j: number): number => {
    const parts = project(column, columns);
    for (let a = 0; a < j; a++) for (let b = a; b < j; b++) back[a * size + j] -= back[a * size + b] * parts[b];
    return Math.sqrt(dot(column, column));
  };
  /** Forms column `j` again from the data, free of the rounding that cancellation has magnified. */
  const recompute = (column: Float64Array, j: number): Float64Array => {
    const sums = new AccurateSums(n);
    for (let a = 1; a <= j; a++) {
      for (let i = 0; i < n; i++) sums.add(i, back[a * size + j], x[a - 1][i] / scales[a]);
    }
    for (let i = 0; i < n; i++) {
      sums.add(i, back[j], 1);
      column[i] = sums.total(i);
    }
    return column;
  };
  let spiked = false;
  for (let j = 1; j < size; j++) {
    const { values, origin, scale } = framed(x[j - 1], intercept);
    spiked ||= isSpiked(x[j - 1], { origin, scale });
    scales[j] = penalty > 0 ? Math.max(scale, scaleOf(Math.sqrt(penalty))) : scale;
    const column = height > n ? rescaleInto(values, scale / scales[j], 0, new Float64Array(height)) : values;
    if (penalty > 0) column[n + j - 1] = Math.sqrt(penalty) / scales[j];
    // What rounding may have left in the column: from storing it with its offset, or from printing it.
    const stored = (2 * Number.EPSILON * Math.abs(origin + (offsets?.[j - 1] ?? 0)) * Math.sqrt(n)) / scales[j];
    const spread = Math.sqrt(dot(column, column));
    noises[j] = Math.max(stored, 1e-13 * spread);

    back[j] = -origin / scales[j];
    back[j * size + j] = 1;
    let length = orthogonalise(column, j);
    if (length < CANCELLED * spread && penalty === 0) length = orthogonalise(recompute(column, j), j);
    const noise = noises.reduce((sum, own, a) => sum + Math.abs(back[a * size + j]) * own, 0);
    if (length > noise) {
      rescaleInto(column, 1 / length, 0, column);
      for (let a = 0; a <= j; a++) back[a * size + j] /= length;
    } else {
      column.fill(0);
      const on = Array.from(columns.keys()).filter((a) => spread > stored && Math.abs(back[a * size + j]) > 1e-6);
      dependent.push({ column: j, on });
    }
    columns.push(column);
  }
  const condition = Math.sqrt(n) * back.subarray(size).reduce((most, entry) => Math.max(most, Math.abs(entry)), 0);
  for (let a = 1; a < size; a++) for (let j = a; j < size; j++) back[a * size + j] /= scales[a];
  return { intercept, columns, back, condition, dependent, spiked };
}

/** Throws unless there are more rows than coefficients. */
export function checkRows(names: readonly string[], n: number): void {
  if (n > names.length + 1) return;
  throw new RedealError("TOO_FEW_ROWS", [
    `${n} rows cannot estimate an intercept, a slope for ${list(names)} and their errors. `,
    "Use fewer predictors, leave out text columns that are ids, or use ",
    { plugin: "ridge" },
    " or ",
    { plugin: "lasso" },
    ".",
  ]);
}

/** Throws if any predictor depends on the others, and names them. */
export function checkRank({ dependent }: Pick<Whitened, "dependent">, names: readonly string[]): void {
  if (dependent.length === 0) return;
  const found = dependent.slice(0, 12).map(({ column, on }) => {
    const others = on.filter((j) => j > 0).map((j) => names[j - 1]);
    const cause = others.length > 0 ? `a linear function of ${list(others)}` : "constant but for rounding";
    return `${show(names[column - 1])} is ${cause}`;
  });
  throw new RedealError("COLLINEAR", [
    `${found.join("; ")}, so their effects cannot be told apart. Leave out one of each such set, or use `,
    { plugin: "ridge" },
    ".",
  ]);
}
