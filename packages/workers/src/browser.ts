// What a bundle for the browser gets in place of index.ts: the same public names, and nothing from Node.
import { RedealError } from "@redeal/core";

/** Throws `UNSUPPORTED`: a browser has no worker threads. */
export function workers(): never {
  throw new RedealError(
    "UNSUPPORTED",
    "workers() needs Node. In a browser, use webWorkers() from @redeal/workers/web.",
  );
}

/** Rejects with `UNSUPPORTED`: a bundle has no files to import. */
export async function fromModule(): Promise<never> {
  const remedy = "In a browser, mark the plugin with portable(), and pass its module to serve() in the worker.";
  throw new RedealError("UNSUPPORTED", `fromModule() needs Node. ${remedy}`);
}
