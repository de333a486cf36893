import type { Recipe } from "./recipe.js";

/** Somewhere else to fill rows. Core chooses the ranges and puts the results in order. */
export interface Executor {
  /** How many ranges it can work on at once. */
  readonly concurrency: number;
  /**
   * If set, the executor is used only when it would help: for a portable task with more than this many
   * milliseconds of work left. Otherwise it is always used.
   */
  readonly threshold?: number;
  /** Gets ready for one task. A worker makes it with `fromRecipe` and fills it with `fillRows`. */
  open(task: Recipe): Session | PromiseLike<Session>;
  /** An executor for the tasks of one run, which share their data. It is closed when the run ends. */
  forRun?(): Executor & Pick<Session, "close">;
}

/** An executor's hold on one task. */
export interface Session {
  /** The rows from `start` up to `end`, one after another. */
  run(start: number, end: number): Promise<Float64Array>;
  /** Stops the ranges that are still running and lets go of the task. Always called, once. */
  close(): void | PromiseLike<void>;
}

/** How far one pass has come. A run may have several, such as the jackknife and then the replicates. */
export interface Progress {
  /** The name of the pass. */
  readonly pass: string;
  /** Its rows so far, out of `total`. */
  readonly done: number;
  /** The rows of the whole pass. */
  readonly total: number;
}

/** Options that only asynchronous calls take. None of them changes the result. */
export interface AsyncOptions {
  /** Default: this thread, in slices that leave the event loop free. */
  readonly executor?: Executor;
  /** Stops the run, which then rejects with the signal's reason. */
  readonly signal?: AbortSignal;
  /** Called as each pass advances. */
  readonly onProgress?: (progress: Progress) => void;
}
