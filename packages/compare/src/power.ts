import { auto } from "@redeal/auto";
import {
  type Alternative,
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkInteger,
  checkOptions,
  type Data,
  type Diagnostic,
  list,
  type PlainFunction,
  RedealError,
  type RunTerm,
  type SchemeSummary,
  type Seed,
  type Statistic,
  type StatisticOf,
  type Steps,
  show,
} from "@redeal/core";
import {
  checkLevel,
  chooseSeed,
  droppedRows,
  invalidOption,
  jobOf,
  keyOf,
  Run,
  runAsync,
  runSync,
  splitAsync,
  toStatistic,
} from "@redeal/core/engine";
import { normalQuantile } from "@redeal/distributions";
import { Arms } from "./power-arms.js";
import { ladder, PowerCurve } from "./power-curve.js";
import { lifted } from "./power-lift.js";
import { NormalPower, RESAMPLES, type Spread, spreadOf, UNITS_PER_KURTOSIS } from "./power-normal.js";
import { Simulation } from "./power-trials.js";

/** The options of {@link power}. */
export interface PowerOptions<C extends string = string>
  extends Pick<BootstrapOptions<C>, "level" | "alternative" | "scheme" | "weight" | "missing" | "seed"> {
  /** The change to detect, as a fraction of the statistic's value: 0.02 is 2% more, and -0.02 is 2% less. */
  readonly lift: number;
  /** Units in each arm: rows, or the scheme's clusters. Default: a few sizes around the one that is needed. */
  readonly n?: number | readonly number[];
  /** The power that `needed` reaches. Default: 0.8. */
  readonly target?: number;
}

/** The power at one size. */
export interface PowerRow {
  /** Units in each arm: rows, or clusters. */
  readonly n: number;
  /** The chance that the interval for the difference excludes zero, on the side of the lift. */
  readonly power: number;
  /** Whether it comes from simulated experiments or from the normal approximation. */
  readonly method: "simulated" | "normal";
}

/** What {@link power} returns. It is plain data. */
export interface PowerResult {
  /** Which call made it. */
  readonly kind: "power";
  /** One for each size, the smallest first. */
  readonly rows: readonly PowerRow[];
  /** The fewest units in each arm whose power reaches `target`. */
  readonly needed: number;
  /** The power that was asked for. */
  readonly target: number;
  /** The change to detect, as a fraction of `baseline`. */
  readonly lift: number;
  /** The name of the statistic's term. */
  readonly term: string;
  /** The statistic on the data: what the control arm is taken to have. */
  readonly baseline: number;
  /** What sizes count. */
  readonly unit: "row" | "cluster";
  /** Rows of the data that were used. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  /** The column of sampling weights, if there was one. */
  readonly weight?: string;
  /** The confidence level, as a fraction. */
  readonly level: number;
  /** Whether it is two-sided, or which side it takes. */
  readonly alternative: Alternative;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
  /** How the data was resampled. */
  readonly scheme: SchemeSummary;
  /** Doubts about the result, each with a stable code. Nothing is logged, so read them. */
  readonly diagnostics: readonly Diagnostic[];
}

const OPTIONS = ["lift", "n", "target", "level", "alternative", "scheme", "weight", "missing", "seed"];
/** The data is called small if its own noise moves the needed size by more than this share, as a standard error. */
const NOISY = 0.25;

function checkLift(lift: unknown): number {
  if (typeof lift === "number" && Number.isFinite(lift) && lift > -1 && Math.abs(lift) >= 1e-9) return lift;
  throw invalidOption({ option: "lift" }, "be a fraction above -1 and away from 0, such as 0.02 for 2%", lift);
}

function checkSizes(n: PowerOptions["n"], least: number): number[] | undefined {
  if (n === undefined) return undefined;
  const sizes = [n].flat().map((size) => checkInteger({ option: "n" }, size, least));
  if (sizes.length === 0)
    throw new RedealError("INVALID_OPTION", [{ option: "n" }, " is empty. Give a size, or leave it out."]);
  return sizes;
}

