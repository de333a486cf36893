/**
 * Results as SVG plots and HTML pages.
 * @module
 */
export * from "@redeal/report/plots";
