import type { Limits } from "../contracts/limits.js";
import { announce, runSync, type Steps } from "../contracts/steps.js";
import { endsOf, type Level, monteCarloError, probabilities } from "../intervals/ends.js";
import { type Interval, ownTerm } from "../intervals/interval.js";
import { lostVariance, replicates } from "../intervals/needs.js";
import { placed, type RedealError, show } from "../messages/errors.js";
import type { Diagnostic } from "../messages/wording.js";
import type { Run, RunTerm } from "../resampling/run.js";
import { diagnoseTerm, leftOut, tooLittle } from "./diagnostics.js";
import type { SchemeSummary, TermResult } from "./result.js";
import { knownError } from "./spread.js";

/** Groups with more replicates than this between them let go of their own, and draw them again if asked. */
const MOST_KEPT = 5_000_000;
/** With this many groups' terms, progress counts the terms. */
const MANY_TERMS = 100;

/** A term with its interval. */
export interface Fitted {
  /** The term, as the run knows it. */
  readonly term: RunTerm;
  /** The run that the interval read: that of the term's group, if it has one. */
  readonly run: Run;
  /** The interval that was fitted to it. */
  readonly limits: Limits;
  /** What the result reports of it. */
  readonly result: TermResult;
  /** Doubts about this term's interval. */
  readonly diagnostics: readonly Diagnostic[];
}

/** A run's scheme, as a result reports it. */
export function schemeOf({ resampler: { job, sampler }, design }: Run): SchemeSummary {
  return { ...sampler.details, name: job.scheme.name, units: design.occupied };
}

/** Fits an interval to one of the terms of a result. */
function* fitTerm(
  term: RunTerm,
  family: readonly RunTerm[],
  interval: Interval,
  level: Level,
  keep: boolean,
): Steps<Fitted> {
  const own = yield* ownTerm(term);
  const limits = yield* interval.fit({ ...own, family });
  const read = probabilities(level);
  const exact = read.every((p) => p === undefined || limits.error?.(p) === 0) ? yield* knownError(own) : undefined;
  // Replicates that nothing needs are drawn when asked for. That could not be watched, stopped or sent elsewhere.
  const distribution = exact === undefined || (keep && (yield* announce())) ? yield* replicates(own) : undefined;
  if (distribution && keep) yield* term.run.replicates(term.index);
  const drawn = exact === undefined ? distribution : undefined;
  const { method = interval.name, reason } = limits;
  const { lower, upper } = endsOf(limits, level, method);
  const [lowerError, upperError] = read.map((p) =>
    p === undefined || !drawn ? 0 : monteCarloError(limits, p, drawn.size),
  );
  const [least, most] = term.range ?? [-1, 1];
  const { group } = term;
  const { strata, clustered, serial, reweighted } = own.run.design;
  const listed = own.run.resampler.sampler.draw && !reweighted;
  const rescaled = (strata > 1 || clustered) && !serial && !listed;
  const result: TermResult = {
    term: term.name,
    estimate: term.estimate,
    lower,
    upper,
    standardError: drawn ? drawn.sd * Math.sqrt(rescaled ? yield* lostVariance(own) : 1) : (exact as number),
    bias: drawn ? drawn.mean - term.estimate : 0,
    method,
    ...(reason !== undefined && { reason }),
    crossesZero: lower <= 0 && upper >= 0,
    borderline: least < 0 && most > 0 && (Math.abs(lower) < 2 * lowerError || Math.abs(upper) < 2 * upperError),
    ...(term.nullValue !== undefined && { nullValue: term.nullValue }),
    failed: drawn?.failed ?? 0,
    monteCarloError: { lower: lowerError, upper: upperError },
    ...(group !== undefined && { group, n: own.run.resampler.job.table.n, scheme: schemeOf(own.run) }),
  };
  const diagnostics = diagnoseTerm(
    result,
    drawn,
    limits,
    read.filter((p) => p !== undefined),
  );
  return { term, run: own.run, limits, result, diagnostics };
}

/** A fitted term without its limits, which may hold its replicates. They are fitted again if they are read. */
function released({ term, run, result, diagnostics }: Fitted, refit: () => Steps<Fitted>): Fitted {
  return {
    term,
    run,
    result,
    diagnostics,
    get limits(): Limits {
      return runSync(refit()).limits;
    },
  };
}

/** Fits an interval to every term. A group with too little data is left out with a diagnostic, unless all are. */
export function* fitTerms(
  terms: readonly RunTerm[],
  interval: Interval,
  level: Level,
): Steps<[Fitted[], Diagnostic[]]> {
  const failures = new Map<string, RedealError>();
  function* each<T>(given: readonly RunTerm[], action: (term: RunTerm) => Steps<T>): Steps<T[]> {
    const done: T[] = [];
    for (const term of given) {
      try {
        done.push(yield* action(term));
      } catch (error) {
        if (term.group === undefined) throw error;
        failures.set(term.group, tooLittle(term.group, error));
      }
    }
    return done;
  }
  const family = yield* each(terms, function* (term) {
    yield* ownTerm(term);
    return term;
  });
  const grouped = family.filter(({ group }) => group !== undefined).length;
  const keep = grouped * (terms[0]?.run.resamples ?? 0) <= MOST_KEPT;
  const progress = (done: number): Steps<boolean> => announce({ pass: "groups", done, total: family.length });
  let done = 0;
  const fitted = yield* each(family, function* (term) {
    if (grouped >= MANY_TERMS) yield* progress(done);
    const last = family[++done]?.group !== term.group;
    const fit = (): Steps<Fitted> => fitTerm(term, family, interval, level, keep);
    const own = yield* fit();
    if (keep || term.group === undefined) return own;
    if (last) own.run.release();
    return released(own, fit);
  });
  if (grouped >= MANY_TERMS) yield* progress(family.length);
  for (const [group, error] of fitted.length === 0 ? failures : []) throw placed(show(group), error);
  return [fitted, Array.from(failures, ([group, error]) => leftOut(group, error))];
}
