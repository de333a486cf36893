/**
 * The whole of core: every contract and helper that a plugin can use. Its `bootstrap` has no default interval.
 * @module
 */
export * from "@redeal/core";
