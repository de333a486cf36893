import type { Alternative, BootstrapOptions, Diagnostic, Seed } from "@redeal/core";
import type { DesignOptions } from "./design.js";

/**
 * The options of {@link permutationTest}. `resamples` counts the permutations, and `scheme` says what is exchanged. If there
 * are no more arrangements than `resamples`, each is used once.
 */
export interface PermutationOptions
  extends DesignOptions,
    Pick<BootstrapOptions, "scheme" | "weight" | "alternative" | "resamples" | "seed" | "missing"> {
  /**
   * Whether differences between groups are divided by their standard errors. Default: true. Without that the test is quicker,
   * but holds its level only if the groups have the same distribution, and not just the same value of the statistic.
   */
  readonly studentize?: boolean;
  /** Makes one test of whether any of the groups differ, in place of one for each against the baseline. */
  readonly omnibus?: boolean;
  /** Tests for association, by shuffling this column against the others that the statistic reads. */
  readonly shuffle?: string;
  /** Tests whether one sample is symmetric about `centre`, by flipping signs. Name the column if the statistic reads several. */
  readonly flip?: boolean | string;
  /** With `flip`: the value to reflect about. Default: 0. */
  readonly centre?: number;
}

/** The test of one term of the statistic. */
export interface PermutationTerm {
  /** A difference is named like `B - A`. */
  readonly term: string;
  /** For a difference, the group that is set against the baseline. */
  readonly group?: string;
  /** The test statistic on the data. For a difference, the group's value less the baseline's. */
  readonly estimate: number;
  /** The data counts as one of the permutations, so it is never 0. */
  readonly pValue: number;
  /** The permutations in which the term was undefined. The p-value uses the rest. */
  readonly failed: number;
  /** Set if the p-value is exact: how many arrangements there are. */
  readonly arrangements?: number;
}

/** What {@link permutationTest} returns. */
export interface PermutationResult {
  /** Which call made it. */
  readonly kind: "permutation";
  /** Each group against the baseline, all groups by an F or by `ofGroups`, a shuffled column, or flipped signs. */
  readonly test: "difference" | "omnibus" | "groups" | "association" | "signs";
  /** Each thing that was tested, with its p-value. */
  readonly terms: readonly PermutationTerm[];
  /** Whether every term's arrangements were all listed. The p-values then have no Monte Carlo error. */
  readonly exact: boolean;
  /** In a test of groups, the first. */
  readonly baseline?: string;
  /** In a test of groups, their names in order. */
  readonly groups?: readonly string[];
  /** The column that was shuffled or flipped. */
  readonly column?: string;
  /** The value that signs were flipped about. */
  readonly centre?: number;
  /** Whether values were exchanged only within pairs. */
  readonly paired: boolean;
  /** Whether differences were divided by their standard errors. */
  readonly studentized: boolean;
  /** Whether it is two-sided, or which side it takes. */
  readonly alternative: Alternative;
  /** Rows used; if `paired`, pairs. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  /** The column of sampling weights, if there was one. */
  readonly weight?: string;
  /** The permutations used for a term; the most, if they differ. */
  readonly resamples: number;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
  /** Doubts about the result, each with a stable code. Nothing is logged, so read them. */
  readonly diagnostics: readonly Diagnostic[];
  /** The test statistic on each permutation, before any division by a standard error, for a term by name or position. */
  replicates(term?: string | number): Float64Array;
}
