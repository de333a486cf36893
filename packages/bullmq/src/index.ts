/**
 * A BullMQ cluster as an executor: {@link bullmq} in the program, and {@link startWorker} on each machine.
 * @module
 */
export { type BullmqOptions, bullmq } from "./executor.js";
export type { ClusterOptions } from "./options.js";
export { type ClusterWorker, startWorker, type WorkerOptions } from "./worker.js";
