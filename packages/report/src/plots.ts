/**
 * Results as SVG plots and HTML pages, drawn with Observable Plot.
 * @module
 */

import { checkBoolean, checkChoice, checkInteger, checkOptions, isRedealError, list, RedealError } from "@redeal/core";
import { influenceOf, quantilesOf } from "./describe/checks.js";
import { DESCRIBE_OPTIONS, describe } from "./describe/describe.js";
import type { Block } from "./document.js";
import { behindOf } from "./influence.js";
import { draw, PAGE_WIDTH } from "./plots/draw.js";
import { renderPage } from "./plots/page.js";
import type { CheckOptions, DescribeOptions, Reportable } from "./results.js";

/** The plots of {@link plotSvg}. */
export const PLOTS = ["distribution", "forest", "oob", "band", "coverage", "stack", "influence", "quantiles"] as const;

/** One of {@link PLOTS}. */
export type PlotKind = (typeof PLOTS)[number];

/** What drawing needs. */
export interface DrawOptions extends DescribeOptions, CheckOptions {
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

/** What a page adds, and what reproduces it besides the result's seed. */
export interface PageOptions extends DrawOptions {
  /** Adds the influence plot and the normal quantile plot. The first replays the resamples. Default: false. */
  readonly checks?: boolean;
  /** The version of redeal. */
  readonly version?: string;
  /** The command line, quoted for a shell and with its seed. */
  readonly command?: string;
}

const DRAW_OPTIONS = ["document", "term", "nameRow", ...DESCRIBE_OPTIONS];
const CHECKS = { influence: influenceOf, quantiles: quantilesOf };

/** Each check as a figure, or else why the result has none. */
function checkBlocks(result: Reportable, options: CheckOptions): Block[] {
  const blocks = Object.values(CHECKS).map((figureOf): Block => {
    try {
      return { kind: "figure", figure: figureOf(result, options) };
    } catch (error) {
      if (!isRedealError(error) || error.code !== "NO_PLOT") throw error;
      return { kind: "sentence", text: error.message };
    }
  });
  return [{ kind: "heading", text: "Checks on the resamples" }, ...blocks];
}

function documentOf({ document = globalThis.document }: DrawOptions): Document {
  if (document) return document;
  throw new RedealError("INVALID_OPTION", "There is no DOM to draw with here. Draw on the page, or pass a document.");
}

/** A plot of a result, as a standalone SVG. Its size does not grow with the resamples. */
export function plotSvg(result: Reportable, options: PlotOptions = {}): string {
  checkOptions("plotSvg()", options, ["kind", "width", ...DRAW_OPTIONS]);
  const { kind, width = PAGE_WIDTH, title, source } = options;
  if (kind !== undefined) checkChoice("kind", kind, PLOTS);
  const { plots: figures, blocks } = describe(result, options);
  const figure =
    kind === "influence" || kind === "quantiles"
      ? CHECKS[kind](result, options)
      : figures.find((other) => kind === undefined || other.kind === kind);
  if (!figure) {
    const kinds = [...new Set(figures.map((other) => other.kind)), ...(behindOf(result) ? Object.keys(CHECKS) : [])];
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
  checkOptions("reportHtml()", options, ["version", "command", "checks", ...DRAW_OPTIONS]);
  const origin = { Version: options.version && `redeal ${options.version}`, Command: options.command };
  const summary = describe(result, options);
  const checks = checkBoolean({ option: "checks" }, options.checks ?? false) ? checkBlocks(result, options) : [];
  return renderPage({ ...summary, blocks: [...summary.blocks, ...checks] }, origin, documentOf(options));
}
