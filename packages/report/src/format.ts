import { checkChoice, checkInteger, checkOptions } from "@redeal/core";
import { renderCsv } from "./csv.js";
import { DESCRIBE_OPTIONS, describe, resultOf } from "./describe/describe.js";
import { renderMarkdown } from "./markdown.js";
import type { DescribeOptions, Reportable } from "./results.js";
import { renderTerminal } from "./terminal/render.js";
import { plain } from "./text.js";

/** The formats of {@link formatResult}. */
export const FORMATS = ["table", "json", "csv", "markdown"] as const;

/** One of {@link FORMATS}. */
export type Format = (typeof FORMATS)[number];

/** How to write a result. */
export interface FormatOptions extends DescribeOptions {
  /** Default: `"table"`, for a terminal. */
  readonly format?: Format;
  /** The terminal's columns; under 30 counts as 30. Default: 80. */
  readonly width?: number;
  /** Whether the table may hold colour codes. Default: false. */
  readonly color?: boolean;
}

const NARROWEST = 30;

/** A result as text that ends in a newline. Whatever its names hold, they stay text. */
export function formatResult(result: Reportable, options: FormatOptions = {}): string {
  checkOptions("formatResult()", options, ["format", "width", "color", ...DESCRIBE_OPTIONS]);
  const { format = "table", width = 80, color = false } = options;
  const summary = describe(result, options);
  switch (checkChoice("format", format, FORMATS)) {
    case "table":
      return renderTerminal(summary, Math.max(NARROWEST, checkInteger("width", width, 1)), color);
    case "markdown":
      return renderMarkdown(summary);
    case "csv":
      return renderCsv(summary.records);
    case "json":
      // JSON leaves C1 and bidi controls as they are. Their escapes parse back to the same names.
      return `${JSON.stringify(resultOf(result, options), null, 2).replace(/[^\n]+/g, plain)}\n`;
  }
}
