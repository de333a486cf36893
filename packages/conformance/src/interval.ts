import {
  checkChoice,
  checkOptions,
  type Interval,
  iid,
  isRedealError,
  jackknife,
  type PlainFunction,
  Random,
  type Scheme,
  type Statistic,
  type Steps,
  type Table,
} from "@redeal/core";
import { checkInterval as isInterval, jobOf, Run, toStatistic } from "@redeal/core/engine";
import { assertCoverage, coverageAsync, type Population, parsePopulation } from "@redeal/coverage";
import { mean } from "@redeal/statistics";
import { commonLaws, copyOf, KEY, mapColumns, recipeOf } from "./common.js";
import { unitOf } from "./data.js";
import { type CheckOptions, demand, demandEqual, judge, type Law, type Report } from "./report.js";

/** A change of the data that an interval can follow: adding a constant, multiplying by a positive one, or negating. */
export type Equivariance = "shift" | "scale" | "mirror";

/** The options of {@link checkInterval}: a case that the interval is meant for. */
export interface IntervalCheck extends CheckOptions {
  /** Default: `mean()`. */
  readonly statistic?: Statistic | PlainFunction;
  /** Default: `"normal"`. */
  readonly population?: Population | string;
  /** Default: 40. */
  readonly n?: number;
  /** Default: `iid()`. */
  readonly scheme?: Scheme;
  /** The changes that it follows whenever the statistic does. Default: all three. */
  readonly equivariant?: readonly Equivariance[];
  /** The least coverage of its 95% interval in this case. Default: 0.92. */
  readonly atLeast?: number;
  /** Default: 400. */
  readonly trials?: number;
}

const RESAMPLES = 199;
const LOWER = [1e-9, 0.001, 0.005, 0.025, 0.05, 0.1, 0.16, 0.25, 0.4, 0.49];
/** Symmetric, so that reversing the limits swaps the tails. */
const PROBABILITIES = [...LOWER, ...LOWER.map((p) => 1 - p).reverse()];
const EQUIVARIANCES: readonly Equivariance[] = ["shift", "scale", "mirror"];

/** An interval in the case that it is checked on. */
class Trial {
  constructor(
    readonly statistic: Statistic,
    readonly scheme: Scheme,
    readonly table: Table,
    readonly columns: readonly string[],
  ) {}

  open(table: Table): Steps<Run> {
    return Run.open(
      { statistic: this.statistic, scheme: this.scheme, columns: this.columns, table, key: KEY },
      RESAMPLES,
    );
  }

  /** The first term's estimate, and then its limits. */
  *limits(interval: Interval, table: Table): Steps<number[]> {
    const [term] = (yield* this.open(table)).terms;
    const limits = yield* interval.fit(term);
    return [term.estimate, ...PROBABILITIES.map((p) => limits.limit(p))];
  }
}

function demandRising([, ...limits]: readonly number[], where: string): void {
  for (const [i, limit] of limits.entries()) {
    demand(typeof limit === "number" && !Number.isNaN(limit), `${where}, limit(${PROBABILITIES[i]}) is ${limit}.`);
    demand(
      !(limit < limits[i - 1]),
      `${where}, limit falls from ${limits[i - 1]} to ${limit} at p = ${PROBABILITIES[i]}.`,
    );
  }
}

function* sharedUntouched(interval: Interval, trial: Trial): Steps<undefined> {
  const run = yield* trial.open(copyOf(trial.table));
  const shared = [yield* run.replicates(run.terms[0].index), (yield* jackknife(run.terms[0])).influence];
  const before = shared.map((values) => values.slice());
  (yield* interval.fit(run.terms[0])).limit(0.025);
  for (const [i, values] of shared.entries()) {
    demandEqual(values, before[i], "It changed the replicates or the jackknife, which other intervals read too.");
  }
  return undefined;
}

