/** Runs the trials of one cell. */
import { bca, type Interval, isRedealError, studentized } from "redeal";
import type { Cell, Half, Marks, Outcome, RunOptions } from "./cell.js";
import type { Columns } from "./populations.js";
import type { Bounds } from "./textbook/basics.js";

export interface MeasureOptions {
  /** Default: 1,000. */
  readonly trials?: number;
  /** Default: 499. */
  readonly resamples?: number;
  /** Measured in place of the default. */
  readonly interval?: Interval;
  /** Also measures `bca()` and `studentized()`. */
  readonly rivals?: boolean;
}

/** One method on one cell. Shares are of the trials that were not refused, and NaN if there were none. */
export interface Score {
  readonly coverage: number;
  /** The share in which the truth lay below the interval. */
  readonly below: number;
  readonly above: number;
  readonly medianWidth: number;
  readonly width90: number;
}

export const METHODS = ["default", "textbook", "bca", "studentized"] as const;
export type Method = (typeof METHODS)[number];

export interface Measurement extends Marks {
  readonly id: string;
  readonly family: string;
  readonly half: Half;
  readonly truth: number;
  readonly trials: number;
  readonly refusals: number;
  /** The most frequent code among the refusals. */
  readonly refusal?: string;
  readonly scores: Partial<Record<Method, Score>> & { readonly default: Score };
  /** The most frequent `method`. */
  readonly method?: string;
  /** The share of trials with HEAVY_TAILS or DOMINANT_UNIT. */
  readonly warned: number;
  /** For the default alone, a trial. */
  readonly milliseconds: number;
}

/** Rivals cost several times what the default does, so they get only the first trials. */
const RIVAL_TRIALS = 400;
/** Cells where the bootstrap-t would call a slow function dozens of times in each resample. */
const REFITTED = /logistic|third-party|^function/;

/** Counts as a miss, on neither side and with no width to measure. */
const NO_INTERVAL: Bounds = [Number.NaN, Number.NaN];

function score(intervals: readonly Bounds[], truth: number): Score {
  // On discrete data an end can be the truth itself, but for rounding.
  const slack = 1e-9 * Math.abs(truth) + 1e-12;
  const share = (test: (bounds: Bounds) => boolean): number => intervals.filter(test).length / intervals.length;
  const widths = Float64Array.from(intervals, ([lower, upper]) => upper - lower)
    .filter((width) => !Number.isNaN(width))
    .sort();
  const widthAt = (p: number): number => widths[Math.ceil(p * widths.length) - 1] ?? Number.NaN;
  return {
    coverage: share(([lower, upper]) => lower <= truth + slack && upper >= truth - slack),
    below: share(([lower]) => lower > truth + slack),
    above: share(([, upper]) => upper < truth - slack),
    medianWidth: widthAt(0.5),
    width90: widthAt(0.9),
  };
}

function commonest(list: readonly string[]): string | undefined {
  const counts = new Map<string, number>();
  for (const item of list) counts.set(item, (counts.get(item) ?? 0) + 1);
  return [...counts].sort((a, b) => b[1] - a[1])[0]?.[0];
}

/** The interval, or the code of the refusal. */
async function attempt(cell: Cell, data: Columns, options: RunOptions): Promise<Outcome | string> {
  try {
    return await cell.run(data, options);
  } catch (error) {
    if (isRedealError(error)) return error.code;
    throw new Error(`${cell.id} failed on trial ${options.seed}`, { cause: error });
  }
}

export async function measure(cell: Cell, options: MeasureOptions = {}): Promise<Measurement> {
  const { trials = 1000, resamples = 499, interval } = options;
  const truth = await cell.truth();
  const rivals = new Map<Method, Interval>();
  if (options.rivals) rivals.set("bca", bca());
  if (options.rivals && !REFITTED.test(cell.id)) rivals.set("studentized", studentized());
  const intervals: Record<Method, Bounds[]> = { default: [], textbook: [], bca: [], studentized: [] };
  const outcomes: Outcome[] = [];
  const refusals: string[] = [];
  let elapsed = 0;

  for (let seed = 0; seed < trials; seed++) {
    const data = cell.sample(seed);
    const start = performance.now();
    const found = await attempt(cell, data, { resamples, seed, ...(interval && { interval }) });
    elapsed += performance.now() - start;
    if (typeof found === "string") {
      refusals.push(found);
      continue;
    }
    outcomes.push(found);
    intervals.default.push([found.lower, found.upper]);
    if (cell.textbook) intervals.textbook.push(cell.textbook(data));
    for (const [name, rival] of seed < RIVAL_TRIALS ? rivals : []) {
      const other = await attempt(cell, data, { resamples, seed, interval: rival });
      if (other === "UNSUPPORTED" && intervals[name].length === 0) rivals.delete(name);
      else intervals[name].push(typeof other === "string" ? NO_INTERVAL : [other.lower, other.upper]);
    }
  }

  const scores: Partial<Record<Method, Score>> = {};
  for (const name of METHODS) if (intervals[name].length > 0) scores[name] = score(intervals[name], truth);
  const warned = outcomes.filter(({ codes }) => codes.includes("HEAVY_TAILS") || codes.includes("DOMINANT_UNIT"));
  const { id, family, half, hard, conservative } = cell;
  return {
    id,
    family,
    half,
    hard,
    conservative,
    truth,
    trials,
    refusals: refusals.length,
    refusal: commonest(refusals),
    scores: { ...scores, default: scores.default ?? score([], truth) },
    method: commonest(outcomes.map(({ method }) => method)),
    warned: warned.length / outcomes.length,
    milliseconds: elapsed / trials,
  };
}
