import type { Session } from "@redeal/core";
import { type Pool, withParts } from "@redeal/workers";
import type { Redis } from "ioredis";
import type { Plugins } from "./plugins.js";
import { runKey } from "./store.js";
import { decode, type Manifest, type RangeJob, verified } from "./wire.js";

/** What a worker holds for one run. The data outlasts a task, as the next pass will want it too. */
interface Held {
  readonly sessions: Map<string, Promise<Session>>;
  readonly parts: Map<string, unknown>;
}

const end = (session: Promise<Session>): Promise<void> =>
  session.then(
    (opened) => opened.close(),
    () => {},
  );

/** The tasks that a worker has open: each is fetched and checked once, and dropped when its program closes it. */
export class Tasks {
  readonly #runs = new Map<string, Held>();
  #closed = false;

  constructor(
    private readonly redis: Redis,
    private readonly plugins: Plugins,
    private readonly pool: Pool,
  ) {}

  /** Fills a job's range on the threads. */
  async fill(job: RangeJob): Promise<Float64Array> {
    const held = this.#runs.get(job.run) ?? { sessions: new Map(), parts: new Map() };
    this.#runs.set(job.run, held);
    if (!held.sessions.has(job.task)) held.sessions.set(job.task, this.#open(job, held));
    return (await held.sessions.get(job.task)).run(job.start, job.end);
  }

  /** Stops the tasks that are no longer in Redis, and forgets the runs that are not. */
  async sweep(): Promise<void> {
    for (const [run, { sessions }] of this.#runs) {
      for (const [task, session] of sessions) {
        if (await this.redis.hexists(runKey(run), task)) continue;
        sessions.delete(task);
        end(session);
      }
      if (!(await this.redis.exists(runKey(run))) && sessions.size === 0) this.#runs.delete(run);
    }
  }

  /** Stops all work, and the threads. */
  close(): void {
    this.#closed = true;
    for (const { sessions } of this.#runs.values()) for (const session of sessions.values()) end(session);
    this.pool.trim();
  }

  async #open({ run, task, hash }: RangeJob, held: Held): Promise<Session> {
    const read = async (field: string, expected: string): Promise<Buffer> =>
      verified(await this.redis.hgetBuffer(runKey(run), field), expected);
    const manifest = decode<Manifest>(await read(task, hash));
    const catalogue = this.plugins.catalogueFor(manifest);
    const parts = new Map<number, unknown>();
    for (const hashes of manifest.parts) {
      const name = hashes.join();
      if (!held.parts.has(name)) {
        held.parts.set(name, decode(Buffer.concat(await Promise.all(hashes.map((chunk) => read(chunk, chunk))))));
      }
      parts.set(parts.size, held.parts.get(name));
    }
    const session = this.pool.open(withParts(manifest.recipe, parts), catalogue);
    if (this.#closed) session.close();
    return session;
  }
}
