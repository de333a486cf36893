/**
 * Re-exports `@redeal/adapters/tensorflow`.
 * @module
 */
export * from "@redeal/adapters/tensorflow";
