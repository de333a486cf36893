import type { AsyncOptions } from "../contracts/executor.js";
import type { Scheme } from "../contracts/scheme.js";
import type { Job, PlainFunction, Statistic } from "../contracts/statistic.js";
import { runSync, type Steps } from "../contracts/steps.js";
import type { ColumnOf, ColumnsOf, Named } from "../data/names.js";
import { type Missing, readColumns } from "../data/read.js";
import { type Data, sourceOf } from "../data/source.js";
import { toStatistic } from "../forms/from-function.js";
import { checkLevel, type LevelOptions } from "../intervals/ends.js";
import { checkInterval, type Interval } from "../intervals/interval.js";
import { ASYNC_OPTIONS, checkInteger, checkOptions, invalidOption } from "../messages/checks.js";
import { checkLimit, LIMITS } from "../messages/limits.js";
import { chooseSeed, keyOf, type Seed } from "../numbers/random.js";
import { Run } from "../resampling/run.js";
import { runAsync } from "../resampling/run-async.js";
import { checkScheme, iid } from "../resampling/schemes.js";
import type { Result } from "./result.js";
import { type Settings, summarise } from "./summarise.js";

/** The options of {@link bootstrap}. */
export interface BootstrapOptions<C extends string = string> extends LevelOptions {
  /** The method, such as `bca()`. Core requires one; `redeal` and the whole jobs default to `auto()`. */
  readonly interval: Interval;
  /** Default: `iid()`, or the one that a model's fixed effects imply. */
  readonly scheme?: Scheme<Named<C>>;
  /** The column of sampling weights: how many of the population each row stands for. A row is resampled with its own. */
  readonly weight?: C;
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
  "weight",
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
  {
    scheme = statistic.model?.scheme ?? iid(),
    missing,
    weight,
  }: Pick<BootstrapOptions, "scheme" | "missing" | "weight">,
  key: Job["key"],
): { job: Job; dropped: number } {
  checkScheme(scheme);
  const source = sourceOf(data);
  const design = scheme.columns ?? [];
  const available = source.names.filter((name) => name !== weight && !design.includes(name));
  const columns = statistic.columns?.(available, source.names) ?? available;
  const { table, dropped } = readColumns(source, [...columns, ...design], { missing, weight });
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

/** The options that every kind of result has, checked. */
export interface Plan extends Omit<Settings, "dropped" | "extras"> {
  /** How many resamples to draw. With `precision`, the number to start from. */
  readonly resamples: number;
  /** The largest Monte Carlo error allowed in an end, as a share of the interval's width. */
  readonly precision: number | undefined;
}

/** Checks those options, and fills in their defaults. */
export function planOf(options: BootstrapOptions): Plan {
  const { resamples = 9999, precision, weight } = options;
  checkInteger({ option: "resamples" }, resamples, 2);
  checkLimit("resamples", resamples, LIMITS.resamples, "Ends settle long before that.");
  if (precision !== undefined && !(typeof precision === "number" && precision > 0 && precision < 1)) {
    throw invalidOption({ option: "precision" }, "be a share of the interval's width, such as 0.01", precision);
  }
  const [level, interval, seed] = [checkLevel(options), checkInterval(options.interval), chooseSeed(options.seed)];
  return { ...level, interval, seed, resamples, precision, weight };
}

/** The result of some runs, made longer until it has the precision that was asked for. */
export function* resultOf<R extends Result>(first: readonly Run[], settings: Plan & Settings<R>): Steps<R> {
  const { precision } = settings;
  const width = first.reduce((sum, run) => sum + run.resampler.width, 0);
  const most = Math.min(MOST_FOR_PRECISION, Math.floor(LIMITS.storedValues / (2 * width)));
  for (let runs = first; ; ) {
    const result = yield* summarise(runs, settings);
    const excess = precision === undefined ? 0 : imprecision(result) / precision;
    if (excess <= 1) return result;
    const { resamples } = result;
    if (resamples >= most) {
      const message = `Stopped at ${resamples} resamples with a precision of ${imprecision(result).toPrecision(2)}, short of ${precision}.`;
      return Object.assign(result, {
        diagnostics: [...result.diagnostics, { code: "PRECISION_NOT_REACHED", message }],
      });
    }
    // The error falls with the square root of the count, and is itself noisy.
    runs = runs.map((run) => run.extended(Math.min(most, Math.ceil(resamples * Math.min(8, 1.25 * excess ** 2)))));
  }
}

/** {@link bootstrap} as {@link Steps}, for building other calls on it. */
export function* bootstrapSteps(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: BootstrapOptions,
): Steps<Result> {
  checkOptions("bootstrap", options, BOOTSTRAP_OPTIONS);
  const plan = planOf(options);
  const { job, dropped } = jobOf(data, toStatistic(statistic), options, keyOf(plan.seed));
  return yield* resultOf([yield* Run.open(job, plan.resamples)], { ...plan, dropped });
}

/** A statistic for data of type `D`: the columns that it names must be the data's. */
export type StatisticOf<D> = Statistic<NoInfer<ColumnsOf<D>>> | PlainFunction;

/** Splits the options of an asynchronous call into those for {@link runAsync} and the rest. */
export function splitAsync<T extends object>(options: T & AsyncOptions): [T, AsyncOptions] {
  if (typeof options !== "object" || options === null) checkOptions("This call", options, ASYNC_OPTIONS);
  const { executor, signal, onProgress, ...rest } = options;
  return [rest as T, { executor, signal, onProgress }];
}

/** Puts an interval on a statistic. The data is never changed, and the same seed gives the same bits. */
export function bootstrap<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: BootstrapOptions<ColumnOf<D, N>>,
): Result {
  return runSync(bootstrapSteps(data, statistic, options));
}

/** {@link bootstrap} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function bootstrapAsync<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: BootstrapOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<Result> {
  const [rest, control] = splitAsync<BootstrapOptions>(options);
  return runAsync(bootstrapSteps(data, statistic, rest), control);
}
