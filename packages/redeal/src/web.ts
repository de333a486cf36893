/**
 * Runs on a browser's Web Workers.
 * @module
 */
export * from "@redeal/workers/web";
