import {
  type Evaluator,
  iid,
  type Named,
  type PlainFunction,
  type Preparation,
  portable,
  RedealError,
  type Sample,
  type Statistic,
  show,
  type Table,
  type Term,
} from "@redeal/core";
import { evaluatorOf, keyOf, type Prepared, toStatistic } from "@redeal/core/engine";
import { joinEvaluators } from "./join.js";
import { shifted, shown } from "./map.js";
import { ORIGIN } from "./origin.js";
import { askerOfAll } from "./within.js";

/** Statistics by name, or in a list. */
export type Parts<C extends string = Named> =
  Readonly<Record<string, Statistic<C> | PlainFunction>> | readonly (Statistic<C> | PlainFunction)[];

/** The columns that some parts name. */
export type ReadBy<P> = Named<
  P extends Statistic<infer C>
    ? C
    : (P extends readonly (infer Part)[] ? Part : P[keyof P]) extends infer Each
      ? Each extends Statistic<infer C>
        ? C
        : never
      : never
>;

/** One statistic of several, on some of the table's columns. */
export interface Member {
  readonly statistic: Statistic;
  /** What it calls its columns. */
  readonly columns: readonly string[];
  /** Its view of a table, if not the table itself. */
  view?(table: Table): Table;
}

/** Members on the same resamples, with all their terms. `nameOf` is given each member's terms, and names them. */
export function sideBySide(
  members: readonly Member[],
  table: Table,
  context: Preparation,
  namesOf: (evaluators: readonly Evaluator[]) => string[][],
): Evaluator {
  const open = ({ statistic, columns, view }: Member, on: Table, sample: Sample): Prepared => {
    const own = view?.(on) ?? on;
    const { outer = { job: { scheme: iid(), key: keyOf(0) }, sampler: undefined } } = context;
    const job = { ...outer.job, statistic, columns, table: own };
    const sampler = own === outer.sampler?.sample.table ? outer.sampler : { sample: { ...sample, table: own } };
    const random = context.random.restart(0);
    const evaluator = evaluatorOf(statistic, own, {
      ...context,
      columns,
      random,
      sample: sampler.sample,
      outer: { job, sampler },
    });
    return { job, sampler, evaluator };
  };
  const parts = members.map((member) => open(member, table, context.sample));
  const evaluators = parts.map(({ evaluator }) => evaluator);
  const names = namesOf(evaluators);
  const terms: Term[] = [];
  for (const [k, part] of parts.entries()) {
    for (const [index, term] of shifted(part.evaluator.terms, terms.length).entries()) {
      terms.push({
        columns: members[k].columns,
        ...(!term.derived && { alone: { part, index } }),
        ...term,
        name: names[k][index],
      });
    }
  }
  // On a generated table, a member keeps what it settled if it can, and otherwise prepares again.
  const on = (other: Table): Evaluator =>
    joinEvaluators(
      members.map(
        (member, k) =>
          evaluators[k].on?.(member.view?.(other) ?? other) ?? open(member, other, { table: other }).evaluator,
      ),
      { terms, on },
    );
  return joinEvaluators(evaluators, { terms, on });
}

/** The names of each part's terms: its key if it has one, and otherwise its own, with its columns if that is shared. */
function termNames(keys: string[] | undefined, parts: readonly Evaluator[], members: readonly Member[]): string[][] {
  const uses = new Map<string, number>();
  for (const part of parts)
    for (const t of shown(part)) uses.set(part.terms[t].name, (uses.get(part.terms[t].name) ?? 0) + 1);
  const seen = new Set<string>();
  return parts.map((part, k) => {
    const several = shown(part).length > 1;
    return part.terms.map(({ name: own, auxiliary }) => {
      let name = (uses.get(own) ?? 0) > 1 ? `${own}(${members[k].columns.join(", ")})` : own;
      if (keys) name = several || auxiliary ? `${keys[k]}.${own}` : keys[k];
      if (auxiliary || seen.size < seen.add(name).size) return name;
      throw new RedealError("INVALID_OPTION", [
        `Two terms are called ${show(name)}. Leave one out`,
        { forPrograms: ", or name them, as in { a: …, b: … }" },
        ".",
      ]);
    });
  });
}

/** Whether a value is one statistic, and not several. */
export const isSingle = (given: unknown): given is Statistic | PlainFunction =>
  typeof given !== "object" || given === null || typeof (given as Partial<Statistic>).name === "string";

/** {@link together}, for the call `name`. */
export function joined(name: string, given: Parts): Statistic {
  if (isSingle(given) || Object.keys(given).length === 0) {
    const example = "{ mean: mean(), sd: sd() } or [mean(), sd()]";
    throw new RedealError("INVALID_OPTION", `${name} takes one or more statistics, as in ${example}.`);
  }
  const keys = Array.isArray(given) ? undefined : Object.keys(given);
  const parts = Object.values(given).map(toStatistic);
  const columnsOf = (available: readonly string[], all?: readonly string[]): (readonly string[])[] =>
    parts.map((part) => part.columns?.(available, all) ?? available);
  return {
    name: (keys ?? [...new Set(parts.map((part) => part.name))]).join(", "),
    weighs: true,
    within: askerOfAll(parts),
    model: parts.find(({ model }) => model)?.model,
    // In the order of the data, so that parts that name no columns pick the same ones again in `prepare`.
    columns(available, all) {
      const read = new Set(columnsOf(available, all).flat());
      return [...new Set([...available.filter((column) => read.has(column)), ...read])];
    },
    prepare(table, context) {
      const members = columnsOf(context.columns).map((columns, k) => ({ statistic: parts[k], columns }));
      return sideBySide(members, table, context, (evaluators) => termNames(keys, evaluators, members));
    },
  };
}

/**
 * Several statistics on the same resamples, as one statistic with all their terms. It stays on the sums path if every
 * part does.
 *
 * @example
 * ```ts
 * bootstrap(rows, together({ typical: median("ms"), slow: quantile(0.95, "ms") }));
 * ```
 */
export function together<P extends Parts>(parts: P): Statistic<ReadBy<P>> {
  return portable(ORIGIN, "together", [parts], joined("together", parts));
}
