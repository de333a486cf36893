import * as Plot from "@observablehq/plot";
import { count, exact } from "../digits.js";
import type { Curves, Stacks, Trial } from "../document.js";
import { type Domain, domainOf } from "../scales.js";
import { axisAcross, axisUp, COLORS, clamp, type Drawing, grid, type Panel, pixelsOf, SERIES } from "./theme.js";

/** The sizes to label on a logarithmic axis: each that is clear of the one before. */
function sizeTicks(sizes: readonly number[], width: number): number[] {
  const perStep = width / Math.log(sizes[sizes.length - 1] / sizes[0]);
  const ticks = [sizes[0]];
  for (const size of sizes) {
    if (perStep * Math.log(size / ticks[ticks.length - 1]) > pixelsOf(count(size)) + 6) ticks.push(size);
  }
  return ticks;
}

/** Coverage against a size, with a line at the level asked for. */
export function drawCurves({ axis, level, panels }: Curves): Drawing {
  const all = panels.flatMap(({ points }) => points);
  const methods = [...new Set(all.map(({ name }) => name))];
  const colors = methods.map((_, i) => SERIES[i % SERIES.length]);
  const y = axisUp(domainOf([...all.map(({ lower }) => lower), 100 * Math.max(0, level - 0.05), 100]), "%");
  const sizes = [...new Set(all.map(({ x }) => x))].sort((a, b) => a - b);
  const at = { x: "x", y: "estimate" };
  const panelOf = ({ name, points }: Curves["panels"][number]): Panel => ({
    name,
    plot: (width) => ({
      height: Math.round(Math.min(320, 0.72 * width)),
      marginTop: 10,
      marginBottom: 42,
      marginLeft: y.margin,
      marginRight: pixelsOf(count(sizes[sizes.length - 1])) / 2,
      x: {
        type: "log",
        domain: [sizes[0], sizes[sizes.length - 1]],
        inset: 12,
        ticks: sizeTicks(sizes, width - y.margin - 48),
        tickFormat: count,
        label: axis,
        labelAnchor: "center",
        labelArrow: false,
      },
      y: { ...y.scale, insetBottom: 6 },
      marks: [
        grid("y", y.scale),
        Plot.ruleY([100 * level], { strokeDasharray: "4 3" }),
        ...methods.map((method, i) => {
          const own = points.filter((point) => point.name === method).sort((a, b) => a.x - b.x);
          return [
            Plot.ruleX(own, { x: "x", y1: "lower", y2: "upper", stroke: colors[i], strokeOpacity: 0.6 }),
            Plot.line(own, { ...at, stroke: colors[i], strokeWidth: 2 }),
            Plot.dot(own, { ...at, fill: colors[i], r: 3 }),
          ];
        }),
      ],
    }),
  });
  return { legend: methods.map((method, i) => [method, colors[i]]), panels: panels.map(panelOf) };
}

/** An axis for all but the wildest ends, which would flatten the rest. */
function bulkOf(truth: number, intervals: readonly Trial[]): Domain {
  const [lowers, uppers] = (["lower", "upper"] as const).map((end) =>
    Float64Array.from(intervals, (interval) => interval[end]).sort(),
  );
  const cut = Math.floor(intervals.length / 20);
  const [from, to] = domainOf([truth, lowers[cut], uppers[uppers.length - 1 - cut]]);
  const near = [...lowers, ...uppers].filter((end) => !Number.isFinite(end) || Math.abs(end - truth) <= to - from);
  return domainOf([from, to, ...near]);
}

/** Each trial's interval, with those that miss the truth marked. Panels with one truth share an axis. */
export function drawStacks({ panels }: Stacks): Drawing {
  const given = (stack: Stacks["panels"][number]): Trial[] =>
    stack.intervals().filter(({ outcome }) => outcome !== "refused");
  const panelOf = (stack: Stacks["panels"][number]): Panel => ({
    name: stack.name,
    plot(width) {
      const intervals = given(stack);
      const domain = bulkOf(stack.truth, panels.filter(({ truth }) => truth === stack.truth).flatMap(given));
      const { scale, margin } = axisAcross(domain, width);
      const lines = intervals.map(({ lower, upper, outcome }, y) => ({
        y,
        x1: clamp(domain, lower),
        x2: clamp(domain, upper),
        missed: outcome !== "covered",
      }));
      const style = { y: "y", x1: "x1", x2: "x2", strokeLinecap: "round", strokeWidth: 1.8 };
      const misses = lines.filter(({ missed }) => missed).length;
      const tally = `${misses} of ${lines.length} miss the truth, ${exact(stack.truth)}`;
      return {
        height: 54 + 3 * Math.max(10, lines.length),
        marginTop: 6,
        marginBottom: 42,
        marginLeft: margin,
        marginRight: margin,
        x: { ...scale, inset: 4, label: tally, labelAnchor: "center", labelArrow: false },
        y: { type: "linear", domain: [lines.length, -1], axis: null },
        marks: [
          Plot.ruleY(lines, { ...style, filter: ({ missed }) => !missed, stroke: COLORS.soft }),
          Plot.ruleY(lines, { ...style, filter: "missed", stroke: COLORS.alarm }),
          Plot.ruleX([stack.truth]),
          // A miss may have no width, lie off the axis or hide under the truth's line, so its nearer end gets a dot.
          Plot.dot(lines, {
            filter: "missed",
            x: ({ x1, x2 }) => clamp([x1, x2], stack.truth),
            y: "y",
            r: 2.5,
            fill: COLORS.alarm,
          }),
        ],
      };
    },
  });
  const legend = [
    ["holds the truth", COLORS.soft],
    ["misses it", COLORS.alarm],
  ] as const;
  return { legend, panels: panels.map(panelOf) };
}
