import { placed, RedealError } from "../messages/errors.js";
import type { Text } from "../messages/wording.js";
import type { Progress } from "./executor.js";

/**
 * Work that pauses whenever it needs rows filled or a promise settled. It is written once, as a generator, and then
 * driven by `runSync` or `runAsync`.
 */
export type Steps<T> = Generator<Request | Notice | PromiseLike<unknown>, T, unknown>;

/** Tells the caller how far a stage of many small passes has come. Until it is done, those report nothing themselves. */
export interface Notice {
  /** How far it has come, if there is anything to report. */
  readonly progress: Progress | undefined;
}

/** Reports any progress, and returns whether the caller watches the run, can stop it or has an executor for it. */
export function* announce(progress?: Progress): Steps<boolean> {
  return (yield { progress }) === true;
}

/** Rows of numbers in which row `i` depends on nothing but `i`, so that any range can be filled anywhere. */
export interface Task {
  /** Numbers in a row. */
  readonly width: number;
  /** Set if `fill` does not need `out` to start as zeros, which spares clearing wide rows. */
  readonly overwrites?: boolean;
  /** Writes the rows from `start` up to `end` to `out`, one after another. Unless it `overwrites`, they start as zeros. */
  fill(start: number, end: number, out: Float64Array): Steps<void>;
}

/** Asks for a range of a task's rows. To run on an executor, the task must be {@link portable}. */
export interface Request {
  /** What progress reports call it. */
  readonly name: string;
  /** What fills the rows. */
  readonly task: Task;
  /** The first row. */
  readonly start: number;
  /** One past the last row. */
  readonly end: number;
  /** What progress counts up to, if not the rows. */
  readonly units?: number;
  /** Set for rows so cheap that they are neither sent to an executor nor reported as progress. */
  readonly quick?: boolean;
  /** Receives the rows in order, a range at a time. Copy what you keep: the array is used again. */
  collect(start: number, rows: Float64Array): void;
}

/** Whether a value is a promise or acts like one. */
export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && value !== null && typeof (value as PromiseLike<unknown>).then === "function";
}

/** The most rows that hold about `numbers`, and at least one. */
export function mostRows({ width }: Task, numbers: number): number {
  return Math.ceil(numbers / Math.max(1, width));
}

function serve({ task, start: first, end, collect }: Request): void {
  // One buffer, small enough to stay in cache.
  const size = Math.min(mostRows(task, 2 ** 14), end - first);
  const buffer = new Float64Array(size * task.width);
  for (let start = first; start < end; start += size) {
    const stop = Math.min(start + size, end);
    const rows = buffer.subarray(0, (stop - start) * task.width);
    runSync(task.fill(start, stop, start === first || task.overwrites ? rows : rows.fill(0)));
    collect(start, rows);
  }
}

/** Drives `steps` to its end on this thread, without pausing. */
export function runSync<T>(steps: Steps<T>): T {
  let step = steps.next();
  while (!step.done) {
    const request = step.value;
    if (isPromise(request)) {
      request.then(undefined, () => {});
      const remedy = "Use the call's asynchronous form, such as bootstrapAsync, and await it.";
      throw new RedealError("ASYNC_STATISTIC", `The statistic or model is asynchronous. ${remedy}`);
    }
    try {
      if ("task" in request) serve(request);
    } catch (error) {
      // A failure goes back into the steps, which know what was being computed.
      step = steps.throw(error);
      continue;
    }
    step = steps.next();
  }
  return step.value;
}

/** Takes `steps`, naming `place` in any error. */
export function* stepsInPlace<T>(place: Text, steps: Steps<T>): Steps<T> {
  try {
    return yield* steps;
  } catch (error) {
    throw placed(place, error);
  }
}
