import { auto } from "@redeal/auto";
import { ownName } from "@redeal/compose";
import { type Interval, labelsOf, type RunTerm, type Steps, show } from "@redeal/core";
import {
  eachRow,
  endsOf,
  type Fields,
  type Fitted,
  type Level,
  ownTerm,
  pValueOf,
  stepsInPlace,
} from "@redeal/core/engine";
import type { Comparison, ComparisonTerm, GroupSummary } from "./comparison.js";
import type { Keyed } from "./keys.js";
import { averageOf, isOverall, type Overall } from "./overall.js";
import { GROUP } from "./tables.js";

/** The baseline's term and the other group's, that a contrast is made of. */
export const sidesOf = ({ derived, run }: RunTerm): RunTerm[] => derived?.from.parents.map((t) => run.all[t]) ?? [];

/** The rows and the units of group `k` of a run, which are all of them unless it holds two groups. */
function sizeOf({ run }: RunTerm, k: number): Pick<GroupSummary, "n" | "units"> {
  const { job, sampler } = run.resampler;
  if (!job.columns.includes(GROUP)) return { n: job.table.n, units: run.design.occupied };
  const [{ codes }, size] = [labelsOf(job.table, GROUP), { n: 0, units: 0 }];
  let last = -1;
  eachRow(sampler.sample, (row, unit) => {
    if (codes[row] !== k) return;
    size.n++;
    size.units += Number(unit !== last);
    last = unit;
  });
  return size;
}

/** The two groups of a contrast, each with its own interval. A method that suits only some terms gives way to the default. */
function* summariesOf(
  contrast: RunTerm,
  names: readonly string[],
  interval: Interval,
  level: Level,
): Steps<GroupSummary[]> {
  const summaries: GroupSummary[] = [];
  const method = interval.suits ? auto() : interval;
  for (const [k, side] of sidesOf(contrast).entries()) {
    const own = yield* ownTerm(side);
    // A scheme that draws both groups in its own way may know no other.
    const { sampler, evaluator } = side.run.resampler;
    const term = sampler.draw && !evaluator.apart ? { ...side, group: undefined } : own;
    const limits = yield* stepsInPlace(show(names[k]), method.fit({ ...term, family: [] }));
    const { lower, upper } = endsOf(limits, level, method.name);
    summaries.push({
      group: names[k],
      term: ownName(side, names[k]),
      estimate: side.estimate,
      lower,
      upper,
      ...sizeOf(own, k),
    });
  }
  return summaries;
}

/** The terms of a comparison with their own fields, and each group's own values. */
export function* describeTerms(
  fitted: readonly Fitted[],
  namesOf: (term: RunTerm) => readonly string[],
  context: {
    overall: Overall | undefined;
    keys: ReadonlyMap<string, Keyed>;
    columns: readonly string[];
    nullValue: number;
  },
  fields: Fields,
  interval: Interval,
): Steps<Pick<Comparison, "terms" | "groups">> {
  const [terms, groups] = [[] as ComparisonTerm[], new Map<string, GroupSummary>()];
  const { overall, keys, nullValue } = context;
  for (const { term, limits, result } of fitted) {
    const [baseline, group] = namesOf(term);
    const pValue = pValueOf(limits, nullValue, fields.alternative, fields.resamples);
    if (overall && isOverall(term)) {
      const averaged = terms.filter((each) => each.group === group && each.baseline === baseline && !each.overall);
      const { metric, columns } = averaged[term.run.terms.filter(isOverall).indexOf(term)];
      const average = (side: "baselineEstimate" | "groupEstimate"): number =>
        averageOf(
          overall,
          averaged.filter((each) => each.metric === metric).map((each) => each[side]),
        );
      const estimates = { baselineEstimate: average("baselineEstimate"), groupEstimate: average("groupEstimate") };
      terms.push({ ...result, group, baseline, metric, columns, overall, ...estimates, pValue });
      continue;
    }
    const [own, keyed] = [yield* ownTerm(term), keys.get(term.group as string)];
    const sides = yield* summariesOf(own, [baseline, group], interval, fields);
    for (const side of sides) groups.set(JSON.stringify([keyed?.key, side.group, side.term]), { ...side, ...keyed });
    const { columns = context.columns } = yield* ownTerm(sidesOf(own)[0]);
    const estimates = { baselineEstimate: sides[0].estimate, groupEstimate: sides[1].estimate };
    terms.push({ ...result, group, baseline, metric: sides[0].term, columns, ...keyed, ...estimates, pValue });
  }
  const order = [...new Set(terms.flatMap(({ baseline, group }) => [baseline, group]))];
  return { terms, groups: [...groups.values()].sort((a, b) => order.indexOf(a.group) - order.indexOf(b.group)) };
}