/** The run's only term, if experiments on it can be made from the data. */
function* termOf({ terms, resampler: { job, sampler } }: Run): Steps<RunTerm> {
  const [term] = terms;
  if (terms.length > 1) {
    const names = list(terms.map(({ name }) => name));
    throw new RedealError(
      "UNSUPPORTED",
      `Power is for one number, but there are ${terms.length}: ${names}. Ask for each in turn.`,
    );
  }
  if (sampler.draw || sampler.pool || sampler.kind) {
    const remedy = "Use independent rows, clusters or strata.";
    throw new RedealError("UNSUPPORTED", `The ${job.scheme.name} scheme has no units to draw two arms from. ${remedy}`);
  }
  // The default knows a plain function for an extreme, and refuses one that no interval suits.
  const method = term.smooth === undefined ? (yield* auto().fit(term)).method : undefined;
  if (term.extreme || method === "endpoint" || method === "edge") {
    const reason = "rests on the edge of the data, which says nothing of where a larger sample's would be";
    throw new RedealError("UNSUPPORTED", `${show(term.name)} ${reason}. Use a quantile instead.`);
  }
  return term;
}

/** A term's spread, unless it is zero but for rounding. */
function* baselineSpread(term: RunTerm): Steps<Spread> {
  const spread = term.estimate === 0 ? undefined : yield* spreadOf(term);
  if (spread && !(spread.variance > 1e24)) return spread;
  const remedy = "Use data, or a statistic, whose value is not 0.";
  throw new RedealError("ZERO_BASELINE", `${show(term.name)} is 0 on the data, so no lift can move it. ${remedy}`);
}

/** Round sizes on both sides of the one that is needed, and that one. */
function sizesAround(needed: number, least: number): number[] {
  const round = [0.25, 0.5, 1.5, 2].map((times) => Math.round(Number((times * needed).toPrecision(2))));
  return [needed, ...round.filter((size) => size >= least)];
}

/** A doubt about data that fixes the needed size only loosely. That size goes as the variance over the squared baseline. */
function smallData({ variance, kurtosis }: Spread, { smooth, run }: RunTerm): Diagnostic[] {
  const { units } = run.design;
  // A quantile's variance rests on the few values around it, so its error falls only as the fourth root.
  const error = Math.sqrt(
    (4 * variance + kurtosis - 1) / units + (smooth === false ? Math.sqrt(kurtosis / units) / 2 : 0),
  );
  if (error <= NOISY) return [];
  const message =
    `The data's ${units} units fix its baseline and spread only loosely: another sample like it could change the needed ` +
    `size by a factor of ${Number(Math.exp(error).toPrecision(2))} or more. Use more data, or plan for a larger size.`;
  return [{ code: "SMALL_PILOT", message }];
}

/** A doubt about sizes that get the normal approximation well before it is known to hold. */
function roughSizes(sizes: readonly number[], normalFrom: number, holdsFrom: number): Diagnostic[] {
  if (!sizes.some((size) => size >= normalFrom && size < holdsFrom / 4)) return [];
  const message =
    `Sizes from ${normalFrom} are not simulated, and under ${Math.ceil(holdsFrom / 4)} a few units carry much of ` +
    "the variance, so the normal approximation may be off by more than 5 points there. Take that power as rough.";
  return [{ code: "ROUGH_POWER", message }];
}

/** A doubt about a quantile that sits on a value which many rows share. */
function tiedQuantile({ quantile, estimate, name }: RunTerm): Diagnostic[] {
  const ties = quantile?.values.reduce((count, value) => count + Number(value === estimate), 0) ?? 0;
  // A resample moves a quantile by about the root of the rows, in ranks.
  if (!quantile || ties <= 2 * Math.sqrt(quantile.values.length)) return [];
  const message =
    `${ties} rows equal ${show(name)}, so it moves in steps. Scaling the values moves it by part of a step, which ` +
    "a real treatment may not do, so the power may be far off. Plan on the mean instead.";
  return [{ code: "ROUGH_POWER", message }];
}

