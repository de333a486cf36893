import { auto } from "@redeal/auto";
import { byGroup, MOST_GROUPS } from "@redeal/compose";
import {
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkOptions,
  type Data,
  labelsOf,
  list,
  type PlainFunction,
  type Result,
  type SchemeSummary,
  type Statistic,
  type StatisticOf,
  type Steps,
  type TermResult,
  withColumn,
} from "@redeal/core";
import {
  BOOTSTRAP_OPTIONS,
  checkLimit,
  jobOf,
  planOf,
  Run,
  resultOf,
  runAsync,
  runSync,
  splitAsync,
} from "@redeal/core/engine";
import { keeping, readingOf } from "./groups.js";
import { byColumns, combined, KEY, type Keyed, keysOf } from "./keys.js";

/** The options of {@link bootstrapBy}. The interval defaults to `auto()`. */
export interface ByOptions<C extends string = string> extends Partial<BootstrapOptions<C>> {
  /** The column that divides the rows into groups, or several: each combination of their values is then a group. */
  readonly by: C | readonly C[];
}

/** One term of one group, named like `mean[control]`. */
export interface GroupTerm extends TermResult, Keyed {
  readonly group: string;
  readonly n: number;
  readonly scheme: SchemeSummary;
  /** The statistic's own name for the term. */
  readonly metric: string;
}

/** What {@link bootstrapBy} returns. */
export type GroupedResult = Result<GroupTerm>;

function* bySteps(data: Data, given: Statistic | PlainFunction, options: ByOptions): Steps<GroupedResult> {
  checkOptions("bootstrapBy", options, [...BOOTSTRAP_OPTIONS, "by"]);
  const [by, plan] = [byColumns(options.by), planOf({ ...options, interval: options.interval ?? auto() })];
  const reading = readingOf(given, options, plan.seed);
  const { job, dropped } = jobOf(data, reading.statistic, keeping(reading, by), reading.key);
  const found = combined(job.table, by);
  const keys = keysOf(found, by);
  checkLimit("groups", keys.size, MOST_GROUPS, `Check that ${list(by)} holds groups, not ids or measurements.`);
  const table = withColumn(job.table, KEY, { codes: found.codes, levels: found.levels });
  const grouped = {
    ...job,
    statistic: byGroup(KEY, reading.statistic),
    scheme: reading.scheme,
    table,
    columns: [...job.columns, KEY],
  };
  return yield* resultOf<GroupedResult>([yield* Run.open(grouped, plan.resamples)], {
    ...plan,
    dropped,
    *extras(fields, fitted) {
      const terms = fitted.map(({ term, result }) => {
        const { part, index } = term.alone as NonNullable<typeof term.alone>;
        const key = labelsOf(part.job.table, KEY);
        return {
          ...result,
          metric: part.evaluator.terms[index].name,
          ...keys.get(key.levels[key.codes[0]]),
        } as GroupTerm;
      });
      return { ...fields, terms };
    },
  });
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
