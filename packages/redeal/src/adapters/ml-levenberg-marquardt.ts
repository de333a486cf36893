/**
 * Re-exports `@redeal/adapters/ml-levenberg-marquardt`.
 * @module
 */
export * from "@redeal/adapters/ml-levenberg-marquardt";
