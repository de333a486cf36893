/**
 * Core: the contracts, and what a plugin is written with. Its `bootstrap` has no default interval.
 * @module
 */
export * from "@redeal/core";
