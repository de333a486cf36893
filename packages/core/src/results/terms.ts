import type { Limits } from "../contracts/limits.js";
import type { Steps } from "../contracts/steps.js";
import { endsOf, type Level, monteCarloError, probabilities } from "../intervals/ends.js";
import { type Interval, ownTerm } from "../intervals/interval.js";
import { lostVariance, replicates } from "../intervals/needs.js";
import { placed, type RedealError, show } from "../messages/errors.js";
import type { Diagnostic } from "../messages/wording.js";
import type { Run, RunTerm } from "../resampling/run.js";
import { diagnoseTerm, leftOut, tooLittle } from "./diagnostics.js";
import type { SchemeSummary, TermResult } from "./result.js";

/** A term with its interval. */
export interface Fitted {
  readonly term: RunTerm;
  /** The run that the interval read: that of the term's group, if it has one. */
  readonly run: Run;
  readonly limits: Limits;
  readonly replicates: Float64Array;
  readonly result: TermResult;
  readonly diagnostics: readonly Diagnostic[];
}

/** A run's scheme, as a result reports it. */
export function schemeOf({ resampler: { job, sampler }, design }: Run): SchemeSummary {
  return { ...sampler.details, name: job.scheme.name, units: design.units };
}

/** Fits an interval to one of the terms of a result. */
export function* fitTerm(term: RunTerm, family: readonly RunTerm[], interval: Interval, level: Level): Steps<Fitted> {
  const own = yield* ownTerm(term);
  const limits = yield* interval.fit({ ...own, family });
  const distribution = yield* replicates(own);
  const { method = interval.name, reason } = limits;
  const { lower, upper } = endsOf(limits, level, method);
  const read = probabilities(level);
  const [lowerError, upperError] = read.map((p) =>
    p === undefined ? 0 : monteCarloError(limits, p, distribution.size),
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
    standardError: distribution.sd * Math.sqrt(rescaled ? yield* lostVariance(own) : 1),
    bias: distribution.mean - term.estimate,
    method,
    ...(reason !== undefined && { reason }),
    crossesZero: lower <= 0 && upper >= 0,
    borderline: least < 0 && most > 0 && (Math.abs(lower) < 2 * lowerError || Math.abs(upper) < 2 * upperError),
    failed: distribution.failed,
    monteCarloError: { lower: lowerError, upper: upperError },
    ...(group !== undefined && { group, n: own.run.resampler.job.table.n, scheme: schemeOf(own.run) }),
  };
  const diagnostics = diagnoseTerm(
    result,
    distribution,
    limits,
    read.filter((p) => p !== undefined),
  );
  return { term, run: own.run, limits, replicates: yield* term.run.replicates(term.index), result, diagnostics };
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
  const fitted = yield* each(family, (term) => fitTerm(term, family, interval, level));
  for (const [group, error] of fitted.length === 0 ? failures : []) throw placed(show(group), error);
  return [fitted, Array.from(failures, ([group, error]) => leftOut(group, error))];
}
