import { auto } from "@redeal/auto";
import { byGroup, CONTRASTS, type Contrast, ownName } from "@redeal/compose";
import {
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkChoice,
  checkColumn,
  checkOptions,
  type Data,
  type Diagnostic,
  isRedealError,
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
  checkLimit,
  type Fitted,
  type Job,
  ownTerm,
  type Prepared,
  planOf,
  prepare,
  Resampler,
  Run,
  resultOf,
  runAsync,
  runSync,
  samplerOf,
  splitAsync,
  stepsInPlace,
} from "@redeal/core/engine";
import type { Comparison } from "./comparison.js";
import { DESIGN_OPTIONS, type DesignOptions, readDesign, rowsIn } from "./design.js";
import { type Groups, type Reading, readingOf, type Side } from "./groups.js";
import { byColumns, type Keyed } from "./keys.js";
import { likeWithLike } from "./like-with-like.js";
import { isOverall, type Overall } from "./overall.js";
import { pairJob, withKeys } from "./pair-job.js";
import { describeTerms, sidesOf } from "./sides.js";
import { corrected } from "./simultaneous.js";
import { underDesign } from "./survey.js";
import { GROUP, stack } from "./tables.js";

/** The options of {@link compare}. The interval defaults to `auto()`. */
export interface CompareOptions<C extends string = string> extends Partial<BootstrapOptions<C>>, DesignOptions<C> {
  /** Default: `"difference"`, the other group less the baseline. A `"lift"` is a fraction: 0.05 is 5%. */
  readonly contrast?: Contrast;
  /** Compares within each value of one or more columns, such as a benchmark's name. The intervals then hold all at once. */
  readonly by?: C | readonly C[];
  /** With `by`: adds the average of the contrasts, in which each key counts once. A geometric mean compares by ratio, or lift. */
  readonly overall?: Overall;
  /** Sets every group against every earlier one, and not just against the baseline. The intervals then hold all at once. */
  readonly pairs?: "all";
  /** A column that was measured before the groups were assigned at random. What it explains is taken out (CUPED). */
  readonly adjust?: C;
}

/** A ratio is in doubt if the baseline reaches zero in more than this share of the resamples. */
const ZERO_SHARE = 0.005;

const MOST_PAIRS = 5000;

