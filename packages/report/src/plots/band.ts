import * as Plot from "@observablehq/plot";
import type { Band, BandPoint } from "../document.js";
import { domainOf } from "../scales.js";
import { axisAcross, axisUp, COLORS, clamp, type Drawing, fit, grid } from "./theme.js";

/** A fitted curve in its bands, over the data. */
export function drawBand({ axes, points, data }: Band): Drawing {
  const predictions = points.flatMap(({ x, prediction }) => (prediction ? [{ x, ...prediction }] : []));
  const across = domainOf([...points.map(({ x }) => x), ...data.map(([x]) => x)]);
  const ends = [...points, ...predictions].flatMap(({ lower, upper }) => [lower, upper]);
  const up = domainOf([...ends, ...points.map(({ estimate }) => estimate), ...data.map(([, y]) => y)]);
  const area = {
    x: "x",
    y1: ({ lower }: BandPoint) => clamp(up, lower),
    y2: ({ upper }: BandPoint) => clamp(up, upper),
  };
  const legend = [
    ["fit", COLORS.accent],
    ["confidence band", COLORS.soft],
    ...(predictions.length > 0 ? [["band for a new row", COLORS.faint] as const] : []),
    ...(data.length > 0 ? [["data", COLORS.muted] as const] : []),
  ] as const;
  const plot = (width: number): Plot.PlotOptions & { height: number } => {
    const y = axisUp(up);
    const x = axisAcross(across, width - y.margin);
    return {
      height: Math.round(Math.min(380, 0.8 * width)),
      marginTop: 26,
      marginBottom: 44,
      marginLeft: Math.max(x.margin, y.margin),
      marginRight: x.margin,
      x: { ...x.scale, inset: 4, label: fit(axes.x, 0.75 * width, 1)[0], labelAnchor: "center", labelArrow: false },
      y: { ...y.scale, inset: 4, label: fit(axes.y, width - 8, 1)[0], labelArrow: false },
      marks: [
        grid("y", y.scale),
        Plot.areaY(predictions, { ...area, fill: COLORS.faint, fillOpacity: 0.85 }),
        Plot.areaY(points, { ...area, fill: COLORS.soft }),
        Plot.dot(data, { r: 2, fill: COLORS.muted, fillOpacity: 0.55 }),
        Plot.line(points, { x: "x", y: "estimate", stroke: COLORS.accent, strokeWidth: 2 }),
      ],
    };
  };
  return { legend, panels: [{ plot }] };
}