function* follows(interval: Interval, trial: Trial, kind: Equivariance): Steps<boolean> {
  const { columns } = trial;
  // Far enough to expose an absolute tolerance, and exact in binary.
  const offset = kind === "shift" ? 2 ** 20 * unitOf(trial.table, columns) : 0;
  const factor = { shift: 1, scale: 2 ** -80, mirror: -1 }[kind];
  const table = mapColumns(trial.table, columns, (value) => value + offset - offset);
  const moved = mapColumns(table, columns, (value) => factor * value + offset);
  const [estimate, ...limits] = yield* trial.limits(interval, copyOf(table));
  const back = (value: number): number => (value - offset) / factor;
  const slack = 1e-6 * unitOf(table, columns);
  if (!(Math.abs(back((yield* trial.open(copyOf(moved))).terms[0].estimate) - estimate) <= slack)) return false;
  const found = (yield* trial.limits(interval, moved)).slice(1).map(back);
  const breach = `Its limits do not follow a ${kind} of the data. Mend it, or leave "${kind}" out of equivariant.`;
  demandEqual(
    factor < 0 ? found.reverse() : found,
    limits,
    breach,
    (i) => slack + 1e-5 * Math.abs(limits[i] - estimate),
  );
  return true;
}

function* onConstantData(interval: Interval, trial: Trial): Steps<string | undefined> {
  const constant = mapColumns(copyOf(trial.table), trial.columns, () => 1);
  try {
    const found = yield* trial.limits(interval, constant);
    demandRising(found, "On constant data");
    const [lower, upper] = [0.025, 0.975].map((p) => found[1 + PROBABILITIES.indexOf(p)]);
    demand(
      lower <= found[0] && found[0] <= upper,
      `On constant data, [${lower}, ${upper}] misses the estimate, ${found[0]}.`,
    );
  } catch (error) {
    if (!isRedealError(error)) throw error;
    return `It is refused: ${error.message}`;
  }
  return undefined;
}

/** Checks an interval against its contract. Rejects with a {@link ConformanceError} that names each law it breaks. */
export async function checkInterval(interval: Interval, options: IntervalCheck = {}): Promise<Report> {
  checkOptions("checkInterval", options, [
    "statistic",
    "population",
    "n",
    "scheme",
    "equivariant",
    "atLeast",
    "trials",
    "waive",
  ]);
  const {
    n = 40,
    scheme = iid(),
    equivariant = EQUIVARIANCES,
    atLeast = 0.92,
    trials = 400,
    population: given = "normal",
  } = options;
  for (const kind of equivariant) checkChoice("An equivariance", kind, EQUIVARIANCES);
  const statistic = toStatistic(options.statistic ?? mean());
  const population = typeof given === "string" ? parsePopulation(given) : given;
  const read = { ...scheme, columns: [...(scheme.columns ?? []), ...(population.design ?? [])] };
  const draw = (index: number): Table => population.draw(n, new Random(KEY, index));
  const { table, columns } = jobOf(draw(0), statistic, { scheme: read }, KEY).job;
  const trial = new Trial(statistic, scheme, table, columns);

  const laws: Record<string, Law> = {
    ...commonLaws(isInterval(interval), table, (each, data) => trial.limits(each, data), {
      untouched: () => sharedUntouched(interval, trial),
      passesTravel: [statistic, scheme].every(recipeOf),
    }),
    *monotone() {
      for (let index = 0; index < 10; index++)
        demandRising(yield* trial.limits(interval, draw(index)), `On sample ${index}`);
      return undefined;
    },
    *equivariance() {
      let applies = false;
      for (const kind of equivariant) applies = (yield* follows(interval, trial, kind)) || applies;
      return applies ? undefined : "It declares none that the statistic has.";
    },
    "constant-data": () => onConstantData(interval, trial),
    *coverage() {
      const design = { statistic, population, n, scheme, interval, trials, resamples: RESAMPLES, seed: 1 };
      yield coverageAsync(design).then((study) => assertCoverage(study, { atLeast }));
      return undefined;
    },
  };
  return judge(interval.name, laws, options);
}
