import type { AsyncOptions } from "../contracts/executor.js";
import { runSync, type Steps } from "../contracts/steps.js";
import { checkLevel, type Level, type LevelOptions, pValueOf } from "../intervals/ends.js";
import { checkInterval, type Interval } from "../intervals/interval.js";
import { ASYNC_OPTIONS, checkInteger, checkOptions } from "../messages/checks.js";
import { RedealError, show } from "../messages/errors.js";
import { LIMITS } from "../messages/limits.js";
import type { Diagnostic } from "../messages/wording.js";
import type { Seed } from "../numbers/random.js";
import type { Run, RunTerm } from "../resampling/run.js";
import { runAsync } from "../resampling/run-async.js";
import { diagnoseRun, droppedRows, mergeDiagnostics, pooledFailures } from "./diagnostics.js";
import { type Fields, findTerm, type IntervalOptions, type Result, severalTerms } from "./result.js";
import { type Fitted, fitTerms, schemeOf } from "./terms.js";

/** What a result is made from, besides its runs. */
export interface Settings<R extends Result = Result> extends Level {
  /** The method that gives the ends. */
  readonly interval: Interval;
  /** The seed, for the result to report. */
  readonly seed: Seed;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  /** The column of sampling weights, if there was one. */
  readonly weight?: string;
  /** The rows used. Default: those of the first run. */
  readonly rows?: number;
  /** What `pValue` tests unless it is given a value. Default: 0. */
  readonly nullValue?: number;
  /** If `extras` reports a term as a power of some base, that base. `replicates` and `pValue` are then on that scale. */
  baseOf?(term: RunTerm): number | undefined;
  /** Wraps whichever interval is asked for, as a correction across groups does. */
  around?(interval: Interval): Interval;
  /** Sorts the terms. Default: they keep the order of the runs. */
  order?(a: RunTerm, b: RunTerm): number;
  /** Makes the fields of another kind of result from those of a bootstrap. `interval` and `extend` apply it again. */
  extras?(fields: Fields, fitted: readonly Fitted[], runs: readonly Run[], interval: Interval): Steps<Fields<R>>;
}

/** What a live result's `behind(name)` gives, for checks that replay a term's resamples. */
export interface Behind {
  /** The term in its run. */
  readonly term: RunTerm;
  /** Set if the result reports this base to the power of the term. */
  readonly base: number | undefined;
}

/** A doubt about a run is one about the whole result only if every term comes from that run. */
function diagnosticsOf(runs: readonly Run[], fitted: readonly Fitted[]): Diagnostic[] {
  const whole = runs.length === 1 ? runs[0] : undefined;
  const pooled = pooledFailures(
    fitted.map(({ result }) => result),
    runs[0].resamples,
  );
  const byTerm = fitted.map(
    ({ term, run, diagnostics }) =>
      [term.name, [...(run === whole ? [] : diagnoseRun(run)), ...diagnostics.map(pooled)]] as const,
  );
  const said = new Set(byTerm.flatMap(([, found]) => found.map(({ message }) => message)));
  const general = whole ? diagnoseRun(whole).filter(({ message }) => said.size < said.add(message).size) : [];
  return [...general, ...mergeDiagnostics(byTerm)];
}

