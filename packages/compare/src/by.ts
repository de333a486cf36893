import { auto } from "@redeal/auto";
import { byGroup } from "@redeal/compose";
import {
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkColumn,
  checkOptions,
  type Data,
  type PlainFunction,
  type Result,
  type Statistic,
  type StatisticOf,
  type Steps,
  type TermResult,
} from "@redeal/core";
import { BOOTSTRAP_OPTIONS, bootstrapSteps, runAsync, runSync, splitAsync } from "@redeal/core/engine";

/** The options of {@link bootstrapBy}. The interval defaults to `auto()`. */
export interface ByOptions<C extends string = string> extends Partial<BootstrapOptions<C>> {
  /** The column that divides the rows into groups. */
  readonly by: C;
}

/** One term of one group, named like `mean[control]`. */
export type GroupTerm = TermResult & Required<Pick<TermResult, "group" | "n" | "scheme">>;

/** What {@link bootstrapBy} returns. */
export type GroupedResult = Result<GroupTerm>;

function bySteps(data: Data, statistic: Statistic | PlainFunction, options: ByOptions): Steps<GroupedResult> {
  checkOptions("bootstrapBy", options, [...BOOTSTRAP_OPTIONS, "by"]);
  const { by, interval = auto(), ...rest } = options;
  return bootstrapSteps(data, byGroup(checkColumn({ option: "by" }, by), statistic), {
    ...rest,
    interval,
  }) as Steps<GroupedResult>;
}

/** An interval for each group of rows, by the method that the group gets alone: `bootstrap` of `byGroup`. */
export function bootstrapBy<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: ByOptions<ColumnOf<D, N>>,
): GroupedResult {
  return runSync(bySteps(data, statistic, options));
}

/** {@link bootstrapBy} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function bootstrapByAsync<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: ByOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<GroupedResult> {
  const [rest, control] = splitAsync<ByOptions>(options);
  return runAsync(bySteps(data, statistic, rest), control);
}
