import { RedealError } from "./errors.js";

/**
 * Work that pauses whenever it needs rows filled or a promise settled. It is written once, as a generator, and then
 * driven by {@link runSync} or {@link runAsync}.
 */
export type Steps<T> = Generator<Request | PromiseLike<unknown>, T, unknown>;

/** Rows of numbers in which row `i` depends on nothing but `i`, so that any range can be filled anywhere. */
export interface Task {
  /** Numbers in a row. */
  readonly width: number;
  /** Writes the rows from `start` up to `end` to `out`, one after another. `out` starts as zeros. */
  fill(start: number, end: number, out: Float64Array): Steps<void>;
}

/** Asks for a range of a task's rows. To run on an executor, the task must be {@link portable}. */
export interface Request {
  /** What progress reports call it. */
  readonly name: string;
  readonly task: Task;
  readonly start: number;
  readonly end: number;
  /** Set for rows so cheap that they are neither sent to an executor nor reported as progress. */
  readonly quick?: boolean;
  /** Receives the rows in order, a range at a time. */
  collect(start: number, rows: Float64Array): void;
}

/** Whether a value is a promise or acts like one. */
export function isPromise(value: unknown): value is PromiseLike<unknown> {
  return typeof value === "object" && value !== null && typeof (value as PromiseLike<unknown>).then === "function";
}

/** The most rows to fill at once, which bounds the memory in flight. */
export function mostRows({ width }: Task): number {
  return Math.ceil(2 ** 18 / Math.max(1, width));
}

/** Drives `steps` to its end on this thread, without pausing. */
export function runSync<T>(steps: Steps<T>): T {
  for (let step = steps.next(); ; step = steps.next()) {
    if (step.done) return step.value;
    const request = step.value;
    if (isPromise(request)) {
      request.then(undefined, () => {});
      throw new RedealError(
        "ASYNC_STATISTIC",
        "The statistic or model is asynchronous. Use bootstrapAsync, and await it.",
      );
    }
    const { task, end } = request;
    for (let start = request.start, size = mostRows(task); start < end; start += size) {
      const rows = new Float64Array(Math.min(size, end - start) * task.width);
      runSync(task.fill(start, Math.min(start + size, end), rows));
      request.collect(start, rows);
    }
  }
}
