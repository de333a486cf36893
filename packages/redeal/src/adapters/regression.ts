/**
 * Re-exports `@redeal/adapters/regression`.
 * @module
 */
export * from "@redeal/adapters/regression";
