import { auto } from "@redeal/auto";
import { byGroup, bySet, CONTRASTS, type Contrast, contrasted, ownName } from "@redeal/compose";
import {
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkChoice,
  checkOptions,
  type Data,
  type Diagnostic,
  type PlainFunction,
  RedealError,
  type RunTerm,
  type SchemeSummary,
  type Statistic,
  type StatisticOf,
  type Steps,
  show,
  unitCount,
} from "@redeal/core";
import {
  BOOTSTRAP_OPTIONS,
  type Fitted,
  type Job,
  ownTerm,
  type Prepared,
  planOf,
  prepare,
  pValueOf,
  Resampler,
  Run,
  resultOf,
  runAsync,
  runSync,
  samplerOf,
  select,
  splitAsync,
  stepsInPlace,
} from "@redeal/core/engine";
import type { Comparison, ComparisonTerm, GroupSummary } from "./comparison.js";
import { DESIGN_OPTIONS, type DesignOptions, readDesign, rowsIn } from "./design.js";
import { type Groups, type Reading, readingOf, type Side } from "./groups.js";
import { GROUP, stack } from "./tables.js";

/** The options of {@link compare}. The interval defaults to `auto()`. */
export interface CompareOptions<C extends string = string> extends Partial<BootstrapOptions<C>>, DesignOptions<C> {
  /** Default: `"difference"`, the other group less the baseline. A `"lift"` is a fraction: 0.05 is 5%. */
  readonly contrast?: Contrast;
}

/** A ratio is in doubt if the baseline reaches zero in more than this share of the resamples. */
const ZERO_SHARE = 0.005;

/** One group against the baseline: a job of its own, so that other groups change nothing in it. */
function pairJob(
  sides: readonly Side[],
  { columns, paired }: Groups,
  { statistic, scheme, key }: Reading,
  contrast: Contrast,
): Job {
  const names = sides.map(({ name }) => name);
  if (!paired) {
    const both = contrasted(byGroup(GROUP, statistic), names, contrast);
    return { statistic: both, scheme, key, table: stack(sides), columns: [...columns, GROUP] };
  }
  const sets = sides.map((_, k) => columns.map((column) => `${column} of group ${k + 1}`));
  const parts = [
    select(sides[0].table, scheme.columns ?? []),
    ...sides.map(({ table }, k) => select(table, columns, sets[k])),
  ];
  const table = { ...sides[0].table, columns: new Map(parts.flatMap((part) => [...part.columns])) };
  return {
    statistic: contrasted(bySet(statistic, columns, sets, names), names, contrast),
    scheme,
    key,
    table,
    columns: sets.flat(),
  };
}

/** The baseline's term and the other group's, that a contrast is made of. */
const sidesOf = ({ derived, run }: RunTerm): RunTerm[] => derived?.from.parents.map((t) => run.all[t]) ?? [];

function* refuseZero(prepared: Prepared, baseline: string, contrast: Contrast): Steps<void> {
  const { terms } = prepared.evaluator;
  const values = yield* Resampler.open(prepared).evaluate({ table: prepared.job.table });
  const zero = terms
    .flatMap(({ derived, auxiliary }) => (auxiliary ? [] : (derived?.from.parents[0] ?? [])))
    .find((t) => values[t] === 0);
  if (zero === undefined) return;
  throw new RedealError(
    "ZERO_BASELINE",
    `${show(ownName(terms[zero], baseline))} is 0 in the baseline ${show(baseline)}, so there is no ${contrast}. Compare by difference.`,
  );
}

/** Opens the run of one pair of groups, and sums up each of them. */
function* openPair(
  job: Job,
  names: readonly string[],
  contrast: Contrast,
  resamples: number,
): Steps<[Run, GroupSummary[][]]> {
  const prepared = prepare(job);
  if (contrast !== "difference") yield* refuseZero(prepared, names[0], contrast);
  const run = yield* Run.open(prepared, resamples);
  const summaries: GroupSummary[][] = [[], []];
  for (const term of run.terms) {
    for (const [k, side] of sidesOf(term).entries()) {
      const { resampler, design } = (yield* stepsInPlace(show(names[k]), ownTerm(side))).run;
      summaries[k].push({
        group: names[k],
        term: ownName(side, names[k]),
        estimate: side.estimate,
        n: resampler.job.table.n,
        units: design.units,
      });
    }
  }
  return [run, summaries];
}

