import {
  checkInteger,
  checkOptions,
  type Interval,
  iid,
  type LevelOptions,
  LIMITS,
  type PlainFunction,
  RedealError,
  type Scheme,
  type Seed,
  type Statistic,
  show,
} from "@redeal/core";
import {
  checkInterval,
  checkLevel,
  checkLimit,
  checkScheme,
  chooseSeed,
  type Level,
  toStatistic,
} from "@redeal/core/engine";
import type { DataPopulation } from "./own-data.js";
import { parsePopulation } from "./parse.js";
import { fromGenerator, type Population, type SampleGenerator } from "./population.js";
import type { Procedure } from "./procedure.js";
import type { CoverageRow } from "./rows.js";
import type { GivenTruth } from "./truth.js";

/** One value, or a list that is one side of the grid. */
export type Grid<T> = T | readonly T[];

/** What puts an interval on a sample. */
export type Method = Interval | Procedure;

/** The options of {@link coverage}. Every combination of the lists is studied. */
export interface CoverageOptions extends LevelOptions {
  /** The statistic to study, or several. */
  readonly statistic: Grid<Statistic | PlainFunction>;
  /** A population, its name as `parsePopulation` reads it, or a function that makes samples. */
  readonly population: Grid<Population | DataPopulation | string | SampleGenerator>;
  /** Rows in each sample, or clusters. For your own data, the default is its size. */
  readonly n?: Grid<number>;
  /** They share samples and replicates. In an object, the keys name the rows. */
  readonly interval: Grid<Method> | Readonly<Record<string, Method>>;
  /** Default: `iid()`. */
  readonly scheme?: Grid<Scheme>;
  /** The population's column of sampling weights. */
  readonly weight?: string;
  /** Default: 999. A larger count extends the replicates of a smaller. */
  readonly resamples?: Grid<number>;
  /** Default: 2000. */
  readonly trials?: number;
  /** Default: a new one, which the result reports. */
  readonly seed?: Seed;
  /** Default: worked out from the statistic and the population. */
  readonly truth?: GivenTruth;
  /** The one term to study. Default: all. */
  readonly term?: string;
  /** Called as trials come in, with the rows so far of the statistic, population and n in hand. */
  readonly onRows?: (rows: readonly CoverageRow[]) => void;
}

/** Checked options, with each side of the grid as a list. */
export interface Plan extends Pick<CoverageOptions, "truth" | "term" | "weight" | "onRows"> {
  readonly statistics: readonly Statistic[];
  readonly populations: readonly (Population | DataPopulation)[];
  readonly sizes: readonly number[] | undefined;
  readonly schemes: readonly Scheme[];
  readonly methods: readonly (readonly [string, Method])[];
  readonly resamples: readonly number[];
  readonly trials: number;
  readonly level: Level;
  readonly seed: Seed;
}

const KEYS = [
  "statistic",
  "population",
  "n",
  "interval",
  "scheme",
  "weight",
  "resamples",
  "trials",
  "seed",
  "truth",
  "term",
  "onRows",
  "level",
  "alternative",
];
const MOST_TRIALS = 10_000_000;

function side<T, U>(name: string, grid: Grid<T>, check: (item: T) => U): U[] {
  const items = (Array.isArray(grid) ? grid : [grid]) as T[];
  if (items.length === 0) throw new RedealError("INVALID_OPTION", `${name} is an empty list. Give at least one.`);
  return items.map((item) => check(item));
}

function toPopulation(given: Population | DataPopulation | string | SampleGenerator): Population | DataPopulation {
  if (typeof given === "string") return parsePopulation(given);
  if (typeof given === "function") return fromGenerator(given);
  if (typeof given === "object" && given !== null && ("draw" in given || "bind" in given)) return given;
  throw new RedealError(
    "INVALID_POPULATION",
    `population is ${show(given)}. Pass one such as populations.normal(), or fromData(data) for your own data.`,
  );
}

function checkMethod(method: Method, label?: string): [string, Method] {
  // A procedure takes a sample. A function that takes nothing is an interval's factory without its brackets.
  if (typeof method !== "function" || method.length === 0) checkInterval(method as Interval);
  return [label ?? (method.name || "procedure"), method];
}

function methodsOf(interval: CoverageOptions["interval"]): [string, Method][] {
  if (typeof interval === "object" && interval !== null && !Array.isArray(interval) && !("fit" in interval)) {
    return side("interval", Object.entries(interval), ([label, method]: [string, Method]) =>
      checkMethod(method, label),
    );
  }
  return side("interval", interval as Grid<Method>, checkMethod);
}

/** Checks a study's options before any work is done. */
export function planOf(options: CoverageOptions): Plan {
  checkOptions("coverage", options, KEYS);
  const { n, scheme = iid(), resamples = 999, trials = 2000, truth, term, weight, onRows } = options;
  checkLimit(
    "trials",
    checkInteger({ option: "trials" }, trials, 1),
    MOST_TRIALS,
    "Coverage is known to 0.01 points long before.",
  );
  const counts = side("resamples", resamples, (count) =>
    checkInteger({ option: "resamples" }, count, 2, LIMITS.resamples),
  );
  return {
    statistics: side("statistic", options.statistic, toStatistic),
    populations: side("population", options.population, toPopulation),
    sizes: n === undefined ? n : side("n", n, (size) => checkInteger({ option: "n" }, size, 2, LIMITS.rows)),
    schemes: side("scheme", scheme, checkScheme),
    methods: methodsOf(options.interval),
    resamples: [...new Set(counts)].sort((a, b) => a - b),
    level: checkLevel(options),
    seed: chooseSeed(options.seed),
    trials,
    truth,
    term,
    weight,
    onRows,
  };
}
