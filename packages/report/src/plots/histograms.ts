import * as Plot from "@observablehq/plot";
import type { Histograms, Spread } from "../document.js";
import { histogramOf, within } from "../scales.js";
import { largest } from "../text.js";
import { barMarks, type Label, labelMarks, type Placed } from "./bars.js";
import { axisAcross, COLORS, clamp, type Drawing, fitAll, LINE, type Panel, SERIES } from "./theme.js";

function panelOf(spread: Spread): Panel["plot"] {
  return (width) => {
    const { domain, start, step, counts } = histogramOf(spread, Math.round(16 + width / 20));
    const { scale, margin } = axisAcross(domain, width);
    const [{ estimate, lower, upper }] = spread.bars;
    const [ceiling, floor, tallest] = [6, Math.round(Math.min(210, 0.32 * width)), largest(counts)];
    const bins = counts.flatMap((size, i) => {
      const y2 = floor - Math.max(1, ((floor - ceiling) * size) / tallest);
      return size > 0 ? [{ x1: start + i * step, x2: start + (i + 1) * step, y2 }] : [];
    });

    const [labels, placed]: [Label[], Placed[]] = [[], []];
    let top = floor + 26;
    const texts = fitAll(
      spread.bars.map(({ name, label }) => `${name}: ${label}`),
      width,
      3,
    );
    for (const [i, bar] of spread.bars.entries()) {
      const lines = texts[i];
      placed.push({ ...bar, y: top + 8, color: i === 0 ? COLORS.accent : SERIES[i % SERIES.length] });
      labels.push({ lines, y: top + 16 + (LINE * lines.length) / 2 });
      top += 20 + LINE * lines.length;
    }

    const rule = (x: number, style: Plot.RuleXOptions): Plot.Markish => Plot.ruleX([x], { y1: 0, y2: floor, ...style });
    const shade = { x1: () => clamp(domain, lower), x2: () => clamp(domain, upper), y1: 0, y2: floor };
    return {
      height: top,
      marginTop: 0,
      marginBottom: top - floor,
      marginLeft: margin,
      marginRight: margin,
      x: scale,
      y: { type: "identity", axis: null },
      marks: [
        Plot.rect([0], { ...shade, fill: COLORS.faint }),
        Plot.rect(bins, {
          x1: "x1",
          x2: "x2",
          y1: floor,
          y2: "y2",
          fill: COLORS.soft,
          insetLeft: 0.4,
          insetRight: 0.4,
        }),
        Plot.ruleY([floor], { stroke: COLORS.quiet }),
        within(domain, spread.reference) ? rule(spread.reference, { strokeDasharray: "3 3" }) : null,
        within(domain, estimate) ? rule(estimate, { stroke: COLORS.accent, strokeWidth: 2 }) : null,
        ...barMarks(placed, domain),
        labelMarks(labels, { frameAnchor: "middle", fill: COLORS.muted }),
      ],
    };
  };
}

/** A histogram for each panel, over its intervals. */
export function drawHistograms({ panels }: Histograms): Drawing {
  return {
    legend: [],
    panels: panels.map((spread) => ({ name: spread.name || undefined, plot: panelOf(spread) })),
  };
}
