import { startWorker } from "@redeal/bullmq";
import { type RedealError, show } from "@redeal/core";
import { PACKAGES } from "../built-in.js";
import { usage } from "../exit.js";
import { tell } from "../failure.js";
import type { Flags } from "../flags.js";
import { locate } from "../modules.js";
import { inFlags } from "../voice.js";

/** The packages whose tasks and plugins have no name of their own on the command line. */
const UNNAMED = ["compare", "coverage", "oob", "rank"];

/** `redeal worker`. */
export async function worker(modules: readonly string[], flags: Flags & { redis: string }): Promise<void> {
  const builtIn = new Set([...Object.values(PACKAGES).flat(), ...UNNAMED].map((name) => `@redeal/${name}`));
  const own = modules.map((name) => {
    const url = locate(name);
    if (url === undefined) throw usage(`There is no package or file ${show(name)} here. Check its spelling.`);
    return url;
  });
  const { ORIGIN } = await import("../compared.js");
  const { redis, queue, workers: concurrency } = flags;
  const onError = async ({ code, parts }: RedealError): Promise<void> => tell(`${await inFlags(parts)} (${code})`);
  const running = await startWorker({ redis, queue, concurrency, plugins: [...builtIn, ORIGIN.url, ...own], onError });
  // Once only, so that a second signal ends the process at once.
  const stopped = new Promise((stop) => process.once("SIGINT", stop).once("SIGTERM", stop));
  const threads = `${running.concurrency} thread${running.concurrency === 1 ? "" : "s"}`;
  tell(`Serving the queue ${show(queue ?? "redeal")} on ${threads}. Stop with Ctrl-C.`);
  await stopped;
  await running.close();
}
