import { checkInteger, type Executor, type Session, type Text } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import type { Pool } from "./pool.js";

/** The options of a pool of threads. Neither changes the result. */
export interface WorkersOptions {
  /** Default: one for each core. */
  readonly threads?: number;
  /**
   * Use the threads only for a pass that would take more than this many milliseconds without them, and only if its
   * plugins are portable. Default: always use them.
   */
  readonly threshold?: number;
}

/** An executor on this machine's threads. */
export interface Workers extends Executor {
  /** Fails this executor's unfinished runs and ends idle threads now. Optional: they never keep a program alive. */
  close(): void;
}

const MOST_THREADS = 1024;

/** Returns a number of threads, or throws `INVALID_OPTION`. @internal */
export function checkThreads(name: Text, threads: unknown): number {
  return checkInteger(name, threads, 1, MOST_THREADS);
}

/** An executor on a pool that others may be using too. */
export function executorOn(pool: Pool, threshold: number | undefined): Workers {
  if (threshold !== undefined && !(typeof threshold === "number" && threshold >= 0)) {
    throw invalidOption({ option: "threshold" }, "be milliseconds, 0 or more", threshold);
  }
  const sessions = new Set<Session>();
  return {
    concurrency: pool.size,
    threshold,
    open(recipe): Session {
      const session = pool.open(recipe);
      sessions.add(session);
      return {
        run: session.run,
        close() {
          sessions.delete(session);
          session.close();
        },
      };
    },
    close(): void {
      for (const session of sessions) session.close();
      pool.trim();
    },
  };
}
