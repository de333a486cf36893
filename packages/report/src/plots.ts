/**
 * Results as SVG plots and HTML pages, drawn with Observable Plot.
 * @module
 */

import { checkChoice, checkInteger, checkOptions, list, RedealError } from "@redeal/core";
import { DESCRIBE_OPTIONS, describe } from "./describe/describe.js";
import { draw, PAGE_WIDTH } from "./plots/draw.js";
import { renderPage } from "./plots/page.js";
import type { DescribeOptions, Reportable } from "./results.js";

/** The plots of {@link plotSvg}. */
export const PLOTS = ["distribution", "forest", "oob", "band", "coverage", "stack"] as const;

/** One of {@link PLOTS}. */
export type PlotKind = (typeof PLOTS)[number];

/** What drawing needs. */
export interface DrawOptions extends DescribeOptions {
  /** The DOM to draw with. Default: the page's in a browser, and linkedom's in Node. */
  readonly document?: Document;
}

/** Which plot to draw. */
export interface PlotOptions extends DrawOptions {
  /** Default: the one that fits the result best. */
  readonly kind?: PlotKind;
  /** In pixels, from 280 to 4,000. Default: 720. */
  readonly width?: number;
}

/** What reproduces a report, besides the result's seed. */
export interface PageOptions extends DrawOptions {
  /** The version of redeal. */
  readonly version?: string;
  /** The command line, quoted for a shell and with its seed. */
  readonly command?: string;
}

function documentOf({ document = globalThis.document }: DrawOptions): Document {
  if (document) return document;
  throw new RedealError("INVALID_OPTION", "There is no DOM to draw with here. Draw on the page, or pass a document.");
}

/** A plot of a result, as a standalone SVG. Its size does not grow with the resamples. */
export function plotSvg(result: Reportable, options: PlotOptions = {}): string {
  checkOptions("plotSvg()", options, ["kind", "width", "document", ...DESCRIBE_OPTIONS]);
  const { kind, width = PAGE_WIDTH, title, source } = options;
  if (kind !== undefined) checkChoice("kind", kind, PLOTS);
  const { plots: figures, blocks } = describe(result, options);
  const figure = figures.find((other) => kind === undefined || other.kind === kind);
  if (!figure) {
    const kinds = [...new Set(figures.map((other) => other.kind))];
    throw new RedealError(
      "NO_PLOT",
      kinds.length > 0
        ? `This result has no ${kind} plot. Choose from ${list(kinds)}.`
        : "This result has nothing to plot.",
    );
  }
  const caption = source ? `Data: ${source}. ${figure.caption}` : figure.caption;
  const notes = blocks.flatMap((block) => (block.kind === "notes" ? block.notes : []));
  const svg = draw(
    { ...figure, title: title ?? figure.title, caption, notes },
    checkInteger("width", width, 280, 4000),
    documentOf(options),
  );
  return `${svg}\n`;
}

/** A result's tables, plots and diagnostics as one HTML page, which loads nothing and holds no script. */
export function reportHtml(result: Reportable, options: PageOptions = {}): string {
  checkOptions("reportHtml()", options, ["version", "command", "document", ...DESCRIBE_OPTIONS]);
  const origin = { Version: options.version && `redeal ${options.version}`, Command: options.command };
  return renderPage(describe(result, options), origin, documentOf(options));
}
