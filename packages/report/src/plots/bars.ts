import * as Plot from "@observablehq/plot";
import type { Span } from "../digits.js";
import { type Domain, within } from "../scales.js";
import { COLORS, clamp, LINE, SIZE } from "./theme.js";

/** An interval at a height in pixels. */
export interface Placed extends Span {
  readonly y: number;
  readonly color: string;
}

/** Lines with a dot at the estimate, and an arrowhead where one is open or leaves the axis. */
export function barMarks(bars: readonly Placed[], domain: Domain): Plot.Markish[] {
  const color = { value: "color", scale: null };
  const arrows = (beyond: readonly Placed[], x: number, rotate: number): Plot.Markish =>
    Plot.dot(beyond, { x: () => x, y: "y", symbol: "triangle", rotate, r: 3.5, fill: color });
  const ends = { x1: (bar: Placed) => clamp(domain, bar.lower), x2: (bar: Placed) => clamp(domain, bar.upper) };
  const dots = bars.filter(({ estimate }) => within(domain, estimate));
  return [
    Plot.ruleY(bars, { y: "y", ...ends, stroke: color, strokeWidth: 2.5 }),
    arrows(
      bars.filter(({ lower }) => lower < domain[0]),
      domain[0],
      -90,
    ),
    arrows(
      bars.filter(({ upper }) => upper > domain[1]),
      domain[1],
      90,
    ),
    Plot.dot(dots, { x: "estimate", y: "y", r: 4.5, fill: color, stroke: COLORS.paper, strokeWidth: 1 }),
  ];
}

/** Lines of text about a height in pixels. */
export interface Label {
  readonly lines: readonly string[];
  readonly y: number;
}

/** Labels at one side of a plot's frame. */
export function labelMarks(labels: readonly Label[], options: Plot.TextOptions): Plot.Markish {
  const text = ({ lines }: Label): string => lines.join("\n");
  return Plot.text(labels, { y: "y", text, lineHeight: LINE / SIZE, ...options });
}
