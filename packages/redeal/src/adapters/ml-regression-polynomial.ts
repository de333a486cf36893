/**
 * Re-exports `@redeal/adapters/ml-regression-polynomial`.
 * @module
 */
export * from "@redeal/adapters/ml-regression-polynomial";
