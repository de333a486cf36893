import { onBeforeUnmount, onMounted, type ShallowRef, shallowRef, watch } from "vue";
import type { Output, Report, Request } from "./requests.js";

/** Milliseconds without a change before work starts, so that typing does not start a job for each key. */
const QUIET = 200;

export interface Job {
  /** What the worker has said about the latest request. Until it speaks, this is about the one before. */
  readonly report: ShallowRef<Report>;
  /** The latest result. It stays while the next is worked out, so that the page does not jump. */
  readonly output: ShallowRef<Output | undefined>;
  readonly state: ShallowRef<"waiting" | "running" | "stopped" | "finished">;
  stop(): void;
  restart(): void;
}

/** Runs `request` in a Web Worker while the component is mounted, and again whenever it changes. */
export function useJob(request: () => Request): Job {
  const report = shallowRef<Report>({});
  const output = shallowRef<Output>();
  const state: Job["state"] = shallowRef("waiting");
  let worker: Worker | undefined;
  let busy = false;
  let timer: ReturnType<typeof setTimeout> | undefined;

  // Ending the worker stops any computation at once, and drops its messages that are on the way.
  const discard = (): void => {
    clearTimeout(timer);
    worker?.terminate();
    [worker, busy] = [undefined, false];
  };

  const receive = (more: Report): void => {
    report.value = state.value === "waiting" ? more : { ...report.value, ...more };
    if (more.output || more.error) output.value = more.output;
    busy = !more.finished;
    state.value = busy ? "running" : "finished";
  };

  const start = (): void => {
    worker ??= new Worker(new URL("./worker.ts", import.meta.url), { type: "module" });
    worker.onmessage = ({ data }: MessageEvent<Report>) => receive(data);
    worker.onerror = () => {
      receive({
        finished: true,
        error: { message: "The playground's worker could not start. Reload the page.", remedies: [] },
      });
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
    if (state.value === "finished") return;
    discard();
    if (state.value === "waiting") report.value = {};
    state.value = "stopped";
  };

  onMounted(() => watch(request, restart, { immediate: true }));
  onBeforeUnmount(discard);
  return { report, output, state, stop, restart };
}
