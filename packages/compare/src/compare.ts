import { auto } from "@redeal/auto";
import {
  type AsyncOptions,
  BOOTSTRAP_OPTIONS,
  type BootstrapOptions,
  bootstrapSteps,
  checkChoice,
  checkOptions,
  childKey,
  chooseSeed,
  type Data,
  type Diagnostic,
  type Job,
  keyOf,
  type PlainFunction,
  RedealError,
  type Result,
  Run,
  runAsync,
  runSync,
  type Statistic,
  type Steps,
  show,
  splitAsync,
  type Table,
  toStatistic,
} from "@redeal/core";
import { combine } from "./combined.js";
import type { Comparison, ComparisonTerm } from "./comparison.js";
import { CONTRASTS, type Contrast } from "./contrasts.js";
import { DESIGN_OPTIONS, type DesignOptions, readDesign, rowsIn } from "./design.js";
import { schemeOf } from "./groups.js";
import { stepsInGroup } from "./naming.js";
import { pairScheme } from "./pair-scheme.js";
import { type Design, ownName, pairStatistic } from "./pair-statistic.js";
import { preferredFor } from "./preferred.js";
import { amongRuns } from "./simultaneous.js";
import { select, stack } from "./tables.js";

/** The options of {@link compare}. The interval defaults to `auto()`. */
export interface CompareOptions extends Partial<BootstrapOptions>, DesignOptions {
  /** Default: `"difference"`, the other group less the baseline. A `"lift"` is a fraction: 0.05 is 5%. */
  readonly contrast?: Contrast;
}

/** A group's own run draws from this child of the key and the next, which no purpose of core's uses. */
const OWN_KEY = 100;

/** A ratio is in doubt if the baseline reaches zero in more than this share of the resamples. */
const ZERO_SHARE = 0.005;

/** The scheme's columns, and then both groups' own. */
function sideBySide(jobs: readonly Job[]): Table {
  const [{ table, scheme, columns }] = jobs;
  const own = jobs.map((job, k) =>
    select(
      job.table,
      columns,
      columns.map((column) => `${column} of group ${k + 1}`),
    ),
  );
  const parts = [select(table, scheme.columns ?? []), ...own];
  return { n: table.n, columns: new Map(parts.flatMap((part) => [...part.columns])) };
}

/** One group against the baseline: a bootstrap of its own, so that other groups change nothing in it. */
function pairSteps(runs: readonly Run[], design: Design, options: BootstrapOptions): Steps<Result> {
  const opened = runs.map(({ resampler }) => resampler);
  const jobs = opened.map(({ job }) => job);
  const preferred = runs[0].terms.map((_, t) => runs[1].terms[t] && preferredFor(runs, t, design));
  const statistic = pairStatistic(jobs, { ...design, keepGroups: preferred.some(Boolean) }, opened, preferred);
  if (design.paired) return bootstrapSteps(sideBySide(jobs), statistic, options);
  const scheme = pairScheme(
    jobs,
    opened.map(({ sampler }) => sampler),
  );
  return bootstrapSteps(stack(jobs[0].table, jobs[1].table), statistic, { ...options, scheme });
}

function refuseZero({ terms }: Run, baseline: string, contrast: Contrast): void {
  const zero = terms.find(({ estimate }) => estimate === 0);
  if (zero === undefined) return;
  throw new RedealError(
    "ZERO_BASELINE",
    `${show(zero.name)} is 0 in the baseline ${show(baseline)}, so there is no ${contrast}. Compare by difference.`,
  );
}

/** Doubts about closed intervals for ratios whose baseline the resamples carry to zero or past it. */
function unstableRatios(part: Result, { terms }: Run, baseline: string): Diagnostic[] {
  return part.terms.flatMap(({ term, method }, t) => {
    const sign = Math.sign(terms[t].estimate);
    const reached = part.replicates(ownName(terms[t].name, baseline)).filter((value) => value * sign <= 0).length;
    if (method.includes("mover") || reached <= ZERO_SHARE * part.resamples) return [];
    const message =
      `The baseline is zero or changes sign in ${reached} of ${part.resamples} resamples, so ${show(term)} may have no ` +
      "bound, which this method cannot show. Use the default interval, or compare by difference.";
    return [{ code: "UNSTABLE_RATIO", message, terms: [term] }];
  });
}

function* compareSteps(data: Data, given: Statistic | PlainFunction, options: CompareOptions): Steps<Comparison> {
  checkOptions("compare", options, [...BOOTSTRAP_OPTIONS, ...DESIGN_OPTIONS, "contrast"]);
  const { contrast = "difference", interval = auto(), level, alternative, resamples = 9999, precision } = options;
  const { nullValue } = CONTRASTS[checkChoice("contrast", contrast, ["difference", "ratio", "lift"])];
  const [statistic, scheme, seed] = [toStatistic(given), schemeOf(options), chooseSeed(options.seed)];
  const key = keyOf(seed);
  const design = readDesign(data, options, { statistic, scheme, missing: options.missing, key });
  const { groups, paired, dropped } = design;
  const baseline = groups[0].name;

  const runs: Run[] = [];
  for (const [k, { name, job }] of groups.entries()) {
    const own = { ...job, key: childKey(key, OWN_KEY + Math.min(k, 1)) };
    runs.push(yield* stepsInGroup(name, Run.open(own, resamples)));
  }
  if (contrast !== "difference") refuseZero(runs[0], baseline, contrast);
  const each = amongRuns(interval, groups.length - 1);
  const settings = { interval: each, level, alternative, resamples, precision, scheme, seed };
  const parts: Result[] = [];
  for (let k = 1; k < groups.length; k++) {
    parts.push(yield* pairSteps([runs[0], runs[k]], { names: [baseline, groups[k].name], contrast, paired }, settings));
  }

  const summaries = runs.flatMap(({ terms, design: { units } }, k) =>
    terms.map(({ name, estimate }) => ({
      group: groups[k].name,
      term: name,
      estimate,
      n: groups[k].job.table.n,
      units,
    })),
  );
  const apart = !paired && parts.length > 1;
  const units = runs.reduce((sum, run) => sum + run.design.units, 0);
  const fields = { n: rowsIn(design), dropped, contrast, nullValue, paired, baseline, groups: summaries };
  return combine(parts, {
    fields: apart ? { ...fields, scheme: { name: scheme.name, units } } : fields,
    term: (part, t, k): ComparisonTerm => ({
      ...part.terms[t],
      group: groups[k + 1].name,
      baselineEstimate: runs[0].terms[t].estimate,
      groupEstimate: runs[k + 1].terms[t].estimate,
      pValue: part.pValue(nullValue, t),
    }),
    diagnose: (part) => (contrast === "difference" ? [] : unstableRatios(part, runs[0], baseline)),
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
export function compare(data: Data, statistic: Statistic | PlainFunction, options: CompareOptions = {}): Comparison {
  return runSync(compareSteps(data, statistic, options));
}

/** {@link compare} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function compareAsync(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: CompareOptions & AsyncOptions = {},
): Promise<Comparison> {
  const [rest, control] = splitAsync<CompareOptions>(options);
  return runAsync(compareSteps(data, statistic, rest), control);
}
