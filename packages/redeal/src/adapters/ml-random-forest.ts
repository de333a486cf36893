/**
 * Re-exports `@redeal/adapters/ml-random-forest`.
 * @module
 */
export * from "@redeal/adapters/ml-random-forest";
