import { availableParallelism } from "node:os";
import { type AsyncOptions, checkInteger, type Executor } from "@redeal/core";
import { refuse } from "./exit.js";
import type { Flags } from "./flags.js";
import { progressBar } from "./progress.js";

/** Milliseconds of work left that repay starting the threads. */
const WORTH_THREADS = 700;

/** Runs one computation where the flags say, with a progress bar. */
export type Runner = <T>(work: (control: AsyncOptions) => Promise<T>) => Promise<T>;

async function executorOf(flags: Flags): Promise<Executor | undefined> {
  const { redis, queue, workers: threads } = flags;
  if (redis !== undefined) {
    refuse(flags, ["workers"], "with --redis: give it to redeal worker");
    return (await import("@redeal/bullmq")).bullmq({ redis, queue });
  }
  refuse(flags, ["queue"], "without --redis");
  const concurrency = checkInteger("--workers", threads ?? availableParallelism(), 1);
  if (concurrency === 1) return undefined;
  const pool = async (): Promise<Executor> => (await import("@redeal/workers")).workers({ threads: concurrency });
  if (threads !== undefined) return pool();
  // A short job never opens it, and so does not pay for loading it.
  return { concurrency, threshold: WORTH_THREADS, open: async (recipe) => (await pool()).open(recipe) };
}

/** Checks where the work is to run, before any file is read. */
export async function runnerOf(flags: Flags): Promise<Runner> {
  const executor = await executorOf(flags);
  return async (work) => {
    const bar = progressBar();
    const stopping = new AbortController();
    const stop = (signal: NodeJS.Signals): void => stopping.abort(signal);
    // Only Redis has anything to tidy. Otherwise a signal ends the process as usual, even in a plugin's endless loop.
    const signals = flags.redis === undefined ? [] : ["SIGINT", "SIGTERM"];
    for (const name of signals) process.once(name, stop);
    try {
      return await work({ ...(executor && { executor }), signal: stopping.signal, onProgress: bar?.update });
    } finally {
      await bar?.clear();
      for (const name of signals) process.off(name, stop);
      if (stopping.signal.aborted) process.kill(process.pid, stopping.signal.reason);
    }
  };
}
