import type { Jackknife, RunTerm } from "@redeal/core";
import { eachRow, meanOf } from "@redeal/core/engine";
import { constants } from "./constants.js";

/** The influence values of one stratum or class, in units of the term's standard error. */
interface Piece {
  readonly size: number;
  readonly variance: number;
  readonly squares: number;
  readonly cubes: number;
  readonly degrees: number;
}

/** What the jackknife shows of a term's linear part. */
export interface Shape {
  readonly standardError: number;
  /** Satterthwaite's degrees of freedom for its variance. */
  readonly degrees: number;
  /** The skewness of the estimate's linear part. */
  readonly skewness: number;
  /** The units in its smallest class, or all of them. */
  readonly fewest: number;
  /** How many standard errors away the limit at a critical value of t lies. */
  step(t: number): number;
}

/** x + c x² near 0, but always rising: the root of d² = x² (1 + 2 c d), as in Wilson's score interval. */
export function bend(x: number, c: number): number {
  const k = c * x;
  return k < 0 ? x / (Math.hypot(1, k) - k) : x * (Math.hypot(1, k) + k);
}

function pieceOf(values: Float64Array, scale: number): Piece {
  const size = values.length;
  let [squares, cubes, fourths] = [0, 0, 0];
  for (let i = 0; i < size; i++) {
    const value = values[i] / scale;
    const square = value * value;
    squares += square;
    cubes += square * value;
    fourths += square * square;
  }
  // The variance of the squares, less what moves with the estimate: the skewness allows for that.
  const unexplained = (size * fourths) / squares ** 2 - 1 - (constants.residual * size * cubes ** 2) / squares ** 3;
  const degrees = Math.max(1, Math.min(size - 1, unexplained > 0 ? (constants.dfGain * size) / unexplained : size));
  return { size, variance: size > 1 ? (squares * size) / (size - 1) : 0, squares, cubes, degrees };
}

const sum = (pieces: readonly Piece[], of: (piece: Piece) => number): number =>
  pieces.reduce((total, piece) => total + of(piece), 0);

/** A small sample shows a skewness by chance, so it counts only as the sample grows. */
export const trust = (units: number): number => units / (units + constants.skewPrior);

/** Half of how fast the variance grows with the truth, in standard errors. */
function leanOf(pieces: readonly Piece[], variance: number): number {
  const lean =
    (constants.skewGain * sum(pieces, ({ cubes }) => cubes)) /
    (2 * sum(pieces, ({ squares }) => squares) * Math.sqrt(variance));
  return trust(sum(pieces, ({ size }) => size)) * lean || 0;
}

function skewed(t: number, lean: number): number {
  return bend(t, t * lean < 0 ? constants.short * lean : lean);
}

/** The influence values of each class of units, as they would be if the classes were strata. */
export function byClass({ run, classes }: RunTerm, { influence }: Jackknife): Float64Array[] | undefined {
  const { units, strata } = run.design;
  if (!classes || strata > 1 || influence.length < units) return undefined;
  // A unit with any row of class 1 is in it, as a cluster that is treated for part of the time is.
  const marks = new Uint8Array(units).fill(2);
  eachRow(run.resampler.sampler.sample, (row, unit) => {
    if (marks[unit] !== 1 && classes[row] !== 2) marks[unit] = classes[row];
  });
  const parts = [0, 1, 2].map((mark) => influence.filter((_, unit) => marks[unit] === mark));
  if (parts[0].length === 0 || parts[1].length === 0) return undefined;
  return parts.map((part) => {
    const [mean, factor] = [meanOf(part), (1 - 1 / part.length) / (1 - 1 / units)];
    return part.map((value) => (value - mean) * factor);
  });
}

/** The shape of some influence values, which are in strata or, if `classed`, in classes. */
export function shapeOf(parts: readonly Float64Array[], scale: number, classed: boolean): Shape {
  const pieces = parts.map((part) => pieceOf(part, scale));
  const variance = sum(pieces, (piece) => piece.variance);
  const lean = leanOf(pieces, variance);
  const leans = pieces.map((piece) => leanOf([piece], piece.variance));
  return {
    standardError: scale * Math.sqrt(variance),
    degrees:
      variance ** 2 / sum(pieces, (piece) => piece.variance ** 2 / piece.degrees) ||
      sum(pieces, ({ size }) => size - 1),
    skewness: sum(pieces, ({ cubes }) => cubes) / sum(pieces, ({ squares }) => squares) ** 1.5 || 0,
    fewest: classed ? Math.min(pieces[0].size, pieces[1].size) : sum(pieces, ({ size }) => size),
    step(t) {
      if (!classed || !(variance > 0)) return skewed(t, lean);
      // Each class reaches by its own skew, as two groups do under MOVER.
      return (
        Math.sign(t) *
        Math.sqrt(pieces.reduce((total, piece, k) => total + piece.variance * skewed(t, leans[k]) ** 2, 0) / variance)
      );
    },
  };
}

/** Influence values, cut into their strata. */
export function byStratum({ influence, strata }: Pick<Jackknife, "influence" | "strata">): Float64Array[] {
  return Array.from(strata.subarray(1), (end, h) => influence.subarray(strata[h], end));
}
