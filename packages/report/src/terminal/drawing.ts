import type { Span } from "../digits.js";
import type { Spread } from "../document.js";
import { along, type Domain, histogramOf, within } from "../scales.js";
import { largest } from "../text.js";
import { logTicksOf, ticksOf } from "../ticks.js";
import type { Paint } from "./paint.js";

const BLOCKS = " ▁▂▃▄▅▆▇█";
const HISTOGRAM_ROWS = 4;

const cellOf = (domain: Domain, value: number, width: number): number =>
  Math.min(width - 1, Math.max(0, Math.floor(along(domain, value) * width)));

/** An interval in `width` characters. It touches the reference line only if it holds the reference. */
export function drawBar({ estimate, lower, upper }: Span, domain: Domain, width: number, reference?: number): string {
  const cells = new Array<string>(width).fill(" ");
  const line = within(domain, reference) ? cellOf(domain, reference, width) : undefined;
  let [first, last] = [0, width - 1];
  if (line !== undefined && reference !== undefined) {
    cells[line] = "│";
    if (lower > reference) first = Math.min(last, line + 1);
    if (upper < reference) last = Math.max(0, line - 1);
  }
  const [from, to, dot] = [lower, upper, estimate].map((value) =>
    Math.min(last, Math.max(first, cellOf(domain, value, width))),
  );
  for (let i = from; i <= to; i++) cells[i] = i === line ? "┼" : "─";
  if (lower < domain[0]) cells[from] = "←";
  if (upper > domain[1]) cells[to] = "→";
  if (within(domain, estimate)) cells[dot] = "●";
  return cells.join("");
}

/** The numbers along an axis, each centred on its place. */
export function drawAxis(domain: Domain, width: number, logarithmic = false): string {
  let line = "";
  for (const [value, label] of (logarithmic ? logTicksOf : ticksOf)(domain, width)) {
    const centred = cellOf(domain, value, width) - Math.floor(label.length / 2);
    const start = Math.min(width - label.length, Math.max(0, centred));
    if (start > line.length || (line === "" && start === 0)) line = line.padEnd(start) + label;
  }
  return line;
}

/** A histogram over its first interval and an axis. Nothing, where all the values are the same. */
export function drawHistogram(panel: Spread, width: number, paint: Paint): string[] {
  const { domain, counts } = histogramOf(panel, width - 2);
  if (counts.filter((count) => count > 0).length < 2) return [];
  const size = counts.length * Math.floor(width / counts.length);
  const tallest = largest(counts);
  const heights = Array.from({ length: size }, (_, cell) => {
    const count = counts[Math.floor((cell * counts.length) / size)];
    return Math.ceil((8 * HISTOGRAM_ROWS * count) / tallest);
  });
  const rows = Array.from({ length: HISTOGRAM_ROWS }, (_, row) => {
    const floor = 8 * (HISTOGRAM_ROWS - 1 - row);
    return heights.map((height) => BLOCKS[Math.min(8, Math.max(0, height - floor))]).join("");
  });
  return [
    ...rows.map((row) => paint.dim(row.trimEnd())),
    paint.accent(drawBar(panel.bars[0], domain, size, panel.reference).trimEnd()),
    paint.dim(drawAxis(domain, size)),
  ];
}
