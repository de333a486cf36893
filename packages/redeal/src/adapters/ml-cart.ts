/**
 * Re-exports `@redeal/adapters/ml-cart`.
 * @module
 */
export * from "@redeal/adapters/ml-cart";
