import { type Data, sourceOf } from "./data.js";
import { checkLevel, type LevelOptions } from "./ends.js";
import { checkChoice, checkInteger, checkOptions, RedealError, show } from "./errors.js";
import { ASYNC_OPTIONS, type AsyncOptions } from "./executor.js";
import { toStatistic } from "./from-function.js";
import type { Interval } from "./interval.js";
import { checkLimit, LIMITS } from "./limits.js";
import { chooseSeed, keyOf, type Seed } from "./random.js";
import { type Missing, readColumns } from "./read-table.js";
import type { Job } from "./resampler.js";
import type { Result } from "./result.js";
import { Run } from "./run.js";
import { runAsync } from "./run-async.js";
import { checkScheme, iid, type Scheme } from "./scheme.js";
import type { PlainFunction, Statistic } from "./statistic.js";
import { runSync, type Steps } from "./steps.js";
import { checkInterval, type Settings, summarise } from "./summarise.js";

/** The options of {@link bootstrap}. */
export interface BootstrapOptions extends LevelOptions {
  readonly interval: Interval;
  /** Default: `iid()`. */
  readonly scheme?: Scheme;
  /** Default: 9999. With `precision`, the number to start from. */
  readonly resamples?: number;
  /** Default: a new one, which the result reports. */
  readonly seed?: Seed;
  /** Default: `"error"`. Only the columns that are used count. */
  readonly missing?: Missing;
  /** Resample until each end's Monte Carlo error is at most this share of the interval's width, such as 0.01. */
  readonly precision?: number;
}

/** The keys of {@link BootstrapOptions}. */
export const BOOTSTRAP_OPTIONS: readonly string[] = [
  "interval",
  "scheme",
  "level",
  "alternative",
  "resamples",
  "seed",
  "missing",
  "precision",
];

/** `precision` stops here, since an end on a step of a lumpy distribution may never settle. */
const MOST_FOR_PRECISION = 1_000_000;

/** Checks the data, and keeps the columns that the statistic and the scheme read. */
export function jobOf(
  data: Data,
  statistic: Statistic,
  { scheme = iid(), missing = "error" }: Pick<BootstrapOptions, "scheme" | "missing">,
  key: Job["key"],
): { job: Job; dropped: number } {
  checkScheme(scheme);
  const source = sourceOf(data);
  const design = scheme.columns ?? [];
  const available = source.names.filter((name) => !design.includes(name));
  const columns = statistic.columns?.(available) ?? available;
  const { table, dropped } = readColumns(
    source,
    [...columns, ...design],
    checkChoice("missing", missing, ["error", "drop"]),
  );
  return { job: { statistic, scheme, table, columns, key }, dropped };
}

/** The largest Monte Carlo error of any end, as a share of its interval's width. */
function imprecision({ terms }: Result): number {
  return terms.reduce((worst, { lower, upper, standardError, monteCarloError }) => {
    // An open interval has no width: about four standard errors stand in for it.
    const width = Number.isFinite(upper - lower) ? upper - lower : 4 * standardError;
    return width > 0 ? Math.max(worst, monteCarloError.lower / width, monteCarloError.upper / width) : worst;
  }, 0);
}

function* refine(first: Run, settings: Settings, precision: number): Steps<Result> {
  const most = Math.min(MOST_FOR_PRECISION, Math.floor(LIMITS.storedValues / (2 * first.resampler.width)));
  for (let run = first; ; ) {
    const result = yield* summarise(run, settings);
    const excess = imprecision(result) / precision;
    if (excess <= 1) return result;
    if (run.resamples >= most) {
      const reached = (excess * precision).toPrecision(2);
      const message = `Stopped at ${run.resamples} resamples with a precision of ${reached}, short of ${precision}.`;
      return Object.assign(result, {
        diagnostics: [...result.diagnostics, { code: "PRECISION_NOT_REACHED", message }],
      });
    }
    // The error falls with the square root of the count, and is itself noisy.
    run = run.extended(Math.min(most, Math.ceil(run.resamples * Math.min(8, 1.25 * excess ** 2))));
  }
}

/**
 * {@link bootstrap} as {@link Steps}, for building other calls on it. `finish` can add fields to the result from its
 * run; it is applied again by `interval` and `extend`.
 */
export function* bootstrapSteps<T extends Result = Result>(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: BootstrapOptions,
  finish?: (result: Result, run: Run) => T,
): Steps<T> {
  checkOptions("bootstrap", options, BOOTSTRAP_OPTIONS);
  const { resamples = 9999, precision } = options;
  checkLimit("resamples", checkInteger("resamples", resamples, 2), LIMITS.resamples, "Ends settle long before that.");
  if (precision !== undefined && !(typeof precision === "number" && precision > 0 && precision < 1)) {
    const meaning = "a share of the interval's width, such as 0.01";
    throw new RedealError("INVALID_OPTION", `precision must be ${meaning}, but was ${show(precision)}.`);
  }
  const [level, interval, seed] = [checkLevel(options), checkInterval(options.interval), chooseSeed(options.seed)];
  const { job, dropped } = jobOf(data, toStatistic(statistic), options, keyOf(seed));
  const run = yield* Run.open(job, resamples);
  const settings: Settings = { ...level, interval, seed, dropped, finish };
  return (yield* precision === undefined ? summarise(run, settings) : refine(run, settings, precision)) as T;
}

/** Splits the options of an asynchronous call into those for {@link runAsync} and the rest. */
export function splitAsync<T extends object>(options: T & AsyncOptions): [T, AsyncOptions] {
  if (typeof options !== "object" || options === null) checkOptions("This call", options, ASYNC_OPTIONS);
  const { executor, signal, onProgress, ...rest } = options;
  return [rest as T, { executor, signal, onProgress }];
}

/** Puts an interval on a statistic. The data is never changed, and the same seed gives the same bits. */
export function bootstrap(data: Data, statistic: Statistic | PlainFunction, options: BootstrapOptions): Result {
  return runSync(bootstrapSteps(data, statistic, options));
}

/** {@link bootstrap} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function bootstrapAsync(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: BootstrapOptions & AsyncOptions,
): Promise<Result> {
  const [rest, control] = splitAsync<BootstrapOptions>(options);
  return runAsync(bootstrapSteps(data, statistic, rest), control);
}
