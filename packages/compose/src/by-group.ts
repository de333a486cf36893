import {
  checkColumn,
  type Draw,
  type Evaluator,
  iid,
  isRedealError,
  type Named,
  type PlainFunction,
  type Preparation,
  portable,
  type RedealError,
  type Statistic,
  show,
  type Table,
  type Term,
} from "@redeal/core";
import { childKey, keyOf, lazy, type Prepared, placed, prepare, Resampler, toStatistic } from "@redeal/core/engine";
import { attempt, divide } from "./division.js";
import { embedAll } from "./embed.js";
import { ORIGIN } from "./origin.js";
import { type Group, splitBy, tableAt } from "./split.js";
import { askerFor, groupings, sharedDetails } from "./within.js";

/** Each group draws from its own child of the key, from this one on. No purpose of core's uses them. */
const FIRST_KEY = 100;

/** The name of a term in one group. */
export const nameIn = (term: string, group: string): string => `${term}[${group}]`;

/** A group that cannot be prepared keeps its place, with undefined terms. Running it alone gives the reason. */
function undefinedLike({ terms }: Evaluator): Evaluator {
  const evaluate = (_draw: Draw, out: Float64Array): void => void out.fill(Number.NaN);
  return { terms, evaluate, leaveOut: () => (_rows, _count, out) => out.fill(Number.NaN) };
}

function termsOf({ name: group }: Group, part: Prepared | RedealError, { terms }: Evaluator): Term[] {
  return terms.map(({ name, range, nullValue, smooth, total, auxiliary, group: inner }, index) => ({
    name: nameIn(name, group),
    range,
    nullValue,
    smooth,
    total,
    auxiliary,
    group: inner === undefined ? group : `${group}, ${inner}`,
    alone: {
      index,
      get part(): Prepared {
        if (isRedealError(part)) throw part;
        return part;
      },
    },
  }));
}

function evaluatorByGroup(
  column: string,
  statistic: Statistic,
  table: Table,
  { outer, ...context }: Preparation,
): Evaluator {
  const columns = context.columns.slice(0, -1);
  const { scheme, key } = outer?.job ?? { scheme: iid(), key: keyOf(0) };
  const found = outer && groupings.get(outer.sampler);
  const grouping = found?.column === column ? found : undefined;
  const split = grouping ?? divide(scheme, table, { column, statistics: [statistic] }, columns, statistic.model);
  const fitted = String(grouping?.columns) === String(columns) ? grouping?.samplers : undefined;
  const parts = split.groups.map((group, g) => {
    const sampler = fitted?.[g];
    const job = { statistic, scheme: split.scheme, table: group.table, columns, key: childKey(key, FIRST_KEY + g) };
    return isRedealError(sampler) ? sampler : attempt(group, () => prepare(job, sampler));
  });
  const ready = parts.flatMap((part) => (isRedealError(part) ? [] : part.evaluator));
  if (ready.length === 0) throw placed(show(split.groups[0].name), parts[0]);
  const evaluators = parts.map((part) => (isRedealError(part) ? undefinedLike(ready[0]) : part.evaluator));
  const terms = split.groups.flatMap((group, g) => termsOf(group, parts[g], evaluators[g]));
  const resamplers = lazy(() => parts.map((part) => (isRedealError(part) ? undefined : Resampler.open(part))));
  const on = (other: Table): Evaluator => {
    const now = other.columns.get(column) === table.columns.get(column) ? split : splitBy(other, column);
    const moved = now.groups.map(
      ({ rows }, g) => resamplers()[g]?.evaluatorFor({ table: tableAt(other, rows) }) ?? evaluators[g],
    );
    return embedAll(moved, now, { terms, on });
  };
  return embedAll(evaluators, split, { terms, on, apart: grouping?.apart, details: sharedDetails(ready) });
}

/**
 * A statistic in each group of rows, with terms named like `mean[control]`. Groups that cut across the scheme's
 * clusters or strata are domains of one design, which is drawn whole. Otherwise the scheme applies within each group,
 * and each term gets the interval that its group gets alone. {@link derive} can make a function of several.
 *
 * @example
 * ```ts
 * derive([byGroup("arm", mean("revenue"))], ([a, b, c]) => c - (a + b) / 2);
 * ```
 */
export function byGroup<G extends string, C extends string = never>(
  column: G,
  given: Statistic<C> | PlainFunction,
): Statistic<Named<G> | C> {
  checkColumn("The first argument of byGroup", column);
  const statistic = toStatistic(given);
  return portable<Statistic>(ORIGIN, "byGroup", [column, given], {
    name: statistic.name,
    weighs: true,
    model: statistic.model,
    within: askerFor({ column, statistics: [statistic] }),
    columns(available, all) {
      const free = available.filter((name) => name !== column);
      return [...(statistic.columns?.(free, all) ?? free), column];
    },
    prepare: (table, context) => evaluatorByGroup(column, statistic, table, context),
  });
}
