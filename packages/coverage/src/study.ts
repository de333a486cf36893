import {
  type AsyncOptions,
  type Diagnostic,
  diagnostic,
  LIMITS,
  RedealError,
  type Seed,
  type Steps,
} from "@redeal/core";
import { checkLimit, droppedRows, keyOf, type Level, runAsync, runSync, splitAsync } from "@redeal/core/engine";
import { type CoverageOptions, type Plan, planOf } from "./options.js";
import { type CoverageRow, rowOf } from "./rows.js";
import { Setting } from "./setting.js";
import { type Cell, slotOf, trial, trialTask } from "./trials.js";
import { type Truth, truthsOf } from "./truth.js";

/** What {@link coverage} returns. `JSON.stringify` writes an infinite or missing width as `null`. */
export interface Study extends Level {
  /** Which call made it. */
  readonly kind: "coverage";
  /** By statistic, then population, n, scheme, term, resamples and method. */
  readonly rows: readonly CoverageRow[];
  /** The samples behind each row. */
  readonly trials: number;
  /** The population's column of sampling weights, if there was one. */
  readonly weight?: string;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
  /** Doubts about the result, each with a stable code. Nothing is logged, so read them. */
  readonly diagnostics: readonly Diagnostic[];
}

interface Prepared {
  readonly cell: Cell;
  readonly setting: Setting;
  readonly truths: readonly Truth[];
}

function sizeOf({ population }: Setting): number {
  if ("size" in population) return population.size;
  throw new RedealError("INVALID_OPTION", [
    "Give ",
    { option: "n" },
    `, the size of each sample from ${population.name}.`,
  ]);
}

/** Finds every truth first, so that a study that cannot finish fails before its trials start. */
function* prepare(plan: Plan): Steps<Prepared[]> {
  const { resamples, level, trials } = plan;
  const intervals = plan.methods.map(([, interval]) => interval);
  const prepared: Prepared[] = [];
  let stored = 0;
  for (const statistic of plan.statistics) {
    for (const population of plan.populations) {
      const settings = plan.schemes.map(
        (scheme) => new Setting({ statistic, population, scheme, weight: plan.weight }),
      );
      for (const size of plan.sizes ?? [undefined]) {
        for (const setting of settings) {
          const n = size ?? sizeOf(setting);
          const remedy = "Use fewer trials or resamples, or a smaller n.";
          checkLimit("row visits", trials * n * Math.max(...resamples), LIMITS.work, remedy);
          const truths = yield* truthsOf(setting, n, plan.truth, plan.term);
          if (truths.size > 1 && intervals.some((method) => typeof method === "function")) {
            throw new RedealError("TERM_REQUIRED", [
              "A method that is a function gives one interval. Choose it with ",
              { option: "term" },
              ".",
            ]);
          }
          // Keyed by what is drawn, so that a cell gets the same samples whatever else is in the grid.
          const key = keyOf(JSON.stringify([String(plan.seed), population.name, n]));
          const cell = { ...setting.subject, n, terms: [...truths.keys()], intervals, resamples, level, key };
          stored += trials * slotOf(cell, resamples.length, 0, 0);
          checkLimit("stored values (trials × intervals × 2)", stored, LIMITS.storedValues, remedy);
          prepared.push({ cell, setting, truths: [...truths.values()] });
        }
      }
    }
  }
  return prepared;
}

function* runCell({ cell, setting, truths }: Prepared, plan: Plan): Steps<CoverageRow[]> {
  const task = trialTask(cell, setting);
  const { width } = task;
  const values = new Float64Array(plan.trials * width);
  const about = { statistic: cell.statistic.name, population: cell.population.name, n: cell.n };
  const series = cell.terms.flatMap((term, t) =>
    cell.resamples.flatMap((resamples, r) =>
      plan.methods.map(([method], i) => ({
        labels: { ...about, method, term, scheme: cell.scheme.name, resamples },
        place: { values, width, term: t, slot: slotOf(cell, r, i, t) },
      })),
    ),
  );
  const rowsAt = (done: number): CoverageRow[] =>
    series.map(({ labels, place }) => rowOf(labels, truths[place.term], place, done));
  const collect = (start: number, filled: Float64Array): void => {
    values.set(filled, start * width);
    plan.onRows?.(rowsAt(start + filled.length / width));
  };
  yield { name: "trials", task, start: 0, end: plan.trials, collect };

  const rows = rowsAt(plan.trials);
  // Workers send back only numbers, so the reason for a refusal comes from repeating that trial here.
  const repeated = new Map<number, RedealError[]>();
  for (const [k, row] of rows.entries()) {
    if (row.refused === 0) continue;
    const { slot } = series[k].place;
    let first = 0;
    while (!Number.isNaN(values[first * width + slot])) first++;
    if (!repeated.has(first)) repeated.set(first, yield* trial(cell, setting, first, new Float64Array(width)));
    const error = repeated.get(first)?.[slot];
    if (error) Object.assign(row, { refusal: diagnostic(error.code, error.parts) });
  }
  return rows;
}

function diagnose(prepared: readonly Prepared[], rows: readonly CoverageRow[]): Diagnostic[] {
  const dropped = prepared.map(({ setting: { population } }) => ("dropped" in population ? population.dropped : 0));
  const refused = rows
    .filter((row) => row.refused > 0)
    .map(({ method, term, population, n, refused, trials, refusal }) => [
      `${method} gave no interval for ${term} of ${population} at n = ${n} in ${refused} of ${trials} trials, `,
      ["which count as not covering.", refusal ? [" The first: ", refusal.parts ?? refusal.message] : ""],
    ]);
  return [...[...new Set(dropped)].flatMap(droppedRows), ...refused.map((text) => diagnostic("REFUSED_TRIALS", text))];
}

/** `onCell` hears which of how many cells is about to start. */
function* studySteps(options: CoverageOptions, onCell?: (index: number, count: number) => void): Steps<Study> {
  const plan = planOf(options);
  const prepared = yield* prepare(plan);
  const rows: CoverageRow[] = [];
  for (const [index, cell] of prepared.entries()) {
    onCell?.(index, prepared.length);
    rows.push(...(yield* runCell(cell, plan)));
  }
  return {
    kind: "coverage",
    rows,
    trials: plan.trials,
    ...(plan.weight !== undefined && { weight: plan.weight }),
    ...plan.level,
    seed: plan.seed,
    diagnostics: diagnose(prepared, rows),
  };
}

/**
 * Measures how often intervals hold the truth: draws samples from a population, puts each interval on each, and counts.
 *
 * @example
 * ```ts
 * const { rows } = coverage({ statistic: variance(), population: "lognormal(0,0.5)", n: [10, 100], interval: bca() });
 * ```
 */
export function coverage(options: CoverageOptions): Study {
  return runSync(studySteps(options));
}

/** {@link coverage} with stopping, executors, asynchronous statistics, and progress over the whole grid. Same bits. */
export async function coverageAsync(options: CoverageOptions & AsyncOptions): Promise<Study> {
  const [rest, control] = splitAsync<CoverageOptions>(options);
  let [finished, cells] = [0, 1];
  const steps = studySteps(rest, (index, count) => {
    [finished, cells] = [index, count];
  });
  return runAsync(steps, {
    ...control,
    onProgress({ pass, done, total }) {
      if (pass === "trials") control.onProgress?.({ pass, done: finished * total + done, total: cells * total });
    },
  });
}
