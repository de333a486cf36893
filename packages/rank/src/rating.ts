import { type Diagnostic, type Limits, list, type RunTerm, replicates, type Steps, type Term } from "@redeal/core";
import type { Run } from "@redeal/core/engine";
import { tQuantile } from "@redeal/distributions";

/** What the model says of one player's rating, which resamples of few wins or few losses cannot show. */
export interface Rating {
  /** Whether its error is to be no less than the model's. */
  readonly thin: boolean;
  /** The degrees of freedom that its own clusters give. */
  readonly degrees: number;
  readonly openAbove: boolean;
  readonly openBelow: boolean;
  /** Whether it took points from player `j`, directly or through a chain. If not, it may be any way below `j`. */
  reaches(j: number): boolean;
  /** With the rating of player `j`, under the model. */
  covariance(j: number): number;
}

/** A term of {@link bradleyTerry}. */
export type RatingTerm = Term & { readonly rating: Rating };

/** A term's rating, if it is one. */
export const ratingOf = (term: Term): Rating | undefined => (term as Partial<RatingTerm>).rating;

/** What a rating's variance over the resamples is multiplied by, for the unit that each stratum loses. */
export const regained = ({ design: { units, strata } }: Run): number => units / (units - strata);

/** The interval that a rating prefers. A jackknife would refit once for each battle. */
export const ratingInterval = {
  name: "t",
  *fit(term: RunTerm): Steps<Limits> {
    const { estimate, run, index } = term;
    const { thin, degrees, openAbove, openBelow, covariance } = ratingOf(term) as Rating;
    const { sd, size } = yield* replicates(term);
    const error = Math.sqrt(Math.max(sd * sd * regained(run), thin || sd === 0 ? covariance(index) : 0));
    const reach = (p: number): number => error * tQuantile(p, Math.min(degrees, run.design.units - run.design.strata));
    const isOpen = (p: number): boolean => (p > 0.5 && openAbove) || (p < 0.5 && openBelow);
    return {
      reason: "It is Student's t on the spread of the refitted ratings.",
      limit: (p) => (isOpen(p) ? Math.sign(p - 0.5) * Infinity : estimate + reach(p)),
      error: (p) => (isOpen(p) ? 0 : Math.abs(reach(p)) / Math.sqrt(2 * size)),
    };
  },
};

/** Names the players whose ratings are finite on the data, but needed an added tie in some resamples. */
export function* thinRecords(run: Run, players: readonly string[]): Steps<Diagnostic[]> {
  const found: { index: number; count: number }[] = [];
  for (const { index } of run.terms) {
    const flag = players.length + index;
    const count = (yield* run.replicates(flag)).reduce((sum, value) => sum + value, 0);
    if (count > 0 && run.estimates[flag] === 0) found.push({ index, count });
  }
  if (found.length === 0) return [];
  found.sort((a, b) => b.count - a.count);
  const message =
    `In ${found.length > 1 ? "up to " : ""}${found[0].count} of ${run.resamples} resamples, ` +
    `${list(found.map(({ index }) => players[index]))} had no win or no loss against the rest of the field. ` +
    "Those resamples count one added tie. More battles would settle it.";
  return [{ code: "THIN_RECORD", message, terms: found.map(({ index }) => run.all[index].name) }];
}
