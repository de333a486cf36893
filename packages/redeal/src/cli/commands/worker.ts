import { startWorker } from "@redeal/bullmq";
import { show } from "@redeal/core";
import { INTERVALS, MODELS, SCHEMES, STATISTICS } from "../catalogue.js";
import { usage } from "../exit.js";
import { tell } from "../failure.js";
import type { Flags } from "../flags.js";
import { locate } from "../modules.js";

/** The packages whose tasks and plugins have no name of their own on the command line. */
const UNNAMED = ["compare", "coverage", "oob"];

/** `redeal worker`. */
export async function worker(modules: readonly string[], flags: Flags & { redis: string }): Promise<void> {
  const named = [STATISTICS, INTERVALS, MODELS, SCHEMES].flatMap((entries) => Object.values<{ from: string }>(entries));
  const builtIn = new Set([...named.map(({ from }) => from), ...UNNAMED].map((name) => `@redeal/${name}`));
  const own = modules.map((name) => {
    const url = locate(name);
    if (url === undefined) throw usage(`There is no package or file ${show(name)} here. Check its spelling.`);
    return url;
  });
  const { ORIGIN } = await import("../compared.js");
  const { redis, queue, workers: concurrency } = flags;
  const onError = ({ code, message }: { code: string; message: string }): void => tell(`${message} (${code})`);
  const running = await startWorker({ redis, queue, concurrency, plugins: [...builtIn, ORIGIN.url, ...own], onError });
  // Once only, so that a second signal ends the process at once.
  const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
  const threads = `${running.concurrency} thread${running.concurrency === 1 ? "" : "s"}`;
  tell(`Serving the queue ${show(queue ?? "redeal")} on ${threads}. Stop with Ctrl-C.`);
  await stopped;
  await running.close();
}
