import {
  type Evaluator,
  type Interval,
  type Job,
  list,
  portable,
  RedealError,
  Resampler,
  type Statistic,
  show,
  type Table,
  type Term,
} from "@redeal/core";
import { joinEvaluators, mapEvaluator } from "@redeal/statistics";
import { CONTRASTS, type Contrast } from "./contrasts.js";
import { embed } from "./embed.js";
import { ORIGIN } from "./origin.js";
import { partOf, sidesOf, strataSeparate } from "./samples.js";
import { slice } from "./tables.js";

/** Two groups, and how they are compared. */
export interface Design {
  /** The baseline's name, then the other group's. */
  readonly names: readonly string[];
  readonly contrast: Contrast;
  /** Whether the groups share their rows. Otherwise their tables are stacked. */
  readonly paired: boolean;
}

/** How two groups' values make a comparison's terms. */
interface Pair extends Design {
  /** Whether each group's own values follow the contrasts, as auxiliary terms: the baseline's, then the other's. */
  readonly keepGroups: boolean;
}

/** The name of the auxiliary term that holds a group's own value. */
export const ownName = (term: string, group: string): string => `${term}[${group}]`;

/** The positions of the terms that get an interval, which both groups must share. */
function sharedTerms([a, b]: readonly Evaluator[], { names }: Pair): number[] {
  const [first, second] = [a, b].map(({ terms }) => terms.map(({ name }) => name));
  if (first.length !== second.length || first.some((name, t) => name !== second[t])) {
    throw new RedealError(
      "INVALID_STATISTIC",
      `The statistic gives ${list(first)} for ${show(names[0])}, but ${list(second)} for ${show(names[1])}. ` +
        "To be compared, groups need the same terms.",
    );
  }
  return a.terms.flatMap(({ auxiliary }, t) => (auxiliary ? [] : [t]));
}

function termsOf(groups: readonly Evaluator[], kept: number[], pair: Pair, preferred: Preferred): Term[] {
  const { sign, range } = CONTRASTS[pair.contrast];
  const label = `${pair.names[1]} ${sign} ${pair.names[0]}`;
  const contrasts = kept.map((index, t): Term => {
    const [a, b] = groups.map(({ terms }) => terms[index]);
    return {
      name: kept.length > 1 ? `${a.name}: ${label}` : label,
      smooth: a.smooth && b.smooth,
      range: a.range && b.range && range(a.range, b.range),
      preferred: preferred[t],
    };
  });
  const own = (name: string): Term[] =>
    kept.map((index) => ({ name: ownName(groups[0].terms[index].name, name), auxiliary: true }));
  return pair.keepGroups ? [...contrasts, ...pair.names.flatMap(own)] : contrasts;
}

/** Both groups' terms, the baseline's first, on the table that stacks theirs. */
function stacked(groups: readonly Evaluator[], tables: readonly Table[]): Evaluator {
  const [split, n] = [tables[0].n, tables[0].n + tables[1].n];
  const width = groups[0].terms.length;
  return {
    ...joinEvaluators(groups.map((group, k) => embed(group, tables[k], k * split, n))),
    direct(sample) {
      if (!groups[0].direct || !strataSeparate(sample, sidesOf(sample, split))) return undefined;
      const whole = !sample.rows && !sample.units && sample.strata?.length === 3;
      const [first, second] = tables.map((table, k) =>
        groups[k].direct?.(whole ? { table } : partOf(sample, table, k * split)),
      );
      if (!first || !second) return undefined;
      const values = new Float64Array(width);
      return (random, out) => {
        first(random, out);
        second(random, values);
        for (let t = 0; t < width; t++) out[width + t] = values[t];
      };
    },
  };
}

/** For each contrast, the interval that the default should use, if any. */
type Preferred = readonly (Interval | undefined)[];

function contrasted(
  groups: readonly Evaluator[],
  tables: readonly Table[],
  pair: Pair,
  preferred: Preferred,
): Evaluator {
  const kept = sharedTerms(groups, pair);
  const { value, byBaseline, byOther } = CONTRASTS[pair.contrast];
  const [width, count, { keepGroups }] = [groups[0].terms.length, kept.length, pair];
  const both = pair.paired ? joinEvaluators(groups) : stacked(groups, tables);
  let latest: Float64Array;
  const map = (values: Float64Array, out: Float64Array): void => {
    latest = values;
    for (let t = 0; t < count; t++) {
      const a = values[kept[t]];
      const b = values[width + kept[t]];
      out[t] = value(a, b);
      if (!keepGroups) continue;
      out[count + t] = a;
      out[2 * count + t] = b;
    }
  };
  const jacobian = (values: Float64Array, out: Float64Array): void => {
    for (let t = 0; t < count; t++) {
      const at = t * 2 * width + kept[t];
      out[at] = byBaseline(values[kept[t]], values[width + kept[t]]);
      out[at + width] = byOther(values[kept[t]]);
      if (!keepGroups) continue;
      out[at + count * 2 * width] = 1;
      out[at + count * 4 * width + width] = 1;
    }
  };
  const errors = new Float64Array(2 * width);
  const standardErrors: Evaluator["standardErrors"] = (draw, out) => {
    both.standardErrors?.(draw, errors);
    for (let t = 0; t < count; t++) {
      const [i, j] = [kept[t], width + kept[t]];
      out[t] = Math.hypot(byBaseline(latest[i], latest[j]) * errors[i], byOther(latest[i]) * errors[j]);
    }
  };
  return {
    ...mapEvaluator(both, termsOf(groups, kept, pair, preferred), map, jacobian),
    // A formula for one group knows nothing of its correlation with a paired one.
    standardErrors: both.standardErrors && !pair.paired ? standardErrors : undefined,
  };
}

/**
 * The contrast of two groups' statistics. Each is prepared on its own table, so it is centred or sorted once. The
 * last two arguments matter only on the calling thread: `opened` spares preparing the groups again.
 * @internal
 */
export function pairStatistic(
  jobs: readonly Job[],
  pair: Pair,
  opened?: readonly Resampler[],
  preferred: Preferred = [],
): Statistic {
  const [{ statistic, columns, table: first }] = jobs;
  return portable(ORIGIN, "pairStatistic", [jobs, pair], {
    name: statistic.name,
    columns: (available) => (pair.paired ? available : columns),
    prepare() {
      const groups = opened ?? jobs.map((job) => Resampler.open(job));
      const on = (tables: readonly Table[]): Evaluator => ({
        ...contrasted(
          groups.map((group, k) => group.evaluatorFor({ table: tables[k] })),
          tables,
          pair,
          preferred,
        ),
        on: generated,
      });
      const generated = (table: Table): Evaluator => {
        if (!pair.paired) return on([slice(table, 0, first.n), slice(table, first.n, table.n)]);
        const remedy = "Use a scheme that draws rows, clusters or blocks.";
        throw new RedealError("UNSUPPORTED", `A scheme that generates data cannot keep pairs together. ${remedy}`);
      };
      return on(jobs.map(({ table }) => table));
    },
  });
}
