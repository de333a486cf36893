import type { Table, Text, TrainingColumns } from "@redeal/core";

/** The rows of a fit in progress. Only those that are listed, the first `count` of `rows`, are kept up. */
export interface Working {
  readonly rows: Int32Array;
  count: number;
  /** Each row's prediction on the scale of the link. */
  readonly links: Float64Array;
  /** Each row's variance and its residual, times its weight. */
  readonly curvatures: Float64Array;
  readonly residuals: Float64Array;
}

/** How a target varies about its fit. */
export interface Dispersion {
  /** Its variance over the law's, and the degrees of freedom of that estimate. */
  readonly ratio: number;
  readonly degrees: number;
  /** Whether the law may still hold. */
  readonly lawful: boolean;
}

/**
 * A law for the target, under its canonical link: all that tells one generalised linear model from another.
 *
 * @see McCullagh & Nelder (1989), *Generalized Linear Models*, chapter 2.
 */
export interface Family {
  /** The model, as a sentence starts with it. */
  readonly title: string;
  /** The most that a mean can be. The least is 0, and the variance is mean × (1 − mean / ceiling). */
  readonly ceiling: number;
  link(mean: number): number;
  mean(link: number): number;
  /** Writes the curvatures and residuals of the listed rows. */
  weigh(working: Working, weights: Float64Array, y: Float64Array): void;
  /** Minus one row's log likelihood, but for a term in `y` alone. */
  loss(y: number, link: number): number;
  /** Throws if the target holds a value that the law cannot give. */
  check(data: TrainingColumns, table: Table): void;
  /** Why these coefficients have no finite estimate, and what to do. */
  separation(names: string): Text;
  /** How many units the law's own variance counts for, against the data's. */
  readonly worth: number;
  /** Set if the target need not vary as the law says. `free` is the number of coefficients that gave `means`. */
  dispersion?(y: Float64Array, means: Float64Array, weights: Float64Array, free: number): Dispersion;
}

/** The variance of a target with this mean. */
export const varianceAt = ({ ceiling }: Family, mean: number): number => mean * (1 - mean / ceiling);
