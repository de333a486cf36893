/**
 * Reads tables from text, also in a browser.
 * @module
 */
export * from "@redeal/io/text";
