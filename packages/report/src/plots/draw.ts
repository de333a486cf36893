import type { Figure } from "../document.js";
import { drawBand } from "./band.js";
import { drawCurves, drawStacks } from "./coverage.js";
import { drawForest } from "./forest.js";
import { frame } from "./frame.js";
import { drawHistograms } from "./histograms.js";
import { drawQuantiles } from "./quantiles.js";
import type { Drawing } from "./theme.js";

/** The width of a figure on a desktop page, in pixels. */
export const PAGE_WIDTH = 720;

function drawingOf(figure: Figure): Drawing {
  switch (figure.kind) {
    case "quantiles":
      return drawQuantiles(figure);
    case "forest":
    case "influence":
      return drawForest(figure);
    case "distribution":
    case "oob":
      return drawHistograms(figure);
    case "band":
      return drawBand(figure);
    case "coverage":
      return drawCurves(figure);
    case "stack":
      return drawStacks(figure);
  }
}

/** A figure as a standalone SVG. */
export function draw(figure: Figure, width: number, document: Document): string {
  return frame(figure, drawingOf(figure), width, document);
}
