/**
 * Re-exports `@redeal/adapters/ml-regression-multivariate-linear`.
 * @module
 */
export * from "@redeal/adapters/ml-regression-multivariate-linear";
