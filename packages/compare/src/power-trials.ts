import { auto } from "@redeal/auto";
import { byGroup, contrasted, fixedGroups } from "@redeal/compose";
import { portable, Random, type Steps, type Table } from "@redeal/core";
import { childKey, type Job, meanOf, Run, type Task, tooLittle } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { Arms } from "./power-arms.js";
import { GROUP, stack } from "./tables.js";

/** An experiment to simulate. @internal */
export interface Experiment {
  /** The control arm's population. */
  readonly job: Job;
  readonly treated: Table;
  readonly lift: number;
  /** The chance that the interval's end lies beyond the truth: 0.025 for a two-sided 95% interval. */
  readonly tail: number;
  /** Whether the treatment raises the statistic. */
  readonly rises: boolean;
}

const NAMES = ["control", "treated"];
/** An end that is read from replicates has this many beyond it. Its noise averages out over the trials. */
const BEYOND_END = 5;

/**
 * Trials with `n` units in each arm. A row holds 1 if the default interval for the difference shows the lift, and
 * otherwise 0, and then the trial's luck: how far the treated arm passed the control's value with the lift.
 * @internal
 */
export function powerTrials(experiment: Experiment, n: number): Task {
  const { job, treated, lift, tail, rises } = experiment;
  const arms = [new Arms(job), new Arms({ ...job, table: treated })];
  const statistic = contrasted(byGroup(GROUP, job.statistic), NAMES, "difference");
  const [interval, key, resamples] = [auto(), childKey(job.key, n), Math.min(9999, Math.round(BEYOND_END / tail) - 1)];
  const scheme = fixedGroups(job.scheme);
  function* outcome(trial: number): Steps<[number, number]> {
    const random = new Random(key, trial);
    const table = stack(arms.map((arm, k) => ({ name: NAMES[k], table: arm.draw(n, random, k * n) })));
    const pair = { ...job, statistic, scheme, table, columns: [...job.columns, GROUP], key: childKey(key, trial) };
    try {
      const { terms, estimates } = yield* Run.open(pair, resamples);
      const [before, after] = terms[0].derived?.from.parents.map((t) => estimates[t]) ?? [];
      const limits = yield* interval.fit(terms[0]);
      return [Number(rises ? limits.limit(tail) > 0 : limits.limit(1 - tail) < 0), after - (1 + lift) * before];
    } catch (error) {
      // An experiment with too little data for an interval has found nothing. Any other error is thrown.
      tooLittle(`a simulated experiment of ${n} an arm`, error);
      return [0, 0];
    }
  }
  return portable(ORIGIN, "powerTrials", [experiment, n], {
    width: 2,
    *fill(start: number, end: number, out: Float64Array): Steps<void> {
      for (let trial = start; trial < end; trial++) out.set(yield* outcome(trial), 2 * (trial - start));
    },
  });
}

/** Work is counted in rows drawn and prepared, and never timed, so that a seed gives the same answer anywhere. */
const [WORK_PER_SIZE, WORK_PER_TRIAL] = [6e6, 1500];
const [LEAST_TRIALS, MOST_TRIALS] = [500, 1200];

/** The share of trials that found the lift, less what their luck explains. Luck averages 0, so it is a control variate. */
function shareFound(rows: Float64Array): number {
  const [found, given] = [0, 1].map((column) => rows.filter((_, i) => i % 2 === column));
  const scale = given.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  const luck = given.map((value) => value / scale);
  const [share, average] = [meanOf(found), meanOf(luck)];
  let [product, square] = [0, 0];
  for (const [i, value] of luck.entries()) {
    product += (value - average) * (found[i] - share);
    square += (value - average) ** 2;
  }
  const adjusted = square > 0 ? share - (average * product) / square : share;
  // Half a trial keeps it off 0 and 1, which have no normal score.
  return Math.min(Math.max(adjusted, 0.5 / found.length), 1 - 0.5 / found.length);
}

/** Simulates an experiment at one size after another, within a budget of work for each. */
export class Simulation {
  constructor(
    private readonly experiment: Experiment,
    private readonly rowsPerUnit: number,
    /** What a resample's visit to a row costs, beside drawing and preparing it. */
    private readonly visit: number,
  ) {}

  /** The work in one trial, from the passes that the first one asks for. */
  *#work(task: Task, n: number): Steps<number> {
    const steps = task.fill(0, 1, new Float64Array(task.width));
    let visits = 0;
    for (let step = steps.next(); !step.done; ) {
      const request = step.value;
      if ("task" in request && "cost" in request.task)
        visits += Number(request.task.cost) * (request.end - request.start);
      let answer: unknown;
      try {
        // A single trial is not worth sending to an executor, or reporting.
        answer = yield "task" in request ? { ...request, quick: true } : request;
      } catch (error) {
        step = steps.throw(error);
        continue;
      }
      step = steps.next(answer);
    }
    return WORK_PER_TRIAL + 2 * n * this.rowsPerUnit + this.visit * visits;
  }

  /** Whether enough trials of this size fit in a few times the budget. */
  *affords(n: number): Steps<boolean> {
    const most = (3 * WORK_PER_SIZE) / LEAST_TRIALS;
    return 2 * n * this.rowsPerUnit <= most && (yield* this.#work(powerTrials(this.experiment, n), n)) <= most;
  }

  /** The share of trials that show the lift. */
  *power(n: number): Steps<number> {
    const task = powerTrials(this.experiment, n);
    const trials = Math.min(
      MOST_TRIALS,
      Math.max(LEAST_TRIALS, Math.ceil(WORK_PER_SIZE / (yield* this.#work(task, n)))),
    );
    const all = new Float64Array(trials * task.width);
    const collect = (start: number, rows: Float64Array): void => all.set(rows, start * task.width);
    yield { name: `trials of ${n}`, task, start: 0, end: trials, collect };
    return shareFound(all);
  }
}
