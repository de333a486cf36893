import {
  type Interval,
  type Limits,
  portable,
  Random,
  RedealError,
  type RunTerm,
  type Steps,
  show,
} from "@redeal/core";
import { childKey, endsOf, isPromise, type Key, type Level, ownTerm, Run, type Task } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { endsBy, type Procedure } from "./procedure.js";
import { refusal, Setting, type Subject } from "./setting.js";

/** Everything that the trials of one cell of a grid depend on. @internal */
export interface Cell extends Subject {
  readonly n: number;
  readonly terms: readonly string[];
  readonly intervals: readonly (Interval | Procedure)[];
  /** Ascending, so that each run extends the one before. */
  readonly resamples: readonly number[];
  readonly level: Level;
  readonly key: Key;
}

/** A trial's row holds each term's estimate, then a lower and an upper end for each slot; NaN for a refusal. */
export function slotOf({ terms, intervals }: Cell, resamples: number, interval: number, term: number): number {
  return terms.length + 2 * ((resamples * intervals.length + interval) * terms.length + term);
}

/** Passes that visit fewer rows than this are too short to be worth pausing in. */
const SHORT = 2 ** 21;

/** Fills a trial's short passes on the spot, which costs far less than handing each to the asynchronous driver. */
function* inline<T>(steps: Steps<T>, n: number): Steps<T> {
  let step = steps.next();
  while (!step.done) {
    const request = step.value;
    let value: unknown;
    try {
      if (!isPromise(request) && !("task" in request)) value = false;
      else if (isPromise(request) || (request.end - request.start) * Math.max(n, request.task.width) > SHORT) {
        value = yield request;
      } else {
        const rows = new Float64Array((request.end - request.start) * request.task.width);
        yield* request.task.fill(request.start, request.end, rows);
        request.collect(request.start, rows);
      }
    } catch (error) {
      step = steps.throw(error);
      continue;
    }
    step = steps.next(value);
  }
  return step.value;
}

function* limitsOf(interval: Interval, term: RunTerm): Steps<Limits> {
  return yield* interval.fit({ ...(yield* ownTerm(term)), family: term.run.terms });
}

/** One trial: a sample, one run on it, and every interval from that run. Returns why each refused slot was refused. */
export function* trial(cell: Cell, setting: Setting, index: number, out: Float64Array): Steps<RedealError[]> {
  const { terms, intervals, resamples, level, key } = cell;
  const table = setting.population.draw(cell.n, new Random(childKey(key, 0), index));
  const own = childKey(childKey(key, 1), index);
  const refusals: RedealError[] = [];
  out.fill(Number.NaN);
  let run: Run;
  try {
    run = yield* Run.open(setting.job(table, own), resamples[0]);
  } catch (error) {
    return new Array(out.length).fill(refusal(error));
  }
  for (let r = 0; r < resamples.length; r++) {
    if (r > 0) run = run.extended(resamples[r]);
    for (let t = 0; t < terms.length; t++) {
      const term = run.terms.find(({ name }) => name === terms[t]);
      for (let i = 0; i < intervals.length; i++) {
        const slot = slotOf(cell, r, i, t);
        try {
          if (!term) throw new RedealError("UNKNOWN_TERM", `This sample gives no term ${show(terms[t])}.`);
          out[t] = term.estimate;
          const method = intervals[i];
          const ends =
            typeof method === "function"
              ? yield* endsBy(method, table, { ...level, resamples: resamples[r], seed: own[0] >>> 0 })
              : endsOf(yield* inline(limitsOf(method, term), table.n), level, method.name);
          out[slot] = ends.lower;
          out[slot + 1] = ends.upper;
        } catch (error) {
          refusals[slot] = refusal(error);
        }
      }
    }
  }
  return refusals;
}

/** The trials of a cell, one a row. @internal */
export function trialTask(cell: Cell, setting = new Setting(cell)): Task {
  const width = slotOf(cell, cell.resamples.length, 0, 0);
  return portable(ORIGIN, "trialTask", [cell], {
    width,
    *fill(start, end, out) {
      for (let i = 0; i < end - start; i++)
        yield* trial(cell, setting, start + i, out.subarray(i * width, (i + 1) * width));
    },
  });
}
