import { availableParallelism } from "node:os";
import { checkOptions, RedealError } from "@redeal/core";
import { checkThreads, executorOn, type Workers, type WorkersOptions } from "./executor.js";
import { Pool, type Thread } from "./pool.js";

const IN_POOL = "redeal.pool";

/** One piscina a thread: a larger one cannot be told which thread gets a message. */
async function startThread(died: (reason: unknown) => void): Promise<Thread> {
  const { Piscina, workerData } = await import("piscina");
  if (workerData === IN_POOL) {
    throw new RedealError(
      "NOT_PORTABLE",
      "a plugin's module starts workers of its own; keep plugins in a file that does nothing but export them",
    );
  }
  const piscina = new Piscina({
    filename: new URL("./thread.js", import.meta.url).href,
    workerData: IN_POOL,
    minThreads: 0,
    maxThreads: 1,
    idleTimeout: Number.POSITIVE_INFINITY,
    recordTiming: false,
  });
  piscina.on("error", died);
  // Deferred, as the better reason follows this event when there is one.
  piscina.on("workerDestroy", () => setImmediate(died, new Error("it exited")));
  return { call: (order) => piscina.run(order), stop: () => void piscina.destroy() };
}

/** A pool of worker threads that nothing else uses. @internal */
export function threadPool(size: number): Pool {
  return new Pool(size, startThread);
}

const shared = new Map<number, Pool>();

/**
 * Runs on worker threads, with the same bits as without them. Threads start on first use, are shared by all executors
 * of the same size, and end after a few idle seconds.
 *
 * @example
 * ```ts
 * await bootstrapAsync(values, median(), { executor: workers() });
 * ```
 */
export function workers(options: WorkersOptions = {}): Workers {
  checkOptions("workers", options, ["threads", "threshold"]);
  const { threads = availableParallelism(), threshold } = options;
  const pool = shared.get(threads) ?? threadPool(checkThreads({ option: "threads" }, threads));
  shared.set(threads, pool);
  return executorOn(pool, threshold);
}
