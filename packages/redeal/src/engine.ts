/**
 * The machinery under core, for whole jobs, executors and intervals with a pass of their own.
 * @module
 */
export * from "@redeal/core/engine";
