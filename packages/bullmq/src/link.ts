import { type Recipe, RedealError, type Session } from "@redeal/core";
import { type Reply, readReply } from "@redeal/workers";
import type { Queue } from "bullmq";
import type { Redis } from "ioredis";
import { describe } from "./manifest.js";
import { loadPeers } from "./peers.js";
import { briefly, type Server } from "./redis.js";
import { checkServer } from "./requirements.js";
import { callRoll, checkWritable, keepAlive, putField, removeJobs, repliesKey, runKey } from "./store.js";
import { encode, hashOf, type RangeJob, unseal } from "./wire.js";

/** The size of a cluster until it has been counted. Too high a guess only makes the first few ranges short. */
export const PRESUMED_THREADS = 16;
/** Milliseconds between checks on the jobs and the workers. */
const TICK = 250;
/** Milliseconds that cleaning up may delay the end of a task or a run. What is left then expires. */
const GRACE = 400;

interface Connection {
  readonly redis: Redis;
  /** For the blocking reads of answers. */
  readonly inbox: Redis;
  readonly queue: Queue<RangeJob>;
}

interface Pending {
  readonly task: string;
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
}

const closed = (): RedealError => new RedealError("EXECUTOR_CLOSED", "This task has been closed. Open it again.");

/** One run's connection to the cluster. It connects on first use, and fails for good if Redis does. */
export class Link {
  /** The threads of the living workers, as last counted. */
  concurrency = PRESUMED_THREADS;
  readonly #run = crypto.randomUUID();
  readonly #pending = new Map<string, Pending>();
  /** The fields of the run's hash that are its open tasks. */
  readonly #tasks = new Set<string>();
  /** The jobs that Redis may still hold, answered or not, and those that are on their way there. */
  readonly #jobs = new Set<string>();
  readonly #adding = new Set<Promise<unknown>>();
  readonly #clients: Redis[] = [];
  /** Milliseconds without word from each. Counted in ticks, so that a busy spell of this program is not their fault. */
  readonly #silence = { redis: 0, workers: 0 };
  #clock: NodeJS.Timeout | undefined;
  #connecting: Promise<Connection> | undefined;
  #connection: Connection | undefined;
  #failure: RedealError | undefined;
  #count = 0;

  constructor(
    private readonly server: Server,
    private readonly timeout: number,
  ) {}

