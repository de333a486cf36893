import { type Diagnostic, Distribution } from "@redeal/core";
import type { Truth } from "./truth.js";

/** Where the truth lay in one trial. */
export type Outcome = "covered" | "truthBelow" | "truthAbove" | "refused";

/** One trial's interval. Its ends are NaN if the method refused, and infinite where they are open. */
export interface TrialInterval {
  /** The statistic on that trial's sample. */
  readonly estimate: number;
  /** The lower end. */
  readonly lower: number;
  /** The upper end. */
  readonly upper: number;
  /** Where the truth lay. */
  readonly outcome: Outcome;
}

/** What a row is about. */
export interface RowLabels {
  /** The statistic's name. */
  readonly statistic: string;
  /** The population's name. */
  readonly population: string;
  /** Rows in each sample, or clusters. */
  readonly n: number;
  /** The interval's name, or its key in the option `interval`. */
  readonly method: string;
  /** The term's name. */
  readonly term: string;
  /** The scheme's name. */
  readonly scheme: string;
  /** The resamples in each trial. */
  readonly resamples: number;
}

/** How one method did. Each trial is covered, or counted in one of `truthBelow`, `truthAbove` and `refused`. */
export interface CoverageRow extends RowLabels, Truth {
  /** The share of all trials whose interval held the truth. A refusal does not hold it. */
  readonly coverage: number;
  /** The Monte Carlo error of `coverage`. */
  readonly standardError: number;
  /** How many intervals lay wholly above the truth. */
  readonly truthBelow: number;
  /** How many intervals lay wholly below the truth. */
  readonly truthAbove: number;
  /** Among the intervals that were given. Infinite if half are open, and NaN if none was given. */
  readonly medianWidth: number;
  /** How many samples were drawn and tried. */
  readonly trials: number;
  /** How many trials ended in an error in place of an interval. */
  readonly refused: number;
  /** The error of the first of those. */
  readonly refusal?: Diagnostic;
  /** How many intervals had an infinite end. */
  readonly open: number;
  /** Each trial's interval, in order, from trial `start` on. */
  intervals(start?: number): TrialInterval[];
}

function outcomeOf(lower: number, upper: number, truth: number): Outcome {
  if (Number.isNaN(lower)) return "refused";
  // On discrete data an end often is the truth, but for the order in which a sum was added up.
  const slack = 4 * Number.EPSILON * Math.abs(truth) + (Number.isFinite(upper - lower) ? 1e-12 * (upper - lower) : 0);
  if (truth < lower - slack) return "truthBelow";
  return truth > upper + slack ? "truthAbove" : "covered";
}

/** Where a row's numbers lie among the trials of its cell. */
export interface Place {
  readonly values: Float64Array;
  readonly width: number;
  readonly term: number;
  readonly slot: number;
}

/** The row for the first `trials` trials. */
export function rowOf(
  labels: RowLabels,
  truth: Truth,
  { values, width, term, slot }: Place,
  trials: number,
): CoverageRow {
  const counts = { covered: 0, truthBelow: 0, truthAbove: 0, refused: 0 };
  const widths = new Float64Array(trials);
  let open = 0;
  for (let i = 0, at = slot; i < trials; i++, at += width) {
    counts[outcomeOf(values[at], values[at + 1], truth.truth)]++;
    widths[i] = values[at + 1] - values[at];
    if (widths[i] === Number.POSITIVE_INFINITY) open++;
  }
  const { covered, truthBelow, truthAbove, refused } = counts;
  const { statistic, population, n, method, ...rest } = labels;
  const coverage = covered / trials;
  const row = {
    statistic,
    population,
    n,
    method,
    coverage,
    standardError: Math.sqrt((coverage * (1 - coverage)) / trials),
    truthBelow,
    truthAbove,
    medianWidth: refused === trials ? Number.NaN : new Distribution(widths).quantile(0.5),
    ...rest,
    trials,
    refused,
    open,
    ...truth,
  };
  const intervals = (start = 0): TrialInterval[] =>
    Array.from({ length: trials - start }, (_, i) => {
      const at = (start + i) * width;
      const [lower, upper] = [values[at + slot], values[at + slot + 1]];
      return { estimate: values[at + term], lower, upper, outcome: outcomeOf(lower, upper, truth.truth) };
    });
  // Not enumerable, so that a row prints, compares and clones as data.
  return Object.defineProperty(row, "intervals", { value: intervals }) as CoverageRow;
}
