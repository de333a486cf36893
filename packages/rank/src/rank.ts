import { auto } from "@redeal/auto";
import {
  type AsyncOptions,
  type BootstrapOptions,
  type ColumnOf,
  checkBoolean,
  checkChoice,
  checkColumn,
  checkOptions,
  type Data,
  list,
  type PlainFunction,
  RedealError,
  type RunTerm,
  type Statistic,
  type StatisticOf,
  type Steps,
  show,
} from "@redeal/core";
import {
  BOOTSTRAP_OPTIONS,
  invalidOption,
  jobOf,
  type Key,
  keyOf,
  ownTerm,
  planOf,
  Run,
  resultOf,
  runAsync,
  runSync,
  splitAsync,
  stepsInPlace,
  toStatistic,
} from "@redeal/core/engine";
import { bradleyTerry } from "./bradley-terry.js";
import { rankSets } from "./rank-sets.js";
import type { Ranking } from "./ranking.js";
import { thinRecords } from "./rating.js";
import { type Field, readScores } from "./scores.js";

/** The options of {@link rank} on scores. The interval, which is that of each score, defaults to `auto()`. */
export interface RankOptions<C extends string = string> extends Partial<BootstrapOptions<C>> {
  /** The column that names what is ranked, such as the model. */
  readonly group: C;
  /** The column of the items that every group was scored on. An item may have several rows. Default: groups are independent. */
  readonly id?: C;
  /** Set for losses, errors and latencies. */
  readonly lowerIsBetter?: boolean;
  /** `"all"` also lists the difference of every pair. */
  readonly pairs?: "all";
}

/** The options of {@link rank} on battles. */
export interface BattleOptions<C extends string = string> extends Partial<BootstrapOptions<C>> {
  /**
   * The columns of the two players, and then that of the winner. It holds the winner's name, the name of the winner's
   * column, or `tie`, `tie (bothbad)` or `draw`.
   */
  readonly battles: readonly [a: C, b: C, winner: C];
  /** `"all"` also lists the difference of every pair. */
  readonly pairs?: "all";
}

type Options = Partial<RankOptions & BattleOptions>;
type Given = Statistic | PlainFunction | undefined;

function readField(data: Data, statistic: Given, options: Options, key: Key): Omit<Field, "names"> & Partial<Field> {
  const { group, id, battles } = options;
  if (battles === undefined) {
    if (group === undefined) {
      const choices = [{ option: "group" }, " for a column of groups with scores, or ", { option: "battles" }];
      throw new RedealError("INVALID_OPTION", ["Say what to rank: ", choices, " for pairs with a winner."]);
    }
    checkColumn({ option: "group" }, group);
    if (id !== undefined && checkColumn({ option: "id" }, id) === group)
      throw invalidOption({ option: "id" }, "name the items, in another column than the groups", id);
    return readScores(data, toStatistic(statistic as Statistic), { ...options, group }, key);
  }
  const unused = (["group", "id", "lowerIsBetter"] as const).find((name) => options[name] !== undefined);
  if (unused || statistic !== undefined) {
    const what = unused ? { option: unused } : "A statistic";
    throw new RedealError("INVALID_OPTION", [what, " has no effect with ", { option: "battles" }, ". Leave it out."]);
  }
  if (!Array.isArray(battles) || battles.length !== 3 || new Set(battles).size !== 3) {
    const rule = " must name three different columns: one player, the other, and the winner.";
    throw new RedealError("INVALID_OPTION", [{ option: "battles" }, rule]);
  }
  const [a, b, winner] = battles.map((name) => checkColumn({ option: "battles" }, name));
  const { job, dropped } = jobOf(data, bradleyTerry(a, b, winner), options, key);
  return { job, dropped, rows: job.table.n };
}

/** Refuses a group that has no score with an interval, since leaving it out would change the others' ranks. */
function* checkScores(run: Run, names: readonly string[]): Steps<void> {
  if (run.terms.length !== names.length) {
    const found = list(run.terms.map(({ name }) => name));
    throw new RedealError(
      "INVALID_STATISTIC",
      `A ranking needs one number for each group, but the statistic gives ${found}. Rank by one of them.`,
    );
  }
  for (const [g, term] of run.terms.entries()) yield* stepsInPlace(show(names[g]), ownTerm(term));
}

