/**
 * Re-exports `@redeal/adapters/ml-regression-simple-linear`.
 * @module
 */
export * from "@redeal/adapters/ml-regression-simple-linear";