function* refuseZero(prepared: Prepared, baseline: string, contrast: Contrast): Steps<void> {
  const { terms } = prepared.evaluator;
  for (const { group, alone, auxiliary } of terms) {
    if (group === undefined || auxiliary || alone?.index !== 0) continue;
    yield* stepsInPlace(show(group), refuseZero(alone.part, baseline, contrast));
  }
  if (terms[0].group !== undefined) return;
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

/** Opens the run of one pair of groups. Neither may be left out, under any key: a gate would then pass it unseen. */
function* openPair(job: Job, names: readonly string[], contrast: Contrast, resamples: number): Steps<Run> {
  const prepared = prepare(job);
  if (contrast !== "difference") yield* refuseZero(prepared, names[0], contrast);
  const run = yield* Run.open(prepared, resamples);
  for (const term of run.terms.filter((each) => !isOverall(each))) {
    const own = yield* stepsInPlace(show(term.group ?? term.name), ownTerm(term));
    for (const [k, side] of sidesOf(own).entries()) yield* stepsInPlace(show(names[k]), ownTerm(side));
  }
  return run;
}

/** A doubt about a ratio whose baseline the resamples carry to zero or past it, from a method that cannot show that. */
function* unstableRatio({ term, limits }: Fitted): Steps<Diagnostic[]> {
  if (limits.opens || isOverall(term)) return [];
  const [{ estimate, index, run }] = sidesOf(yield* ownTerm(term));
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

/** What a call asks for, besides its groups. */
interface Asked {
  readonly contrast: Contrast;
  readonly overall: Overall | undefined;
  readonly all: boolean;
  readonly by: readonly string[] | undefined;
  readonly adjust: string | undefined;
}

function askedOf({ overall, pairs, by, adjust, contrast: given }: CompareOptions): Asked {
  if (overall !== undefined) checkChoice({ option: "overall" }, overall, ["mean", "geometric-mean"]);
  if (pairs !== undefined) checkChoice({ option: "pairs" }, pairs, ["all"]);
  if (adjust !== undefined) checkColumn({ option: "adjust" }, adjust);
  const geometric = overall === "geometric-mean";
  const contrast = checkChoice(
    { option: "contrast" },
    given ?? (geometric ? "ratio" : "difference"),
    Object.keys(CONTRASTS) as Contrast[],
  );
  if (overall && by === undefined)
    throw new RedealError("INVALID_OPTION", [
      { option: "overall" },
      " averages over the values of a column. Name it as ",
      { option: "by" },
      ".",
    ]);
  if (geometric && contrast === "difference")
    throw new RedealError("INVALID_OPTION", [
      "Differences have no geometric mean. Pass ",
      { option: "contrast", value: "ratio" },
      ".",
    ]);
  return { contrast, overall, all: pairs === "all", by: by === undefined ? by : byColumns(by), adjust };
}

/** A statistic that takes no weights cannot be brought to one mix of strata. */
function unweighable(error: unknown): unknown {
  if (!isRedealError(error) || error.code !== "UNSUPPORTED") return error;
  const problem =
    "The groups differ in their mix of strata, and this statistic cannot be weighted to one mix. Compare within each stratum, with ";
  return new RedealError("UNSUPPORTED", [problem, { option: "by" }, " and ", { option: "overall" }, "."], {
    cause: error,
  });
}

function* compareSteps(data: Data, statistic: Statistic | PlainFunction, options: CompareOptions): Steps<Comparison> {
  checkOptions("compare", options, [
    ...BOOTSTRAP_OPTIONS,
    ...DESIGN_OPTIONS,
    "contrast",
    "by",
    "overall",
    "pairs",
    "adjust",
  ]);
  const { contrast, overall, all, by, adjust } = askedOf(options);
  const { nullValue } = CONTRASTS[contrast];
  const plan = planOf({ ...options, interval: options.interval ?? auto() });
  const reading = { ...readingOf(statistic, options, plan.seed), by, adjust };
  const read = readDesign(data, options, reading);
  if (adjust !== undefined && (read.paired || read.items))
    throw new RedealError("INVALID_OPTION", [
      { option: "adjust" },
      " is for independent groups. Pairing already takes out what the pairs share.",
    ]);
  const [keyed, keys] = by ? withKeys(read, by) : [read, new Map<string, Keyed>()];
  const mixed = likeWithLike(keyed, reading.scheme);
  const [design, scheme] = underDesign(mixed, reading, options.group !== undefined);
  const { groups, paired, dropped, items, columns } = design;
  if (all)
    checkLimit(
      "pairs of groups",
      (groups.length * (groups.length - 1)) / 2,
      MOST_PAIRS,
      "Compare fewer groups, or rank them.",
    );
  const pairs = groups
    .slice(0, all ? -1 : 1)
    .flatMap((first, k) => groups.slice(k + 1).map((other): Side[] => [first, other]));
  const [names, runs] = [pairs.map((sides) => sides.map(({ name }) => name)), [] as Run[]];
  try {
    for (const [k, sides] of pairs.entries())
      runs.push(
        yield* openPair(
          pairJob(sides, design, { ...reading, scheme }, contrast, overall),
          names[k],
          contrast,
          plan.resamples,
        ),
      );
  } catch (error) {
    throw mixed === keyed ? error : unweighable(error);
  }
  const added = {
    kind: "comparison",
    ...(!paired && groups.length > 2 && { scheme: schemeOver(design, { ...reading, scheme }) }),
    contrast,
    nullValue,
    paired: paired || items !== undefined,
    baseline: groups[0].name,
    ...(options.group !== undefined && options.baseline === undefined && { baselineGuessed: true as const }),
    ...(mixed !== keyed && { standardized: true as const }),
  } as const;
  return yield* resultOf<Comparison>(runs, {
    ...plan,
    dropped,
    rows: rowsIn(design),
    nullValue,
    around: by || all ? (interval) => corrected(interval, isOverall) : undefined,
    *extras(fields, fitted, latest, interval) {
      const diagnostics = [...fields.diagnostics];
      const lost = diagnostics.find(({ code }) => code === "GROUP_LEFT_OUT");
      if (lost) throw new RedealError("TOO_FEW_UNITS", lost.parts ?? lost.message);
      if (contrast !== "difference") for (const each of fitted) diagnostics.push(...(yield* unstableRatio(each)));
      const namesOf = ({ run }: RunTerm): string[] => names[latest.indexOf(run)];
      const described = yield* describeTerms(fitted, namesOf, { overall, keys, columns, nullValue }, fields, interval);
      return { ...fields, ...added, ...described, diagnostics };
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