function* rankSteps(data: Data, statistic: Given, options: Options): Steps<Ranking> {
  checkOptions("rank", options, [...BOOTSTRAP_OPTIONS, "group", "id", "lowerIsBetter", "pairs", "battles"]);
  const { interval = auto(), lowerIsBetter = false, battles } = options;
  checkBoolean({ option: "lowerIsBetter" }, lowerIsBetter);
  if (options.pairs !== undefined) checkChoice({ option: "pairs" }, options.pairs, ["all"]);
  const plan = planOf({ ...options, interval });
  const { job, dropped, rows, items, names: groups } = readField(data, statistic, options, keyOf(plan.seed));
  const run = yield* Run.open(job, plan.resamples);
  const names = groups ?? run.terms.map(({ name }) => name.slice("rating[".length, -1));
  yield* checkScores(run, names);
  const nameAt = new Map(run.terms.map(({ index }, g) => [index, names[g]]));
  const added = {
    kind: "ranking",
    lowerIsBetter,
    ...(items && { items }),
    ...(battles && { battles: true as const }),
  } as const;
  return yield* resultOf<Ranking>([run], {
    ...plan,
    dropped,
    rows,
    order: (a: RunTerm, b: RunTerm) => (lowerIsBetter ? a.estimate - b.estimate : b.estimate - a.estimate),
    *extras(fields, fitted, [latest]) {
      const sorted = fitted.map(({ term }) => term);
      const ranked = sorted.map(({ index }) => nameAt.get(index) as string);
      const { ranks, pairs } = yield* rankSets(sorted, ranked, fields.level, options.pairs === "all");
      const wide = items !== undefined && { n: job.table.n };
      const terms = fitted.map(({ result }, k) => ({ ...wide, ...result, group: ranked[k], ...ranks[k] }));
      // No score is set against zero here.
      const doubts = fields.diagnostics.filter(({ code }) => code !== "BORDERLINE");
      const diagnostics = [...doubts, ...(battles ? yield* thinRecords(latest, names) : [])];
      return { ...fields, ...added, terms, ...(pairs && { pairs }), diagnostics };
    },
  });
}

/** The statistic and the options of a call, which for battles may leave out the first. */
function argumentsOf(second: unknown, third: unknown): [Given, Options] {
  const optionsOnly = third === undefined && typeof second === "object" && second !== null && !("prepare" in second);
  return optionsOnly ? [undefined, second] : [second as Given, third === undefined ? {} : (third as Options)];
}

/**
 * A leaderboard, best first: an interval on each group's score, and ranges that hold every group's rank at once.
 *
 * @example
 * ```ts
 * rank(results, mean("correct"), { group: "model", id: "item" });
 * rank(runs, median("ms"), { group: "library", lowerIsBetter: true });
 * ```
 */
export function rank<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: RankOptions<ColumnOf<D, N>>,
): Ranking;
/**
 * A leaderboard of Bradley–Terry ratings on the Elo scale: 400 points are odds of 10 to 1, and the mean is 1000.
 *
 * @example
 * ```ts
 * rank(votes, { battles: ["model_a", "model_b", "winner"], scheme: cluster("voter") });
 * ```
 */
export function rank<D extends Data, N extends string>(data: D, options: BattleOptions<ColumnOf<D, N>>): Ranking;
/** The same, with the statistic's place left empty. */
export function rank<D extends Data, N extends string>(
  data: D,
  statistic: undefined,
  options: BattleOptions<ColumnOf<D, N>>,
): Ranking;
export function rank(data: Data, second: unknown, third?: unknown): Ranking {
  return runSync(rankSteps(data, ...argumentsOf(second, third)));
}

/** {@link rank} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export function rankAsync<D extends Data, N extends string>(
  data: D,
  statistic: StatisticOf<D>,
  options: RankOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<Ranking>;
/** The same, on battles. */
export function rankAsync<D extends Data, N extends string>(
  data: D,
  options: BattleOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<Ranking>;
/** The same, with the statistic's place left empty. */
export function rankAsync<D extends Data, N extends string>(
  data: D,
  statistic: undefined,
  options: BattleOptions<ColumnOf<D, N>> & AsyncOptions,
): Promise<Ranking>;
export async function rankAsync(data: Data, second: unknown, third?: unknown): Promise<Ranking> {
  const [statistic, options] = argumentsOf(second, third);
  const [rest, control] = splitAsync<Options>(options);
  return runAsync(rankSteps(data, statistic, rest), control);
}