function methodsOf<R extends Result>(runs: readonly Run[], settings: Settings<R>, fitted: readonly Fitted[]): object {
  const names = fitted.map(({ term }) => term.name);
  function* another(choice: Interval | IntervalOptions, options: object, known: readonly string[]): Steps<R> {
    const byOptions = typeof choice === "object" && choice !== null && !("fit" in choice);
    const changes: IntervalOptions = {
      ...(byOptions ? choice : { interval: checkInterval(choice as Interval) }),
      ...options,
    };
    checkOptions("interval()", changes, ["interval", "level", "alternative", ...known]);
    const { interval = settings.interval, level = settings.level, alternative = settings.alternative } = changes;
    return yield* summarise(runs, {
      ...settings,
      ...checkLevel({ level, alternative }),
      interval: checkInterval(interval),
    });
  }
  function* longer(resamples: number): Steps<R> {
    checkInteger("The total of resamples", resamples, runs[0].resamples, LIMITS.resamples);
    return yield* summarise(
      runs.map((run) => run.extended(resamples)),
      settings,
    );
  }
  return {
    replicates(name?: string | number): Float64Array {
      const shown = typeof name !== "string" || names.includes(name);
      const auxiliary = shown
        ? undefined
        : runs.flatMap(({ all }) => all).find((term) => term.auxiliary && term.name === name);
      const term = auxiliary ?? fitted[findTerm(names, name)].term;
      const [values, base] = [runSync(term.run.replicates(term.index)), settings.baseOf?.(term)];
      return base ? values.map((value) => base ** value) : values.slice();
    },
    behind(name: string): Behind {
      const { term } = fitted[findTerm(names, name)];
      return { term, base: settings.baseOf?.(term) };
    },
    pValue(value?: number, name?: string | number): number {
      if (value !== undefined && !Number.isFinite(value)) {
        throw new RedealError("INVALID_OPTION", `pValue takes a number and then a term, but was given ${show(value)}.`);
      }
      const { term, limits } = fitted[findTerm(names, name)];
      const base = settings.baseOf?.(term);
      if (base && value !== undefined && value <= 0) {
        const remedy = "For no effect, pass 1.";
        throw new RedealError("INVALID_OPTION", `${show(term.name)} is a ratio, which cannot be ${value}. ${remedy}`);
      }
      const tested = base ? Math.log(value ?? 1) / Math.log(base) : (value ?? settings.nullValue ?? 0);
      return pValueOf(limits, tested, settings.alternative, runs[0].resamples);
    },
    interval: (choice: Interval | IntervalOptions, options: LevelOptions = {}) => runSync(another(choice, options, [])),
    intervalAsync: (choice: Interval | IntervalOptions, options: AsyncOptions = {}) =>
      runAsync(another(choice, options, ASYNC_OPTIONS), options),
    extend: (resamples: number) => runSync(longer(resamples)),
    extendAsync: (resamples: number, options?: AsyncOptions) => runAsync(longer(resamples), options),
  };
}

/** The one builder of results: fits the interval to each term of some runs of one length. */
export function* summarise<R extends Result>(runs: readonly Run[], settings: Settings<R>): Steps<R> {
  const { interval, level, alternative, seed, dropped, weight, extras } = settings;
  const [fitted, lost] = yield* fitTerms(
    runs.flatMap((run) => run.terms).sort(settings.order ?? (() => 0)),
    settings.around?.(interval) ?? interval,
    settings,
  );
  const [{ resampler, resamples }] = runs;
  const plain: Fields = {
    kind: "bootstrap",
    terms: fitted.map(({ result }) => result),
    n: settings.rows ?? resampler.job.table.n,
    dropped,
    ...(weight !== undefined && { weight }),
    level,
    alternative,
    resamples,
    seed,
    statistic: { ...resampler.evaluator.details, name: resampler.job.statistic.name },
    scheme: schemeOf(runs[0]),
    diagnostics: [...droppedRows(dropped), ...lost, ...diagnosticsOf(runs, fitted)],
  };
  const fields = extras ? yield* extras(plain, fitted, runs, interval) : plain;
  const { kind, terms } = fields;
  const [only] = terms;
  const result = {
    kind,
    ...(terms.length === 1 && { estimate: only.estimate, lower: only.lower, upper: only.upper }),
    ...(fields as object),
  };
  // Not enumerable, so that a result prints, compares and clones as data.
  for (const [name, value] of Object.entries(methodsOf(runs, settings, fitted)))
    Object.defineProperty(result, name, { value });
  for (const field of terms.length === 1 ? [] : ["estimate", "lower", "upper"]) {
    Object.defineProperty(result, field, {
      get(): never {
        throw severalTerms(
          terms.map(({ term }) => term),
          `Read result.terms[i].${field}.`,
        );
      },
    });
  }
  return result as R;
}
