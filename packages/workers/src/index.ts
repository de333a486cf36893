/**
 * Worker threads as an executor. Web Workers are in `@redeal/workers/web`.
 * @module
 */
export { checkThreads, type Workers, type WorkersOptions } from "./executor.js";
export { fromModule, loadModule } from "./modules.js";
export { rewrite, withoutParts, withParts } from "./parts.js";
export type { Pool } from "./pool.js";
export { type Reply, readReply, replyWith } from "./reply.js";
export { readStamp, stamp, versionOf } from "./stamp.js";
export { threadPool, workers } from "./threads.js";