function* powerSteps(data: Data, statistic: Statistic | PlainFunction, options: PowerOptions): Steps<PowerResult> {
  checkOptions("power", options, OPTIONS);
  const { target = 0.8, weight } = options;
  const [lift, { level, alternative }, seed] = [checkLift(options.lift), checkLevel(options), chooseSeed(options.seed)];
  const tail = alternative === "two-sided" ? (1 - level) / 2 : 1 - level;
  if (!(typeof target === "number" && target > tail && target < 1)) {
    throw invalidOption(
      { option: "target" },
      `be a power between ${Number(tail.toPrecision(6))} and 1, such as 0.8`,
      target,
    );
  }
  const { job, dropped } = jobOf(data, toStatistic(statistic), options, keyOf(seed));
  const run = yield* Run.open(job, RESAMPLES);
  const term = yield* termOf(run);
  const arms = new Arms(job);
  const asked = checkSizes(options.n, arms.least);
  const control = yield* baselineSpread(term);
  const rises = lift * term.estimate > 0;
  if (alternative === (rises ? "less" : "greater")) {
    throw new RedealError("INVALID_OPTION", [
      `This lift ${rises ? "raises" : "lowers"} ${show(term.name)}, which `,
      { option: "alternative", value: alternative },
      " cannot detect. Change the side, or the sign of the lift.",
    ]);
  }
  const { table: treated, scaled } = yield* lifted(term, arms, lift);
  // Scaling leaves the spread as it was, relative to the value.
  const other = scaled ? control : yield* spreadOf((yield* Run.open({ ...job, table: treated }, RESAMPLES)).terms[0]);
  const spreads = [control, other];
  if (
    !spreads.every(({ variance }) => Number.isFinite(variance)) ||
    (!term.quantile && spreads.every(({ variance }) => variance === 0))
  ) {
    const remedy = "Look for a constant column, or use more data.";
    throw new RedealError("UNSUPPORTED", `The data does not show how much ${show(term.name)} varies. ${remedy}`);
  }

  const holdsFrom = UNITS_PER_KURTOSIS * Math.max(...spreads.map(({ kurtosis }) => kurtosis));
  const visit = run.resampler.evaluator.sums ? 0.005 : 0.1;
  const simulation = new Simulation({ job, treated, lift, tail, rises }, job.table.n / arms.units, visit);
  // A term that is not smooth is simulated up to the data's own size. Larger arms would show the gaps between its values.
  const sizes = yield* ladder(arms.least, term.smooth ? holdsFrom : 2 * arms.units, simulation);
  const curve = new PowerCurve(sizes, new NormalPower(spreads, lift, -normalQuantile(tail)), simulation);
  const needed = yield* curve.needed(target);
  const rows: PowerRow[] = [];
  for (const n of [...new Set(asked ?? sizesAround(needed, arms.least))].sort((a, b) => a - b)) {
    rows.push({ n, power: yield* curve.power(n), method: n < curve.normalFrom ? "simulated" : "normal" });
  }
  return {
    kind: "power",
    rows,
    needed,
    target,
    lift,
    term: term.name,
    baseline: term.estimate,
    unit: run.design.clustered ? "cluster" : "row",
    n: job.table.n,
    dropped,
    ...(weight !== undefined && { weight }),
    level,
    alternative,
    seed,
    scheme: { ...run.resampler.sampler.details, name: job.scheme.name, units: arms.units },
    diagnostics: [
      ...droppedRows(dropped),
      ...smallData(control, term),
      ...tiedQuantile(term),
      ...roughSizes([needed, ...rows.map(({ n }) => n)], curve.normalFrom, holdsFrom),
    ],
  };
}

/**
 * How often {@link compare} would detect a lift, in two arms of equal size drawn from the data, and the size at which
 * it would do so 80% of the time.
 *
 * @remarks The lift goes to the statistic's first column: 0s and 1s change their rate, and other values are scaled.
 * Sizes at which the normal approximation does not yet hold are simulated through the default interval.
 * @example
 * ```ts
 * const { needed, rows } = power(visits, mean("revenue"), { lift: 0.05, scheme: cluster("user") });
 * ```
 */
export function power<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: PowerOptions<ColumnOf<D, N>>,
): PowerResult {
  return runSync(powerSteps(data, statistic, options));
}

/** {@link power} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function powerAsync<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: PowerOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<PowerResult> {
  const [rest, control] = splitAsync<PowerOptions>(options);
  return runAsync(powerSteps(data, statistic, rest), control);
}
