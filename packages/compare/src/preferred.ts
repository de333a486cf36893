import { auto, recognisedTraits } from "@redeal/auto";
import {
  Distribution,
  type Interval,
  type Limits,
  type Run,
  type RunTerm,
  type Steps,
  show,
  type Traits,
} from "@redeal/core";
import { outcomesOf, pairedScore } from "./discordant.js";
import { APART } from "./pair-scheme.js";
import type { Design } from "./pair-statistic.js";
import { type Alone, recoveredLimit } from "./recovered.js";

/** A baseline within this many standard errors of zero makes a ratio too far from linear for the usual methods. */
const SAFE_DISTANCE = 5;

/** The replicates of the baseline's own value and of the other group's, which follow the contrasts. */
function* ownReplicates({ run, index }: RunTerm): Steps<Distribution[]> {
  const columns = yield* run.replicates();
  return [1, 2].map((k) => new Distribution(columns[k * run.terms.length + index]));
}

/** The correlation of the groups' estimates: 0 unless they share units. */
function* correlationOf(term: RunTerm): Steps<number> {
  const { resampler, design } = term.run;
  if (resampler.sampler.details?.resampled === APART) return 0;
  const [a, b] = yield* ownReplicates(term);
  const products = a.values.map((value, i) => ((value - a.mean) / a.sd) * ((b.values[i] - b.mean) / b.sd));
  // Groups that agree on every unit seen may still differ on about one unit each way.
  const most = Math.max(0, 1 - 4 / design.units);
  return Math.max(-1, Math.min(most, new Distribution(products).mean || 0));
}

function* alone(run: Run, t: number, resamples: number): Steps<Alone> {
  const term = (run.resamples === resamples ? run : run.extended(resamples)).terms[t];
  return { estimate: term.estimate, limits: yield* auto().fit(term) };
}

function* recovered(term: RunTerm, runs: readonly Run[], pair: Design, reason: string): Steps<Limits> {
  const a = yield* alone(runs[0], term.index, term.run.resamples);
  const b = yield* alone(runs[1], term.index, term.run.resamples);
  const limit = recoveredLimit(pair.contrast, a, b, yield* correlationOf(term));
  const methods = [...new Set([a, b].map(({ limits }) => limits.method))].join(" and ");
  const exact = [a, b].every(({ limits }) => limits.error?.(0.025) === 0);
  return {
    limit,
    method: `mover (${methods})`,
    reason,
    error: exact ? () => 0 : undefined,
    diagnose(read) {
      const found = [a, b].flatMap(({ limits }, k) =>
        (limits.diagnose?.(k === 0 ? read.map((p) => 1 - p) : read) ?? []).map(({ code, message }) => ({
          code,
          message: `In ${show(pair.names[k])}: ${message}`,
        })),
      );
      const zeroAt = (p: number): boolean => a.limits.limit(p) * Math.sign(a.estimate) <= 0;
      if (pair.contrast === "difference" || !read.some((p) => zeroAt(p) || zeroAt(1 - p))) return found;
      const message = `The baseline may be zero, so the ${pair.contrast} has no bound. Compare by difference instead.`;
      return [...found, { code: "UNSTABLE_RATIO", message }];
    },
  };
}

const isExact = ({ proportion, quantile, extreme }: Traits = {}): boolean => Boolean(proportion ?? quantile ?? extreme);

/** The traits, declared or else shown by behaviour, that give a group's term an exact interval. */
function* exactTraits(terms: readonly RunTerm[]): Steps<Traits | undefined> {
  for (const term of terms) {
    const traits = isExact(term) || term.smooth !== undefined ? term : yield* recognisedTraits(term);
    if (isExact(traits)) return traits;
  }
  return undefined;
}

/**
 * Whether each group's data bounds its own quantile. Paired resamples then cover, and unlike combined limits they
 * cancel what the pairs share.
 */
function* areBounded(terms: readonly RunTerm[]): Steps<boolean> {
  for (const term of terms) {
    const { limit } = yield* auto().fit(term);
    if (!Number.isFinite(limit(0.975) - limit(0.025))) return false;
  }
  return true;
}

/** What the default interval should be for term `t` of two groups, where it cannot tell from the contrast alone. */
export function preferredFor(runs: readonly Run[], t: number, pair: Design): Interval | undefined {
  const terms = runs.map((run) => run.terms[t]);
  const difference = pair.contrast === "difference";
  if (pair.paired && difference) {
    const [a, b] = terms.map(outcomesOf);
    if (a && b) return pairedScore(a, b);
  }
  const named = !pair.paired && terms.some((term) => term.preferred);
  if (difference && !named && terms.every((term) => term.smooth !== undefined && !isExact(term))) return undefined;
  return {
    name: "mover",
    *fit(term): Steps<Limits> {
      const combined = (why: string): Steps<Limits> =>
        recovered(term, runs, pair, `${why}, so the groups' own intervals are combined.`);
      const exact = yield* exactTraits(terms);
      if (named || (exact && !(pair.paired && exact.quantile && (yield* areBounded(terms))))) {
        return yield* combined("Resampling would cover this statistic poorly");
      }
      // First, so that the pass which it asks for supplies the replicates too.
      const usual = yield* auto().fit({ ...term, preferred: undefined });
      if (difference) return usual;
      const [baseline] = yield* ownReplicates(term);
      const safe = Math.abs(terms[0].estimate) > SAFE_DISTANCE * baseline.sd;
      return safe ? usual : yield* combined("The baseline is near zero");
    },
  };
}
