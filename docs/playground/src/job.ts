import { onBeforeUnmount, onMounted, type ShallowRef, shallowRef, watch } from "vue";
import type { DataRequest, Report, StudyRequest } from "./requests.js";

/** Milliseconds without a change before work starts, so that typing does not start a job for each key. */
const QUIET = 200;

export interface Job<T> {
  /** What the worker has said about the latest request. Until it speaks, this is about the one before. */
  readonly report: ShallowRef<T>;
  readonly state: ShallowRef<"waiting" | "running" | "stopped" | "finished">;
  stop(): void;
  restart(): void;
}

/** Runs `request` in a Web Worker while the component is mounted, and again whenever it changes. */
export function useJob<T extends Report>(request: () => DataRequest | StudyRequest): Job<T> {
  const report = shallowRef({}) as ShallowRef<T>;
  const state: Job<T>["state"] = shallowRef("waiting");
  let worker: Worker | undefined;
  let busy = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  // Ending the worker stops any computation at once, and drops its messages that are on the way.
  const discard = (): void => {
    clearTimeout(timer);
    worker?.terminate();
    [worker, busy] = [undefined, false];
  };

  const receive = (more: T): void => {
    report.value = state.value === "waiting" ? more : { ...report.value, ...more };
    busy = !more.finished;
    state.value = busy ? "running" : "finished";
  };

  const start = (): void => {
    worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<T>) => receive(data);
    worker.onerror = () => {
      receive({ finished: true, error: "The playground's worker could not start. Reload the page." } as T);
      discard();
    };
    busy = true;
    worker.postMessage(request());
  };

  const restart = (): void => {
    if (busy) discard();
    clearTimeout(timer);
    state.value = "waiting";
    timer = setTimeout(start, QUIET);
  };

  const stop = (): void => {
    discard();
    if (state.value === "waiting") report.value = {} as T;
    state.value = "stopped";
  };

  onMounted(() => watch(request, restart, { immediate: true }));
  onBeforeUnmount(discard);
  return { report, state, stop, restart };
}
