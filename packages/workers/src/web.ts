/**
 * Web Workers as an executor: {@link webWorkers} in the page, and {@link serve} in the worker.
 * @module
 */

import * as compose from "@redeal/compose";
import { checkOptions, type Recipe, RedealError, show } from "@redeal/core";
import * as core from "@redeal/core/engine";
import { invalidOption } from "@redeal/core/engine";
import { expose, wrap } from "comlink";
import { checkThreads, executorOn, type Workers, type WorkersOptions } from "./executor.js";
import { host } from "./host.js";
import { Pool, type Thread } from "./pool.js";
import type { Reply } from "./reply.js";

export type { Workers, WorkersOptions };

/** The options of {@link webWorkers}. */
export interface WebWorkersOptions extends WorkersOptions {
  /** Starts one worker, whose file calls {@link serve}. Bundlers look for `new Worker(new URL(...))` here. */
  create(): Worker;
}

const READY = "redeal.ready";
/** Seconds that a worker may take to load. */
const PATIENCE = 60;

async function startWorker(create: () => Worker, died: (reason: unknown) => void): Promise<Thread> {
  const worker = create();
  worker.addEventListener("error", (event) => died(event.message ?? "its file did not load"));
  worker.addEventListener("messageerror", () => died("its answer could not be read"));
  const timer = setTimeout(died, PATIENCE * 1000, `its file did not call serve() within ${PATIENCE} s`);
  // A message sent before the worker listens would be lost.
  const ready = new Promise((resolve) =>
    worker.addEventListener("message", ({ data }) => data === READY && resolve(0)),
  );
  ready.then(() => clearTimeout(timer));
  const remote = wrap<Thread["call"]>(worker);
  return {
    async call(order): Promise<Reply> {
      await ready;
      return remote(order);
    },
    stop(): void {
      clearTimeout(timer);
      worker.terminate();
    },
  };
}

/**
 * Runs on Web Workers, with the same bits as without them. They start on first use and end after a few idle seconds.
 *
 * @example
 * ```ts
 * const executor = webWorkers({ create: () => new Worker(new URL("./worker.js", import.meta.url), { type: "module" }) });
 * ```
 */
export function webWorkers(options: WebWorkersOptions): Workers {
  checkOptions("webWorkers", options, ["create", "threads", "threshold"]);
  const { create, threads = navigator.hardwareConcurrency, threshold } = options;
  if (typeof create !== "function") {
    throw invalidOption({ option: "create" }, "be a function that returns a Worker", create);
  }
  return executorOn(
    new Pool(checkThreads({ option: "threads" }, threads), (died) => startWorker(create, died)),
    threshold,
  );
}

/**
 * Makes this Web Worker answer {@link webWorkers}.
 *
 * @param modules - The exports of each module that it may run, by the `id` in their recipes. Core is always there.
 * @example
 * ```ts
 * import * as statistics from "@redeal/statistics";
 * serve({ "@redeal/statistics": statistics });
 * ```
 */
export function serve(modules: Readonly<Record<string, object>> = {}): void {
  const served = new Map<string | undefined, object>([
    ["@redeal/core/engine", core],
    ["@redeal/compose", compose],
    ...Object.entries(modules),
  ]);
  function load({ id, name }: Recipe): unknown {
    const exports = served.get(id);
    if (exports && Object.hasOwn(exports, name)) return Reflect.get(exports, name);
    const remedy =
      id === undefined ? "Give portable() an id for its module." : "Add that module to serve() in the worker's file.";
    throw new RedealError("UNKNOWN_PLUGIN", `This worker does not serve ${show(name)} of ${show(id)}. ${remedy}`);
  }
  // A page is not told when a worker closes itself, and would wait for ever.
  globalThis.close = () => reportError(new Error("it called close()"));
  expose(host(load));
  postMessage(READY);
}