  /** Returns at once, so that the wait for Redis and for workers can be aborted. */
  open(recipe: Recipe): Session {
    const task = `task:${this.#count++}`;
    this.#tasks.add(task);
    const stored = this.#store(task, recipe);
    stored.catch(() => {});
    return {
      run: (start, end) =>
        new Promise<Reply>((resolve, reject) => {
          if (this.#failure || !this.#tasks.has(task)) throw this.#failure ?? closed();
          const id = `${this.#run}-${this.#count++}`;
          this.#pending.set(id, { task, resolve, reject });
          stored
            .then((hash) => this.#add(id, { run: this.#run, task, hash, start, end }))
            .catch((error) => this.#fail(error));
        }).then(readReply),
      close: () => briefly(this.#closeTask(task), GRACE),
    };
  }

  /** Removes all that the run put in Redis, and disconnects. */
  async close(): Promise<void> {
    this.#fail(closed());
    if (this.#connection) await briefly(this.#clear(this.#connection), GRACE);
    for (const client of this.#clients) client.disconnect();
  }

  async #clear({ redis, queue }: Connection): Promise<void> {
    const deleted = redis.del(runKey(this.#run), repliesKey(this.#run));
    await Promise.allSettled([deleted, ...this.#adding]);
    await Promise.all([removeJobs(redis, this.server.queue, [...this.#jobs]), queue.close()]);
  }

  #fail(error: unknown): void {
    clearInterval(this.#clock);
    this.#failure ??= this.server.failed(error);
    for (const { reject } of this.#pending.values()) reject(this.#failure);
    this.#pending.clear();
  }

  #tick(): void {
    const [silence, waited] = [this.#silence, `for ${this.timeout / 1000} s`];
    silence.redis += TICK;
    silence.workers = this.#pending.size > 0 ? silence.workers + TICK : 0;
    if (silence.redis > this.timeout) this.#fail(new Error(`it has not answered ${waited}`));
    // A roll call that Redis did not answer says nothing about the workers.
    else if (silence.workers - silence.redis > this.timeout) {
      const remedy = ["Start one with `redeal worker --redis URL`", { forPrograms: " or startWorker()" }, "."];
      this.#fail(new RedealError("NO_WORKERS", [`No worker has served ${this.server.name} ${waited}. `, remedy]));
    }
  }

  async #connect(): Promise<Connection> {
    const { Queue } = await loadPeers();
    const options = { retryStrategy: () => null, connectTimeout: 0 };
    const [redis, inbox] = await Promise.all([this.server.client(options), this.server.client(options)]);
    if (this.#failure) throw this.#failure;
    this.#clients.push(redis, inbox);
    this.#clock = setInterval(() => this.#tick(), TICK);
    // The event says why a connection failed; the rejection only says that it did.
    await Promise.all(this.#clients.map((client) => client.on("error", (error) => this.#fail(error)).connect()));
    await checkServer(this.server, redis);
    const queue = new Queue<RangeJob>(this.server.queue, { connection: redis, skipMetasUpdate: true });
    this.#connection = { redis, inbox, queue: queue.on("error", (error) => this.#fail(error)) };
    await queue.waitUntilReady();
    this.#watch(this.#connection).catch((error) => this.#fail(error));
    return this.#connection;
  }

  async #store(task: string, recipe: Recipe): Promise<string> {
    this.#connecting ??= this.#connect();
    const { redis } = await this.#connecting;
    const put = async (field: string, bytes: Buffer): Promise<void> => {
      if (await redis.hexists(runKey(this.#run), field)) return;
      if (this.#failure || !this.#tasks.has(task)) throw closed();
      await putField(redis, this.#run, field, bytes);
    };
    const manifest = encode(await describe(recipe, put));
    await put(task, manifest);
    return hashOf(manifest);
  }

  async #add(id: string, job: RangeJob): Promise<void> {
    const { redis, queue } = this.#connection as Connection;
    if (!this.#pending.has(id)) return;
    const options = { jobId: id, removeOnComplete: true, removeOnFail: true };
    const adding = queue.add("range", job, options).then(() => this.#jobs.add(id));
    this.#adding.add(adding);
    await adding.finally(() => this.#adding.delete(adding));
    await keepAlive(redis, this.server.queue, this.#run, [id]);
  }

  async #closeTask(task: string): Promise<void> {
    this.#tasks.delete(task);
    const unfinished = [...this.#pending.keys()].filter((id) => this.#pending.get(id)?.task === task);
    for (const id of unfinished) this.#take(id)?.reject(closed());
    const redis = this.#connection?.redis;
    if (redis === undefined) return;
    await Promise.all([redis.hdel(runKey(this.#run), task), ...this.#adding]);
    await removeJobs(redis, this.server.queue, unfinished);
  }

  #take(id: string): Pending | undefined {
    const pending = this.#pending.get(id);
    this.#pending.delete(id);
    return pending;
  }

  /** Hands out answers until the link fails or closes, and notices a job that would never get one. */
  async #watch({ redis, inbox }: Connection): Promise<void> {
    const { server } = this;
    while (!this.#failure) {
      const [gone, threads] = await Promise.all([
        keepAlive(redis, server.queue, this.#run, [...this.#jobs]),
        callRoll(redis, server.queue),
        // Workers that cannot write cannot say so, and would seem to be dead.
        checkWritable(redis, this.#run),
      ]);
      for (const id of gone) this.#jobs.delete(id);
      if (threads > 0) [this.concurrency, this.#silence.workers] = [threads, 0];
      // A worker answers before its job goes, so a job that is gone is lost unless its answer is among these.
      for (let owed = await redis.llen(repliesKey(this.#run)); owed > 0; owed--) await this.#receive(inbox);
      if (gone.some((id) => this.#pending.has(id))) {
        throw new RedealError(
          "EXECUTOR_FAILED",
          `A job left ${server.name} without an answer. Either it took down one worker after another (look in ` +
            "their logs, and at their memory), or Redis was flushed or is evicting keys.",
        );
      }
      for (const until = performance.now() + TICK; performance.now() < until; ) await this.#receive(inbox);
    }
  }

  async #receive(inbox: Redis): Promise<void> {
    const popped = await inbox.blpopBuffer(repliesKey(this.#run), TICK / 1000);
    this.#silence.redis = 0;
    if (popped === null) return;
    const { job, reply } = unseal(popped[1]);
    // A job that was delivered twice is answered twice, with the same bits.
    this.#take(job)?.resolve(reply);
  }
}
