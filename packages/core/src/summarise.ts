import { diagnoseRun, diagnoseTerm, mergeDiagnostics } from "./diagnostics.js";
import { checkLevel, endsOf, type Level, type LevelOptions, monteCarloError, probabilities, pValueOf } from "./ends.js";
import { checkInteger, checkOptions, list, RedealError, show, suggest } from "./errors.js";
import { ASYNC_OPTIONS, type AsyncOptions } from "./executor.js";
import type { Interval, Limits, RunTerm } from "./interval.js";
import { LIMITS } from "./limits.js";
import { replicates } from "./needs.js";
import type { Seed } from "./random.js";
import type { IntervalOptions, Result, TermResult } from "./result.js";
import type { Run } from "./run.js";
import { runAsync } from "./run-async.js";
import { runSync, type Steps } from "./steps.js";
import type { Diagnostic } from "./wording.js";

/** What a result is made from, besides its run. */
export interface Settings extends Level {
  readonly interval: Interval;
  readonly seed: Seed;
  readonly dropped: number;
  /** Turns each result into what the caller hands out, also those of `interval` and `extend`. */
  readonly finish?: (result: Result, run: Run) => Result;
}

/** Returns `interval` if it is one, and throws a clear error otherwise. */
export function checkInterval(interval: Interval | undefined): Interval {
  if (typeof interval?.fit === "function") return interval;
  throw new RedealError(
    "INVALID_OPTION",
    `interval is ${show(interval)}. Pass one such as percentile(), with its brackets.`,
  );
}

function* summariseTerm(term: RunTerm, limits: Limits, settings: Settings): Steps<[TermResult, Diagnostic[]]> {
  const distribution = yield* replicates(term);
  const { method = settings.interval.name, reason } = limits;
  const { lower, upper } = endsOf(limits, settings, method);
  const read = probabilities(settings);
  const [lowerError, upperError] = read.map((p) =>
    p === undefined ? 0 : monteCarloError(limits, p, distribution.size),
  );
  const [least, most] = term.range ?? [-1, 1];
  const result: TermResult = {
    term: term.name,
    estimate: term.estimate,
    lower,
    upper,
    standardError: distribution.sd,
    bias: distribution.mean - term.estimate,
    method,
    ...(reason !== undefined && { reason }),
    crossesZero: lower <= 0 && upper >= 0,
    borderline: least < 0 && most > 0 && (Math.abs(lower) < 2 * lowerError || Math.abs(upper) < 2 * upperError),
    failed: distribution.failed,
    monteCarloError: { lower: lowerError, upper: upperError },
  };
  const closed = read.filter((p) => p !== undefined);
  return [result, diagnoseTerm(result, distribution, limits, closed)];
}

/** The error for reading one term of several without naming it. */
export function severalTerms(names: readonly string[], remedy: string): RedealError {
  return new RedealError("TERM_REQUIRED", `This result has ${names.length} terms: ${list(names)}. ${remedy}`);
}

/** The position in `names` of a term given by name or number, or of the only one. */
export function findTerm(names: readonly string[], term: string | number | undefined): number {
  if (term === undefined && names.length !== 1) throw severalTerms(names, "Name the one that you want.");
  const index = typeof term === "string" ? names.indexOf(term) : (term ?? 0);
  if (index in names) return index;
  throw new RedealError("UNKNOWN_TERM", `This result has no term ${show(term)}. ${suggest(String(term), names)}`);
}

function methodsOf(run: Run, settings: Settings, fitted: readonly Limits[], columns: readonly Float64Array[]): object {
  const names = run.terms.map(({ name }) => name);
  function* another(choice: Interval | IntervalOptions, options: object, known: readonly string[]): Steps<Result> {
    const byOptions = typeof choice === "object" && choice !== null && !("fit" in choice);
    const changes: IntervalOptions = {
      ...(byOptions ? choice : { interval: checkInterval(choice as Interval) }),
      ...options,
    };
    checkOptions("interval()", changes, ["interval", "level", "alternative", ...known]);
    const { interval = settings.interval, level = settings.level, alternative = settings.alternative } = changes;
    return yield* summarise(run, {
      ...settings,
      ...checkLevel({ level, alternative }),
      interval: checkInterval(interval),
    });
  }
  function* longer(resamples: number): Steps<Result> {
    checkInteger("The total of resamples", resamples, run.resamples, LIMITS.resamples);
    return yield* summarise(run.extended(resamples), settings);
  }
  return {
    replicates(term?: string | number): Float64Array {
      const auxiliary = run.resampler.evaluator.terms.findIndex((other) => other.auxiliary && other.name === term);
      return columns[auxiliary >= 0 ? auxiliary : run.terms[findTerm(names, term)].index].slice();
    },
    pValue(value = 0, term?: string | number): number {
      if (!Number.isFinite(value)) {
        throw new RedealError("INVALID_OPTION", `pValue takes a number and then a term, but was given ${show(value)}.`);
      }
      return pValueOf(fitted[findTerm(names, term)], value, settings.alternative, run.resamples);
    },
    interval: (choice: Interval | IntervalOptions, options: LevelOptions = {}) => runSync(another(choice, options, [])),
    intervalAsync: (choice: Interval | IntervalOptions, options: AsyncOptions = {}) =>
      runAsync(another(choice, options, ASYNC_OPTIONS), options),
    extend: (resamples: number) => runSync(longer(resamples)),
    extendAsync: (resamples: number, options?: AsyncOptions) => runAsync(longer(resamples), options),
  };
}

/** Fits the interval to each term of a run, and makes the result. */
export function* summarise(run: Run, settings: Settings): Steps<Result> {
  const { job, evaluator, sampler } = run.resampler;
  const fitted: Limits[] = [];
  for (const term of run.terms) fitted.push(yield* settings.interval.fit(term));
  const summaries: [TermResult, Diagnostic[]][] = [];
  for (const [t, term] of run.terms.entries()) summaries.push(yield* summariseTerm(term, fitted[t], settings));
  const terms = summaries.map(([term]) => term);
  const { level, alternative, seed, dropped } = settings;
  const result = {
    ...(terms.length === 1 && { estimate: terms[0].estimate, lower: terms[0].lower, upper: terms[0].upper }),
    terms,
    n: job.table.n,
    dropped,
    level,
    alternative,
    resamples: run.resamples,
    seed,
    statistic: { ...evaluator.details, name: job.statistic.name },
    scheme: { ...sampler.details, name: job.scheme.name, units: run.design.units },
    diagnostics: [
      ...diagnoseRun(run, dropped),
      ...mergeDiagnostics(summaries.map(([{ term }, diagnostics]) => [term, diagnostics])),
    ],
  } as unknown as Result;
  // Not enumerable, so that a result prints, compares and clones as data.
  for (const [name, value] of Object.entries(methodsOf(run, settings, fitted, yield* run.replicates()))) {
    Object.defineProperty(result, name, { value, configurable: true });
  }
  for (const field of terms.length === 1 ? [] : ["estimate", "lower", "upper"]) {
    const names = terms.map(({ term }) => term);
    Object.defineProperty(result, field, {
      get(): never {
        throw severalTerms(names, `Read result.terms[i].${field}.`);
      },
    });
  }
  return settings.finish?.(result, run) ?? result;
}
