// The calls whose own packages know no interval. The others, such as compare, already have a default.
import { auto } from "@redeal/auto";
import * as core from "@redeal/core";
import * as studies from "@redeal/coverage";

/** The options of {@link bootstrap}. The interval defaults to `auto()`. */
export interface BootstrapOptions<C extends string = string> extends Partial<core.BootstrapOptions<C>> {}

/** The options of {@link coverage}. The interval defaults to `auto()`. */
export interface CoverageOptions
  extends Omit<studies.CoverageOptions, "interval">,
    Partial<Pick<studies.CoverageOptions, "interval">> {}

function withDefault<T extends { interval?: unknown }>(options: T): T & { interval: NonNullable<T["interval"]> } {
  // What is not an object of options goes on as it is, for the call to refuse in its own words.
  const lacking = Object(options) === options && !Array.isArray(options) && options.interval === undefined;
  return (lacking && typeof options !== "function" ? { ...options, interval: auto() } : options) as never;
}

/**
 * Puts an interval on a statistic. The data is never changed, and the same seed gives the same bits.
 *
 * @example
 * ```ts
 * const { estimate, lower, upper } = bootstrap([3, 5, 7, 18, 43, 85, 91, 98, 100, 130, 230, 487], mean());
 * ```
 */
export function bootstrap<D extends core.Data, N extends string>(
  data: D,
  statistic: core.StatisticOf<D>,
  options: BootstrapOptions<core.ColumnOf<D, N>> = {},
): core.Result {
  return core.bootstrap(data, statistic, withDefault(options));
}

/** {@link bootstrap} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export function bootstrapAsync<D extends core.Data, N extends string>(
  data: D,
  statistic: core.StatisticOf<D>,
  options: BootstrapOptions<core.ColumnOf<D, N>> & core.AsyncOptions = {},
): Promise<core.Result> {
  return core.bootstrapAsync(data, statistic, withDefault(options));
}

/**
 * Measures how often intervals hold the truth: draws samples from a population, puts each interval on each, and counts.
 *
 * @example
 * ```ts
 * const { rows } = coverage({ statistic: variance(), population: "lognormal(0,0.5)", n: [10, 100] });
 * ```
 */
export function coverage(options: CoverageOptions): studies.Study {
  return studies.coverage(withDefault(options));
}

/** {@link coverage} with stopping, executors, asynchronous statistics, and progress over the whole grid. Same bits. */
export function coverageAsync(options: CoverageOptions & core.AsyncOptions): Promise<studies.Study> {
  return studies.coverageAsync(withDefault(options));
}
