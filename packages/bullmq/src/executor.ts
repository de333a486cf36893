import { checkInteger, type Executor, type Session } from "@redeal/core";
import { Link, PRESUMED_THREADS } from "./link.js";
import type { ClusterOptions } from "./options.js";
import { Server } from "./redis.js";

/** The options of {@link bullmq}. */
export interface BullmqOptions extends ClusterOptions {
  /** Milliseconds to wait for Redis to answer, or for there to be a worker. It does not limit work. Default: 30,000. */
  readonly timeout?: number;
}

/** The longest delay that a timer can hold, with room to spare. */
export const LONGEST_WAIT = 2 ** 30;

/**
 * Runs on the workers of a BullMQ queue, with the same bits as without them. Each run has connections of its own, so
 * there is nothing to close.
 *
 * @example
 * ```ts
 * await bootstrapAsync(values, median(), { executor: bullmq({ redis: process.env.REDIS_URL }) });
 * ```
 */
export function bullmq(options: BullmqOptions, ...surplus: []): Executor {
  const server = new Server("bullmq", options, ["timeout"], surplus);
  const timeout = checkInteger({ option: "timeout" }, options.timeout ?? 30_000, 1000, LONGEST_WAIT);
  return {
    concurrency: PRESUMED_THREADS,
    forRun: () => new Link(server, timeout),
    open(recipe): Session {
      const link = new Link(server, timeout);
      return { run: link.open(recipe).run, close: () => link.close() };
    },
  };
}