/** A doubt about a ratio whose baseline the resamples carry to zero or past it, from a method that cannot show that. */
function* unstableRatio({ term, limits }: Fitted): Steps<Diagnostic[]> {
  if (limits.opens) return [];
  const [{ estimate, index, run }] = sidesOf(term);
  const reached = (yield* run.replicates(index)).filter((value) => value * Math.sign(estimate) <= 0).length;
  if (reached <= ZERO_SHARE * run.resamples) return [];
  const message =
    `The baseline is zero or changes sign in ${reached} of ${run.resamples} resamples, so ${show(term.name)} may have no ` +
    "bound, which this method cannot show. Use the default interval, or compare by difference.";
  return [{ code: "UNSTABLE_RATIO", message, terms: [term.name] }];
}

/** The scheme over every group at once, in which a cluster that several share counts once. */
function schemeOver({ groups, columns }: Groups, { statistic, scheme, key }: Reading): SchemeSummary {
  const job = { statistic: byGroup(GROUP, statistic), scheme, key, table: stack(groups), columns: [...columns, GROUP] };
  const { sample, details } = samplerOf(job);
  return { ...details, name: scheme.name, units: unitCount(sample) };
}

function* compareSteps(data: Data, statistic: Statistic | PlainFunction, options: CompareOptions): Steps<Comparison> {
  checkOptions("compare", options, [...BOOTSTRAP_OPTIONS, ...DESIGN_OPTIONS, "contrast"]);
  const { contrast = "difference", interval = auto() } = options;
  const { nullValue } = CONTRASTS[checkChoice({ option: "contrast" }, contrast, ["difference", "ratio", "lift"])];
  const plan = planOf({ ...options, interval });
  const reading = readingOf(statistic, options, plan.seed);
  const design = readDesign(data, options, reading);
  const {
    groups: [baseline, ...others],
    paired,
    dropped,
  } = design;
  const [runs, groups]: [Run[], GroupSummary[]] = [[], []];
  for (const other of others) {
    const job = pairJob([baseline, other], design, reading, contrast);
    const [run, summaries] = yield* openPair(job, [baseline.name, other.name], contrast, plan.resamples);
    groups.push(...summaries.slice(Math.min(1, runs.length)).flat());
    runs.push(run);
  }
  const added = {
    kind: "comparison",
    ...(!paired && others.length > 1 && { scheme: schemeOver(design, reading) }),
    contrast,
    nullValue,
    paired,
    baseline: baseline.name,
    ...(options.group !== undefined && options.baseline === undefined && { baselineGuessed: true as const }),
    groups,
  } as const;
  return yield* resultOf<Comparison>(runs, {
    ...plan,
    dropped,
    rows: rowsIn(design),
    nullValue,
    *extras(fields, fitted, latest) {
      const diagnostics = [...fields.diagnostics];
      if (contrast !== "difference") for (const each of fitted) diagnostics.push(...(yield* unstableRatio(each)));
      const terms = fitted.map(({ term, limits, result }): ComparisonTerm => {
        const [baselineEstimate, groupEstimate] = sidesOf(term).map(({ estimate }) => estimate);
        const pValue = pValueOf(limits, nullValue, fields.alternative, fields.resamples);
        return { ...result, group: others[latest.indexOf(term.run)].name, baselineEstimate, groupEstimate, pValue };
      });
      return { ...fields, ...added, terms, diagnostics };
    },
  });
}

/**
 * Compares a statistic between groups: each of the others against a baseline. Rows are paired only if you say so.
 *
 * @example
 * ```ts
 * compare([control, treated], median());                                  // independent samples
 * compare(events, mean("revenue"), { group: "arm", contrast: "lift", scheme: cluster("user") });
 * compare([modelA, modelB], mean("correct"), { id: "item", scheme: cluster("topic") });
 * ```
 */
export function compare<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: CompareOptions<ColumnOf<D, N>> = {},
): Comparison {
  return runSync(compareSteps(data, statistic, options));
}

/** {@link compare} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function compareAsync<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: CompareOptions<ColumnOf<D, N>> & AsyncOptions = {},
): Promise<Comparison> {
  const [rest, control] = splitAsync<CompareOptions>(options);
  return runAsync(compareSteps(data, statistic, rest), control);
}
