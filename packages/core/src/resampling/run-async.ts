import type { AsyncOptions, Executor } from "../contracts/executor.js";
import { type Recipe, toRecipe } from "../contracts/recipe.js";
import { isPromise, mostRows, type Notice, type Request, type Steps, type Task } from "../contracts/steps.js";
import { isRedealError, RedealError, show } from "../messages/errors.js";

/** Milliseconds of work between turns of the event loop. */
const SLICE = 25;
/** Milliseconds that a range should take on an executor, waiting included. */
const REMOTE_SLICE = 200;

let lastPause = 0;

async function pause(signal: AbortSignal | undefined): Promise<void> {
  if (performance.now() - lastPause > SLICE) {
    await new Promise((resume) => (globalThis.setImmediate ?? setTimeout)(resume));
    lastPause = performance.now();
  }
  signal?.throwIfAborted();
}

/** Settles as `work` does, or rejects with the reason as soon as `signal` aborts. */
export function unlessAborted<T>(work: T | PromiseLike<T>, signal: AbortSignal | undefined): Promise<T> {
  return new Promise((resolve, reject) => {
    const stop = (): void => reject(signal?.reason);
    if (signal?.aborted) stop();
    signal?.addEventListener("abort", stop);
    Promise.resolve(work)
      .then(resolve, reject)
      .finally(() => signal?.removeEventListener("abort", stop));
  });
}

/** The size of the next range, so that it takes about `target` milliseconds. */
function resize(task: Task, rows: number, elapsed: number, target: number): number {
  return Math.min(mostRows(task, 2 ** 18), 8 * rows, Math.ceil((rows * target) / Math.max(elapsed, 0.01)));
}

/** Fills a range of a task's rows on this thread. This is all that a worker has to do. */
export async function fillRows(task: Task, start: number, end: number, signal?: AbortSignal): Promise<Float64Array> {
  const rows = new Float64Array((end - start) * task.width);
  await runAsync(task.fill(start, end, rows), { signal });
  return rows;
}

function deliver(request: Request, start: number, end: number, rows: Float64Array, options: AsyncOptions): void {
  request.collect(start, rows);
  if (request.quick) return;
  const { name, units: total = request.end - request.start } = request;
  options.onProgress?.({
    pass: name,
    done: Math.round((total * (end - request.start)) / (request.end - request.start)),
    total,
  });
}

/** Fills rows here until they are done, or more than `threshold` milliseconds are left. Returns the next row. */
async function serveHere(request: Request, options: AsyncOptions, threshold: number): Promise<number> {
  let start = request.start;
  let target = SLICE;
  for (let size = 1; start < request.end; ) {
    await pause(options.signal);
    const end = Math.min(start + size, request.end);
    const began = performance.now();
    deliver(request, start, end, await fillRows(request.task, start, end, options.signal), options);
    const elapsed = performance.now() - began;
    const rows = end - start;
    // Each range reads the data once more, so large data gets longer slices.
    if (start === request.start) target = Math.min(Math.max(SLICE, 8 * elapsed), 16 * SLICE);
    // The first rows run cold, and say little about the rest.
    else if (elapsed > SLICE / 2 && ((request.end - end) * elapsed) / rows > threshold) return end;
    size = resize(request.task, rows, elapsed, target);
    start = end;
  }
  return start;
}

async function serveThere(request: Request, from: number, recipe: Recipe, options: AsyncOptions): Promise<void> {
  const { task } = request;
  const executor = options.executor as Executor;
  const session = await executor.open(recipe);
  // Read afresh, since workers can join a cluster at any time.
  const ahead = (): number => 2 * executor.concurrency;
  const running: { start: number; end: number; rows: Promise<Float64Array> }[] = [];
  let size = 1;
  let next = from;
  const launch = (): void => {
    const start = next;
    // Ranges shrink near the end, so that all workers finish together.
    const end = Math.min(
      start + size,
      start + Math.ceil(Math.max((request.end - start) / ahead(), size / 4)),
      request.end,
    );
    const began = performance.now();
    const rows = session.run(start, end);
    rows.then(
      () => (size = resize(task, end - start, performance.now() - began, REMOTE_SLICE)),
      () => {},
    );
    running.push({ start, end, rows });
    next = end;
  };
  try {
    while (next < request.end || running.length > 0) {
      while (next < request.end && running.length < ahead()) launch();
      const [{ start, end, rows }] = running.splice(0, 1);
      const filled = await unlessAborted(rows, options.signal);
      if (filled?.length !== (end - start) * task.width) {
        throw new RedealError(
          "EXECUTOR_FAILED",
          `The executor returned ${show(filled?.length)} numbers for ${end - start} rows of ${task.width}. ` +
            "Check that its workers run the same plugins as this program.",
        );
      }
      deliver(request, start, end, filled, options);
    }
  } finally {
    await session.close();
  }
}

function recipeFor(request: Request, executor: Executor | undefined): Recipe | undefined {
  if (executor === undefined || request.quick) return undefined;
  try {
    return toRecipe(request.task);
  } catch (error) {
    if (executor.threshold !== undefined && isRedealError(error)) return undefined;
    throw error;
  }
}

async function serve(request: Request, options: AsyncOptions): Promise<void> {
  const recipe = recipeFor(request, options.executor);
  const threshold = recipe ? options.executor?.threshold : Number.POSITIVE_INFINITY;
  const next = threshold === undefined ? request.start : await serveHere(request, options, threshold);
  if (recipe && next < request.end) await serveThere(request, next, recipe, options);
}

async function drive<T>(steps: Steps<T>, options: AsyncOptions): Promise<T> {
  const { signal } = options;
  signal?.throwIfAborted();
  const watched = Boolean(signal ?? options.executor ?? options.onProgress);
  let inner = options;
  const heed = async ({ progress }: Notice): Promise<boolean> => {
    if (progress) options.onProgress?.(progress);
    if (progress) inner = progress.done < progress.total ? { ...options, onProgress: undefined } : options;
    await pause(signal);
    return watched;
  };
  let step = steps.next();
  while (!step.done) {
    const request = step.value;
    let served: Promise<unknown>;
    if (isPromise(request)) served = Promise.resolve(request).finally(() => pause(undefined));
    else served = "task" in request ? serve(request, inner) : heed(request);
    const resume = await served.then(
      (value) => () => steps.next(value),
      (error) => () => steps.throw(error),
    );
    signal?.throwIfAborted();
    step = resume();
  }
  return step.value;
}

/** Drives `steps` to its end without blocking for long, on an executor if there is one. */
export async function runAsync<T>(steps: Steps<T>, options: AsyncOptions = {}): Promise<T> {
  const { executor } = options;
  if (executor !== undefined && !(typeof executor?.open === "function" && executor.concurrency >= 1)) {
    throw new RedealError(
      "INVALID_OPTION",
      `executor is ${show(executor)}. Pass one such as workers(), with its brackets.`,
    );
  }
  const scoped = executor?.forRun?.();
  try {
    return await drive(steps, { ...options, executor: scoped ?? executor });
  } finally {
    await scoped?.close();
  }
}
