import { type Recipe, RedealError, type Session } from "@redeal/core";
import { reasonOf } from "@redeal/core/engine";
import { type Catalogue, type Order, retain, type Setup } from "./host.js";
import { snapshotOf, withoutParts } from "./parts.js";
import { type Reply, readReply } from "./reply.js";

/** One worker thread or Web Worker. */
export interface Thread {
  /** Rejects only if the thread cannot go on. */
  call(order: Order): Promise<Reply>;
  /** Ends the thread, even in a busy loop. */
  stop(): void;
}

/** Starts a thread, which calls `died` if it fails between or during calls. */
export type Starter = (died: (reason: unknown) => void) => Promise<Thread>;

interface Opened {
  readonly id: number;
  readonly recipe: Recipe;
  readonly catalogue: Catalogue | undefined;
  readonly parts: ReadonlyMap<number, unknown>;
  /** Why it takes no more ranges. */
  ended?: RedealError;
}

interface Range {
  readonly task: Opened;
  readonly start: number;
  readonly end: number;
  resolve(reply: Reply): void;
  reject(reason: unknown): void;
}

/** A thread, what it has been sent, and what it is doing. */
interface Lane {
  readonly thread: Promise<Thread>;
  readonly tasks: Set<number>;
  readonly parts: Set<number>;
  range?: Range;
  timer?: ReturnType<typeof setTimeout>;
}

/** Milliseconds after which an idle thread ends, and frees its data. */
const IDLE = 5000;

const closed = (): RedealError =>
  new RedealError("EXECUTOR_CLOSED", "The executor was closed during the run. Await the run before closing it.");

function lost(cause: unknown): RedealError {
  const reason = reasonOf(cause);
  if (cause instanceof Error && cause.name === "DataCloneError") {
    const remedy = "A plugin's arguments must be data or portable plugins.";
    return new RedealError("NOT_PORTABLE", `This task cannot be sent to workers: ${reason} ${remedy}`, { cause });
  }
  const remedy = "Look for a plugin that exits, throws outside its call or runs out of memory, or run without workers.";
  return new RedealError("EXECUTOR_FAILED", `A worker stopped (${reason}). ${remedy}`, { cause });
}

/**
 * Threads that start when there is work and end when there is none. It picks the thread for each range itself, which
 * is how it knows what each one holds.
 * @internal
 */
export class Pool {
  readonly #lanes = new Set<Lane>();
  readonly #open = new Set<Opened>();
  #waiting: Range[] = [];
  #opened = 0;

  constructor(
    readonly size: number,
    private readonly start: Starter,
  ) {}

  /** A hold on one task. Closing it ends the threads that are still working on it. */
  open(recipe: Recipe, catalogue?: Catalogue): Session {
    const parts = new Map<number, unknown>();
    const light = withoutParts(recipe, (large) => {
      const { id, array } = snapshotOf(large);
      parts.set(id, array);
      return id;
    });
    const task: Opened = { id: this.#opened++, recipe: light, catalogue, parts };
    this.#open.add(task);
    return {
      run: (start, end) =>
        new Promise<Reply>((resolve, reject) => {
          if (task.ended) throw task.ended;
          this.#waiting.push({ task, start, end, resolve, reject });
          this.#dispatch();
        }).then(readReply),
      close: () => this.#cancel(task, closed()),
    };
  }

  /** Ends the threads that have nothing to do. */
  trim(): void {
    for (const lane of this.#lanes) if (!lane.range) this.#retire(lane);
  }

  #cancel(task: Opened, reason: RedealError): void {
    task.ended ??= reason;
    this.#open.delete(task);
    for (const range of this.#waiting) if (range.task === task) range.reject(reason);
    this.#waiting = this.#waiting.filter((range) => range.task !== task);
    for (const lane of this.#lanes) {
      if (lane.range?.task !== task) continue;
      lane.range.reject(reason);
      this.#retire(lane);
    }
    this.#dispatch();
  }

  #retire(lane: Lane): void {
    clearTimeout(lane.timer);
    if (!this.#lanes.delete(lane)) return;
    lane.thread.then(
      (thread) => thread.stop(),
      () => {},
    );
  }

  #died(lane: Lane, reason: unknown): void {
    if (!this.#lanes.has(lane)) return;
    if (lane.range) this.#cancel(lane.range.task, lost(reason));
    else this.#retire(lane);
  }

  #dispatch(): void {
    while (this.#waiting.length > 0) {
      const idle = [...this.#lanes].filter((lane) => !lane.range);
      if (idle.length === 0 && this.#lanes.size >= this.size) return;
      const [range] = this.#waiting.splice(0, 1);
      const lane = idle.find(({ tasks }) => tasks.has(range.task.id)) ?? idle[0] ?? this.#newLane();
      this.#work(lane, range).catch((reason) => this.#died(lane, reason));
    }
  }

  #newLane(): Lane {
    const lane: Lane = { thread: this.start((why) => this.#died(lane, why)), tasks: new Set(), parts: new Set() };
    this.#lanes.add(lane);
    return lane;
  }

  async #work(lane: Lane, range: Range): Promise<void> {
    const { task, start, end } = range;
    clearTimeout(lane.timer);
    lane.range = range;
    const setup = lane.tasks.has(task.id) ? undefined : this.#setup(lane, task);
    const thread = await lane.thread;
    if (!this.#lanes.has(lane)) return;
    range.resolve(await thread.call({ task: task.id, start, end, setup }));
    lane.range = undefined;
    lane.timer = setTimeout(() => this.#retire(lane), IDLE);
    lane.timer.unref?.();
    this.#dispatch();
  }

  #setup(lane: Lane, { id, recipe, catalogue, parts }: Opened): Setup {
    const open = [...this.#open];
    const keep = {
      tasks: new Set(open.map((task) => task.id)),
      parts: new Set(open.flatMap((task) => [...task.parts.keys()])),
    };
    retain(lane.tasks, keep.tasks);
    retain(lane.parts, keep.parts);
    const lacking = new Map([...parts].filter(([part]) => !lane.parts.has(part)));
    lane.tasks.add(id);
    for (const part of lacking.keys()) lane.parts.add(part);
    return { recipe, catalogue, parts: lacking, keep };
  }
}
