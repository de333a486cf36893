/**
 * Re-exports `@redeal/adapters/simple-statistics`.
 * @module
 */
export * from "@redeal/adapters/simple-statistics";
