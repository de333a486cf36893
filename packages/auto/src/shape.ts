import type { Jackknife, RunTerm } from "@redeal/core";
import { eachRow, gather, meanOf, powerSums, rescaleInto, sortByLabel } from "@redeal/core/engine";
import { LONGER, SHORTER, SKEW_PRIOR } from "./constants.js";

/** The influence values of one stratum or class, in units of the term's standard error: the sums of their powers. */
interface Piece {
  readonly size: number;
  readonly variance: number;
  readonly squares: number;
  readonly cubes: number;
  readonly fourths: number;
  readonly sixths: number;
}

/** What the jackknife shows of a term's linear part. */
export interface Shape {
  readonly standardError: number;
  /** The degrees of freedom of its variance. */
  readonly allDegrees: number;
  /** The same, for the part of the variance's noise that `step` does not allow for. */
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
  const { squares, cubes, fourths, sixths } = powerSums(values, 0, scale);
  return { size, variance: size > 1 ? (squares * size) / (size - 1) : 0, squares, cubes, fourths, sixths };
}

const total = (pieces: readonly Piece[], key: keyof Piece): number =>
  pieces.reduce((sum, piece) => sum + piece[key], 0);

/** A small sample shows a skewness by chance, so it counts only as the sample grows. */
export const trust = (units: number): number => units / (units + SKEW_PRIOR);

/**
 * Satterthwaite's degrees of freedom, from each piece's kurtosis. With `skewed`, what moves with the estimate is left out.
 * Strata get Welch's (1947) correction for the noise in each variance, which matters when they are many and small.
 */
function degreesOf(pieces: readonly Piece[], classed: boolean, skewed: boolean): number {
  const extra = classed ? 0 : 2;
  let noise = 0;
  for (const { size, variance, squares, cubes, fourths } of pieces) {
    const excess = (fourths - (skewed ? cubes ** 2 / squares : 0)) / squares ** 2 - 1 / size;
    noise += variance ** 2 / (extra + Math.max(1, Math.min(size - 1, excess > 0 ? 2 / excess : size)));
  }
  const most = total(pieces, "size") - pieces.length;
  return Math.min(most, total(pieces, "variance") ** 2 / noise - extra) || most;
}

/**
 * How many standard errors away the limit at `t` lies, given that the variance grows with the truth as the skew says. As
 * far as the skew may be the chance of a unit or two, the long end takes it to be larger, and the short end smaller.
 */
function stepOf(pieces: readonly Piece[]): Shape["step"] {
  const cubes = total(pieces, "cubes");
  const lean =
    (trust(total(pieces, "size")) * cubes) / (2 * total(pieces, "squares") * Math.sqrt(total(pieces, "variance"))) || 0;
  const chance = Math.min(1, total(pieces, "sixths") / cubes ** 2) || 0;
  // The short end shrinks by no larger a share than at two standard errors, or small p-values would rest on the skew alone.
  return (t) =>
    bend(t, lean * (t * lean > 0 ? 1 + LONGER * chance : (1 - SHORTER * chance) * Math.min(1, 2 / Math.abs(t))));
}

/** The influence values of each class of units, as they would be if the classes were strata. */
export function byClass(
  { run, classes }: RunTerm,
  { influence, standardError }: Jackknife,
): Float64Array[] | undefined {
  const { units, strata } = run.design;
  if (!classes || strata > 1 || influence.length < units) return undefined;
  // A unit with any row of class 1 is in it, as a cluster that is treated for part of the time is.
  const marks = new Int32Array(units).fill(2);
  eachRow(run.resampler.sampler.sample, (row, unit) => {
    if (marks[unit] !== 1 && classes[row] !== 2) marks[unit] = classes[row];
  });
  const { rows, bounds } = sortByLabel({ codes: marks, levels: [0, 1, 2] });
  const [low, high, rest] = byStratum({ influence: gather(influence, rows, new Float64Array(units)), strata: bounds });
  // Under fixed effects, class 1 may be set against its own rows, and the other units then count for nothing.
  const alone =
    low.length === 0 &&
    high.length > 1 &&
    rest.length > 0 &&
    rest.every((value) => Math.abs(value) <= 1e-7 * standardError);
  if (!alone && (low.length === 0 || high.length === 0)) return undefined;
  return (alone ? [high] : [low, high, rest].filter((part) => part.length > 0)).map((part) => {
    const factor = (1 - 1 / part.length) / (1 - 1 / units);
    return rescaleInto(part, factor, -meanOf(part) * factor, part);
  });
}

/** The shape of some influence values, which are in strata or, if `classed`, in classes. */
export function shapeOf(parts: readonly Float64Array[], scale: number, classed: boolean): Shape {
  const pieces = parts.map((part) => pieceOf(part, scale));
  const variance = total(pieces, "variance");
  // Each class reaches by its own skew, as two groups do under MOVER.
  const steps = classed && variance > 0 ? pieces.map((piece) => stepOf([piece])) : undefined;
  const apart = (t: number): number =>
    Math.sign(t) * Math.hypot(...pieces.map((piece, k) => Math.sqrt(piece.variance / variance) * (steps?.[k](t) ?? 0)));
  return {
    standardError: scale * Math.sqrt(variance),
    allDegrees: degreesOf(pieces, classed, false),
    degrees: degreesOf(pieces, classed, true),
    skewness: total(pieces, "cubes") / total(pieces, "squares") ** 1.5 || 0,
    fewest: classed ? Math.min(...pieces.slice(0, 2).map(({ size }) => size)) : total(pieces, "size"),
    step: steps ? apart : stepOf(pieces),
  };
}

/** Influence values, cut into their strata. */
export function byStratum({ influence, strata }: Pick<Jackknife, "influence" | "strata">): Float64Array[] {
  return Array.from(strata.subarray(1), (end, h) => influence.subarray(strata[h], end));
}
