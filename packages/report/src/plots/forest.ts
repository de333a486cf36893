import * as Plot from "@observablehq/plot";
import type { Forest } from "../document.js";
import { type ForestLayout, layOutForest, within } from "../scales.js";
import { largest } from "../text.js";
import { barMarks, type Label, labelMarks, type Placed } from "./bars.js";
import { axisAcross, COLORS, type Drawing, fit, fitAll, grid, LINE, type Panel, pixelsOf } from "./theme.js";

const GAP = 14;
/** With less room than this between the names and the numbers, both go above their bar. */
const NARROWEST_BARS = 220;

function panelOf({ domain, bars, reference, logarithmic }: ForestLayout, keyed: boolean): Panel["plot"] {
  const given = bars.map(({ name }) => name);
  return (width) => {
    const numbersWidth = largest(bars.map(({ label }) => pixelsOf(label))) + GAP;
    const beside = fitAll(given, 0.32 * width);
    const namesWidth = largest(beside.flat().map(pixelsOf)) + GAP;
    const abreast = width - namesWidth - numbersWidth >= NARROWEST_BARS;
    const { scale, margin } = axisAcross(domain, abreast ? width - namesWidth - numbersWidth : width, logarithmic);
    const shown = abreast ? beside : fitAll(given, width);
    const [marginLeft, marginRight] = [namesWidth, numbersWidth].map((own) => Math.max(margin, abreast ? own : 0));

    const [names, numbers, placed]: [Label[], Label[], Placed[]] = [[], [], []];
    const edges = [0];
    let top = 0;
    for (const [i, bar] of bars.entries()) {
      const lines = shown[i];
      const figures = fit(bar.label, width, 3);
      const middle = top + 4 + (LINE * lines.length) / 2;
      const below = abreast || largest(lines.map(pixelsOf)) + numbersWidth <= width ? 0 : figures.length;
      top += LINE * (lines.length + below) + (abreast ? 9 : 26);
      edges.push(top);
      names.push({ lines, y: middle });
      numbers.push({ lines: figures, y: middle + (below && (LINE * (lines.length + below)) / 2) });
      placed.push({
        ...bar,
        y: abreast ? middle : top - 11,
        color: bar.marked || !keyed ? COLORS.accent : COLORS.quiet,
      });
    }
    const stripes = bars.flatMap((_, i) => (i % 2 === 0 ? [[edges[i], edges[i + 1]]] : []));
    // Where the text is above the bars, the reference line breaks for it.
    const strokes = abreast ? [[0, top]] : placed.map(({ y }) => [y - 8, y + 8]);
    const marginBottom = 26;
    return {
      height: top + marginBottom,
      marginTop: 0,
      marginLeft,
      marginRight,
      marginBottom,
      x: { ...scale, inset: 6 },
      y: { type: "identity", axis: null },
      marks: [
        Plot.rect(stripes, {
          y1: "0",
          y2: "1",
          insetLeft: -marginLeft - 4,
          insetRight: -marginRight - 4,
          fill: COLORS.stripe,
        }),
        abreast ? grid("x", scale) : null,
        within(domain, reference) ? Plot.ruleX(strokes, { x: () => reference, y1: "0", y2: "1" }) : null,
        ...barMarks(placed, domain),
        labelMarks(names, { frameAnchor: "left", dx: -marginLeft }),
        labelMarks(numbers, { frameAnchor: "right", dx: marginRight, fill: COLORS.muted, fontVariant: "tabular-nums" }),
      ],
    };
  };
}

/** A forest plot. */
export function drawForest(forest: Forest): Drawing {
  const layout = layOutForest(forest);
  const { domain, bars, reference, logarithmic } = layout;
  const remarks = [
    logarithmic && "The scale is logarithmic, so that a half and a double are equally far from 1.",
    reference !== undefined && !within(domain, reference) && `The line at ${forest.reference} is off the scale.`,
    bars.some(({ lower, upper }) => lower < domain[0] || upper > domain[1]) &&
      "An arrow marks an end that is open or off the scale.",
  ];
  return {
    legend: forest.legend?.map((meaning, i) => [meaning, i === 0 ? COLORS.accent : COLORS.quiet]) ?? [],
    panels: [{ plot: panelOf(layout, forest.legend !== undefined) }],
    remark: remarks.filter(Boolean).join(" "),
  };
}
