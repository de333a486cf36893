import { availableParallelism } from "node:os";
import { checkInteger, type RedealError } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { checkThreads, type Reply, replyWith, threadPool } from "@redeal/workers";
import type { Job } from "bullmq";
import type { Redis } from "ioredis";
import { LONGEST_WAIT } from "./executor.js";
import { isRefusal } from "./failure.js";
import type { ClusterOptions } from "./options.js";
import { loadPeers } from "./peers.js";
import { Plugins } from "./plugins.js";
import { briefly, Server } from "./redis.js";
import { checkServer } from "./requirements.js";
import { answerRoll, postReply } from "./store.js";
import { Tasks } from "./tasks.js";
import { type RangeJob, seal } from "./wire.js";

/** The options of {@link startWorker}. */
export interface WorkerOptions extends ClusterOptions {
  /**
   * The modules whose exports it may run: built-in packages by name, such as `"@redeal/statistics"`, and others by path
   * or `file:` URL. Core is always there.
   */
  readonly plugins: readonly (string | URL)[];
  /** Ranges at once, each on a thread. Default: one for each core. */
  readonly concurrency?: number;
  /** Milliseconds of silence after which it is taken for dead, and others redo its ranges. Default: 10,000. */
  readonly lockDuration?: number;
  /** Told of trouble with Redis, once for each outage or refusal. The worker keeps trying. A run's own errors go to that run. */
  readonly onError?: (error: RedealError) => void;
}

/** A running worker. It keeps the process alive until it is closed. */
export interface ClusterWorker {
  /** How many ranges it works on at once. */
  readonly concurrency: number;
  /** Hands its unfinished ranges back to the queue, and disconnects. */
  close(): Promise<void>;
}

/** Milliseconds between looks for tasks that have been aborted. */
const PULSE = 200;
/** Milliseconds between attempts to reach Redis. */
const RETRY = 500;
/** Milliseconds to wait for Redis when starting and when closing. */
const PATIENCE = { start: 10_000, close: 1000 };
/** A range that outlives this many workers is taken to be what kills them. */
const MOST_STALLS = 3;

/** A client that must connect now, and from then on reconnects for as long as it is `wanted`. */
async function connect(server: Server, wanted: () => boolean, onError: WorkerOptions["onError"]): Promise<Redis> {
  let started = false;
  let trouble: RedealError | undefined;
  const redis = await server.client({
    maxRetriesPerRequest: null,
    retryStrategy: () => (started && wanted() ? RETRY : null),
  });
  redis.on("error", (error) => {
    if (started && !trouble) onError?.(server.failed(error));
    trouble ??= server.failed(error);
  });
  async function start(): Promise<void> {
    await redis.connect();
    await checkServer(server, redis);
    started = !trouble;
  }
  await briefly(
    start().catch((error) => (trouble ??= server.failed(error))),
    PATIENCE.start,
  );
  if (!started) {
    redis.disconnect();
    throw trouble ?? server.failed(new Error("it does not answer"));
  }
  return redis.on("ready", () => {
    trouble = undefined;
  });
}

/**
 * Serves a queue until it is closed. It runs only the plugins that it is given here, on threads, so that a long range
 * keeps its lock.
 *
 * @example
 * ```ts
 * const worker = await startWorker({ redis: process.env.REDIS_URL, plugins: ["@redeal/statistics", "./model.js"] });
 * ```
 */
export async function startWorker(options: WorkerOptions, ...surplus: []): Promise<ClusterWorker> {
  const server = new Server("startWorker", options, ["plugins", "concurrency", "lockDuration", "onError"], surplus);
  const { concurrency = availableParallelism(), lockDuration = 10_000, onError } = options;
  checkThreads({ option: "concurrency" }, concurrency);
  checkInteger({ option: "lockDuration" }, lockDuration, 5 * PULSE, LONGEST_WAIT);
  if (onError !== undefined && typeof onError !== "function") {
    throw invalidOption({ option: "onError" }, "be a function", onError);
  }
  const plugins = await Plugins.load(options.plugins);
  const { Worker } = await loadPeers();
  let closing: Promise<void> | undefined;
  const redis = await connect(server, () => !closing, onError);
  const tasks = new Tasks(redis, plugins, threadPool(concurrency));
  const member = `${concurrency}:${crypto.randomUUID()}`;
  const working = new Set<Promise<void>>();
  const told = new Set<string>();

  /** Tells of each refusal once, until a range has been answered again. Other errors come through the client. */
  function tell(error: unknown): void {
    if (!isRefusal(error)) return;
    const failure = server.failed(error);
    if (!told.has(failure.message)) onError?.(failure);
    told.add(failure.message);
  }

  async function work(job: Job<RangeJob>, token?: string): Promise<void> {
    const post = (reply: Reply): Promise<void> =>
      postReply(redis, job.data.run, job.data.task, seal({ job: String(job.id), reply }));
    const refused = (error: unknown): Promise<never> => Promise.reject(isRefusal(error) ? server.failed(error) : error);
    const reply = await replyWith(tasks.fill(job.data).catch(refused));
    if (closing) return void (await job.moveToWait(token));
    try {
      await post(reply);
      told.clear();
    } catch (error) {
      tell(error);
      // The reason may fit in Redis where the rows did not.
      await post(await replyWith(refused(error)));
    }
  }

  function track(job: Job<RangeJob>, token?: string): Promise<void> {
    const done = work(job, token).finally(() => working.delete(done));
    working.add(done);
    return done;
  }

  const worker = new Worker<RangeJob>(server.queue, track, {
    connection: redis,
    concurrency,
    lockDuration,
    lockRenewTime: lockDuration / 4,
    stalledInterval: Math.ceil(lockDuration / 4),
    maxStalledCount: MOST_STALLS,
    runRetryDelay: RETRY,
    removeOnComplete: { count: 0 },
    removeOnFail: { count: 0 },
  });
  worker.on("error", tell);

  let beating = false;
  const pulse = setInterval(async () => {
    if (beating) return;
    beating = true;
    await Promise.allSettled([
      answerRoll(redis, server.queue, member, lockDuration).catch(tell),
      tasks.sweep().catch(tell),
    ]);
    beating = false;
  }, PULSE);

  async function close(): Promise<void> {
    clearInterval(pulse);
    // Forced, as BullMQ would otherwise wait for Redis. It leaves our client open, for handing the jobs back.
    const stopped = worker.close(true).then(() => answerRoll(redis, server.queue, member, 0));
    tasks.close();
    await briefly(
      stopped.then(() => Promise.allSettled(working)),
      PATIENCE.close,
    );
    redis.disconnect();
  }
  const handle: ClusterWorker = { concurrency, close: () => (closing ??= close()) };
  try {
    await Promise.all([worker.waitUntilReady(), answerRoll(redis, server.queue, member, lockDuration)]);
  } catch (error) {
    await handle.close();
    throw server.failed(error);
  }
  return handle;
}
