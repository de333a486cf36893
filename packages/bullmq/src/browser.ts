// What a bundle for the browser gets in place of index.ts: the same names, and nothing from Node.
import { RedealError } from "@redeal/core";

/** Throws `UNSUPPORTED`: a browser cannot reach Redis. */
export function bullmq(): never {
  throw new RedealError("UNSUPPORTED", "BullMQ needs Node. In a browser, use webWorkers() from @redeal/workers/web.");
}

/** Rejects as {@link bullmq} throws. */
export async function startWorker(): Promise<never> {
  return bullmq();
}
