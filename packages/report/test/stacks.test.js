import { plotSvg } from "@redeal/report/plots";
import { parseHTML } from "linkedom";
import { auto, coverage, mean, percentile } from "redeal";
import { expect, test } from "vitest";

// A sample with no events gives the percentile interval [0, 0]: a miss with no width.
const interval = { auto: auto(), percentile: percentile() };
const study = coverage({ statistic: mean(), population: "bernoulli(0.05)", n: 20, trials: 60, interval, seed: 1 });
const drawn = (kind) => parseHTML(plotSvg(study, { kind })).document;

test("the methods' stacks share an axis, and every miss has a dot", () => {
  const stack = drawn("stack");
  const axes = [...stack.querySelectorAll('[aria-label="x-axis tick label"]')].map(({ innerHTML }) => innerHTML);
  expect(axes).toEqual([axes[0], axes[0]]);
  const misses = study.rows.reduce((sum, row) => sum + row.truthAbove + row.truthBelow, 0);
  expect(study.rows[1].intervals()).toContainEqual(expect.objectContaining({ lower: 0, upper: 0 }));
  expect(stack.querySelectorAll("circle")).toHaveLength(misses);
});

test("the plot of coverage gives each method's width", () => {
  const labels = [...drawn("forest").querySelectorAll("text")].map(({ textContent }) => textContent);
  for (const { medianWidth } of study.rows) expect(labels.join()).toContain(`%, width ${medianWidth.toPrecision(3)}`);
});
