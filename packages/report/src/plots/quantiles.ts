import * as Plot from "@observablehq/plot";
import { Distribution } from "@redeal/core";
import { normalQuantile } from "@redeal/distributions";
import type { Quantiles } from "../document.js";
import { domainOf } from "../scales.js";
import { axisAcross, axisUp, COLORS, type Drawing, grid, type Panel } from "./theme.js";

/** Dots nearer than this along the normal axis would overlap, so only the first is drawn. */
const LEAST_STEP = 0.05;

/** Sorted values at their normal scores: all of them in the tails, and fewer in the middle. */
function dotsOf(sorted: Float64Array): [number, number][] {
  const scoreOf = (rank: number): number => normalQuantile((rank + 0.5) / sorted.length);
  const dots: [number, number][] = [];
  for (let rank = 0; rank < sorted.length / 2; ) {
    const z = scoreOf(rank);
    dots.push([z, sorted[rank]], [-z, sorted[sorted.length - 1 - rank]]);
    // The ranks in a step are about its length times the normal density.
    rank += Math.ceil((LEAST_STEP * sorted.length * Math.exp((-z * z) / 2)) / Math.sqrt(2 * Math.PI));
  }
  return dots;
}

function panelOf({ name, values }: Quantiles["panels"][number]): Panel {
  const all = Float64Array.from(values());
  const sorted = all.filter((value) => !Number.isNaN(value)).sort();
  const finite = sorted.filter(Number.isFinite);
  const { mean, sd } = new Distribution(finite);
  // An infinite replicate keeps its rank, and has no place on the axis.
  const dots = dotsOf(sorted).filter(([, value]) => Number.isFinite(value));
  const across = domainOf(dots.map(([z]) => z));
  const line = across.map((z) => [z, mean + z * sd]).filter(([, value]) => Number.isFinite(value));
  const y = axisUp(domainOf([...dots, ...line].map(([, value]) => value)));
  return {
    name: finite.length < all.length ? `${name} (${all.length - finite.length} not finite)` : name,
    plot(width) {
      const x = axisAcross(across, width - y.margin);
      return {
        height: Math.round(Math.min(340, 0.75 * width)),
        marginTop: 8,
        marginBottom: 42,
        marginLeft: y.margin,
        marginRight: x.margin,
        x: { ...x.scale, inset: 6, label: "normal quantile", labelAnchor: "center", labelArrow: false },
        y: { ...y.scale, inset: 6 },
        marks: [
          grid("y", y.scale),
          Plot.line(line, { strokeDasharray: "4 3", strokeWidth: 1 }),
          Plot.dot(dots, { r: 2, fill: COLORS.accent }),
        ],
      };
    },
  };
}

/** Each term's replicates against a normal distribution's quantiles. */
export const drawQuantiles = ({ panels }: Quantiles): Drawing => ({ legend: [], panels: panels.map(panelOf) });
