/** `npm run band-trials`: how often a 95% prediction band holds a new observation, along a predictor that runs from 0 to 1. */
import { parseArgs } from "node:util";
import { normalCdf } from "@redeal/distributions";
import { regress } from "redeal";
import { rows } from "../populations.js";
import { Source } from "../random.js";

const { values: flags } = parseArgs({ options: { trials: { type: "string", default: "300" } } });
const trials = Number(flags.trials);
const AT = [0.05, 0.5, 0.95];

/** The standard deviation of the errors, the number of other predictors, and the sizes. */
const CASES: readonly [name: string, spread: (x: number) => number, others: number, sizes: number[]][] = [
  ["constant", () => 1, 0, [30, 100]],
  ["constant, 8 predictors", () => 1, 7, [100]],
  ["fan", (x) => 0.2 + x, 0, [50, 100, 400]],
  ["fan, 8 predictors", (x) => 0.2 + x, 7, [100, 400]],
  ["exponential", (x) => Math.exp(2 * x), 0, [100]],
  ["mild", (x) => 1 + x, 0, [100]],
  ["bow tie", (x) => 0.3 + 2 * Math.abs(x - 0.5), 0, [200]],
];

console.log(`${"case".padEnd(30)}coverage (width over the ideal) at ${AT.join(", ")}`);
for (const [name, spread, others, sizes] of CASES) {
  const more = (value: () => number) =>
    Object.fromEntries(Array.from({ length: others }, (_, j) => [`z${j}`, value()]));
  const population = rows((r) => {
    const x = r.uniform();
    return { x, ...more(() => r.normal()), y: 2 * x + spread(x) * r.normal() };
  });
  for (const n of sizes) {
    const [covered, widths] = [AT.map(() => 0), AT.map(() => 0)];
    for (let seed = 0; seed < trials; seed++) {
      const random = new Source(`${name}-${n}#${seed}`);
      const newRows = AT.map((x) => ({ x, ...more(() => random.normal()) }));
      const { predictions = [] } = regress(population.draw(random, n), { target: "y", newRows, resamples: 499, seed });
      for (const [k, { prediction: band = { lower: 0, upper: 0 } }] of predictions.entries()) {
        const [lower, upper] = [band.lower, band.upper].map((end) => (end - 2 * AT[k]) / spread(AT[k]));
        covered[k] += (100 * (normalCdf(upper) - normalCdf(lower))) / trials;
        widths[k] += (upper - lower) / (2 * 1.96) / trials;
      }
    }
    const cells = AT.map((_, k) => `${covered[k].toFixed(1)} (${widths[k].toFixed(2)})`.padEnd(14));
    console.log(`${name}, n = ${n}`.padEnd(34) + cells.join(""));
  }
}
