import { auto } from "@redeal/auto";
import {
  type AsyncOptions,
  BOOTSTRAP_OPTIONS,
  type BootstrapOptions,
  bootstrapSteps,
  checkColumn,
  checkOptions,
  chooseSeed,
  type Data,
  keyOf,
  type PlainFunction,
  type Result,
  runAsync,
  runSync,
  type Statistic,
  type Steps,
  splitAsync,
  type TermResult,
  toStatistic,
} from "@redeal/core";
import { combine, type ResultOf } from "./combined.js";
import { rowsIn } from "./design.js";
import { schemeOf, splitBy } from "./groups.js";
import { stepsInGroup } from "./naming.js";
import { ownName } from "./pair-statistic.js";
import { amongRuns } from "./simultaneous.js";

/** The options of {@link bootstrapBy}. The interval defaults to `auto()`. */
export interface ByOptions extends Partial<BootstrapOptions> {
  /** The column that divides the rows into groups. */
  readonly by: string;
}

/** One term of one group, named like `mean[control]`. */
export interface GroupTerm extends TermResult {
  readonly group: string;
  /** The group's rows. */
  readonly n: number;
  /** The scheme as it was fitted to this group. */
  readonly scheme: Result["scheme"];
}

/** What {@link bootstrapBy} returns. */
export type GroupedResult = ResultOf<GroupTerm>;

function* bySteps(data: Data, given: Statistic | PlainFunction, options: ByOptions): Steps<GroupedResult> {
  checkOptions("bootstrapBy", options, [...BOOTSTRAP_OPTIONS, "by"]);
  const { by, interval = auto(), ...rest } = options;
  const [statistic, scheme, seed] = [toStatistic(given), schemeOf(options), chooseSeed(options.seed)];
  const found = splitBy(data, checkColumn("by", by), { statistic, scheme, missing: options.missing, key: keyOf(seed) });
  const { groups, dropped } = found;
  const settings = { ...rest, seed, interval: amongRuns(interval, groups.length) };
  const parts: Result[] = [];
  for (const { name, job } of groups)
    parts.push(yield* stepsInGroup(name, bootstrapSteps(job.table, statistic, settings)));
  const units = parts.reduce((sum, part) => sum + part.scheme.units, 0);
  return combine(parts, {
    fields: { n: rowsIn(found), dropped, scheme: { name: scheme.name, units } },
    term({ terms, n, scheme }, t, k): GroupTerm {
      const group = groups[k].name;
      return { ...terms[t], term: ownName(terms[t].term, group), group, n, scheme };
    },
  });
}

/** An interval for each group of rows: just what `bootstrap` gives that group alone, with the same seed. */
export function bootstrapBy(data: Data, statistic: Statistic | PlainFunction, options: ByOptions): GroupedResult {
  return runSync(bySteps(data, statistic, options));
}

/** {@link bootstrapBy} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function bootstrapByAsync(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: ByOptions & AsyncOptions,
): Promise<GroupedResult> {
  const [rest, control] = splitAsync<ByOptions>(options);
  return runAsync(bySteps(data, statistic, rest), control);
}
