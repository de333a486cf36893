import type { Result, TermResult } from "@redeal/core";

/** One group's score, with the interval that it gets alone, and its rank. It is named like `mean[alpha]`. */
export interface RankedTerm extends TermResult {
  readonly group: string;
  /** 1 is the best. Equal estimates share the better rank. */
  readonly rank: number;
  /** The best rank that it may have. The ranges of all the groups hold at once, at the result's level. */
  readonly rankLower: number;
  /** The worst rank that it may have. */
  readonly rankUpper: number;
}

/** The score of one group less that of a group further down. The intervals of all the pairs hold at once. */
export interface RankedPair {
  /** The group that is further up the ranking. */
  readonly group: string;
  /** The group that is further down. */
  readonly baseline: string;
  /** The score of `group` less that of `baseline`. */
  readonly estimate: number;
  /** The lower end of the difference's interval. */
  readonly lower: number;
  /** Its upper end. */
  readonly upper: number;
  /** Whether `group` is shown to be the better. The rank ranges count these pairs, whose intervals do not cross zero. */
  readonly separated: boolean;
}

/** What {@link rank} returns. Its terms are in order, best first. */
export interface Ranking extends Result<RankedTerm> {
  readonly kind: "ranking";
  /** Whether the lowest score ranks first. */
  readonly lowerIsBetter: boolean;
  /** With `id`: how many items each group was scored on. */
  readonly items?: number;
  /** Set if the scores are ratings from battles, on the Elo scale. */
  readonly battles?: true;
  /** With `pairs: "all"`: every difference, in the order of the terms. */
  readonly pairs?: readonly RankedPair[];
}
