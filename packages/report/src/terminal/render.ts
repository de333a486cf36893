import type { Block, Summary } from "../document.js";
import { plain, wrap } from "../text.js";
import { drawHistogram } from "./drawing.js";
import { type Paint, paintOf } from "./paint.js";
import { drawTable } from "./table.js";

/** Prose is hard to read in longer lines than this, and a histogram gains nothing. */
const [LONGEST_LINE, WIDEST_HISTOGRAM] = [100, 60];

const prose = (text: string, width: number): string[] => wrap(plain(text), Math.min(width, LONGEST_LINE));

function linesOf(block: Block, width: number, paint: Paint): string[] {
  switch (block.kind) {
    case "heading":
    case "verdict":
      return prose(block.text, width).map(paint.bold);
    case "sentence":
      return prose(block.text, width);
    case "notes":
      return block.notes.flatMap(({ code, message }) =>
        prose(`${message} (${code})`, width - 2).map((line, i) => `${i === 0 ? paint.warn("!") : " "} ${line}`),
      );
    case "table":
      return drawTable(block, width, paint);
    case "figure":
      if (block.extra || block.figure.kind !== "distribution") return [];
      return drawHistogram(block.figure.panels[0], Math.min(width, WIDEST_HISTOGRAM), paint);
  }
}

/** A summary for a terminal of `width` columns. */
export function renderTerminal(summary: Summary, width: number, color: boolean): string {
  const { title, subtitle, findings, meaning, blocks, seed } = summary;
  const paint = paintOf(color);
  const parts = [
    [...prose(title, width).map(paint.bold), ...prose(`${subtitle}, seed ${seed}`, width).map(paint.dim)],
    [...findings.flatMap((text) => prose(text, width)).map(paint.bold), ...prose(meaning, width)],
    ...blocks.map((block) => linesOf(block, width, paint)),
  ];
  const paragraphs = parts.filter((lines) => lines.length > 0).map((lines) => lines.join("\n"));
  return `${paragraphs.join("\n\n")}\n`;
}
