/**
 * Re-exports `@redeal/adapters/ml-regression-theil-sen`.
 * @module
 */
export * from "@redeal/adapters/ml-regression-theil-sen";
