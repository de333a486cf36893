// The same functions as plots.ts, with a DOM, which Node lacks.
import { parseHTML } from "linkedom";
import * as plots from "./plots.js";

const { document } = parseHTML("<!doctype html><html></html>");

export { PLOTS } from "./plots.js";

/** {@inheritDoc plots.plotSvg} */
export const plotSvg: typeof plots.plotSvg = (result, options) => plots.plotSvg(result, { document, ...options });

/** {@inheritDoc plots.reportHtml} */
export const reportHtml: typeof plots.reportHtml = (result, options) =>
  plots.reportHtml(result, { document, ...options });
