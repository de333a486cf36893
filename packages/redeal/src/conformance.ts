/**
 * Checks a plugin against its contract.
 * @module
 */
export * from "@redeal/conformance";
