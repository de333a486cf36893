/**
 * `npm run fit [NAME…]`: sets each constant of the default, in turn, to its best value on the cells that it bears on.
 * It edits the source and builds it again for each value, and never sees the held half.
 */
import { execSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { CELLS } from "./cells/index.js";
import { measureAll } from "./pool.js";
import { MOST_WIDTH, summarize } from "./summary.js";

type Constant = readonly [name: string, file: string, values: readonly number[], cells: RegExp];

const SKEWED = /^(mean|regression)\/|^classic\/mean|^cluster\/mean|^weights\/mean|^compare\/(lognormal|revenue)/;
const SPREADS = /^(spread|classic)\/(sd|var)|-sd-/;
const [AUTO, SPREAD] = ["auto/src/constants.ts", "core/src/forms/known-traits.ts"];

const CONSTANTS: readonly Constant[] = [
  ["SKEW_PRIOR", AUTO, [2, 5, 10], SKEWED],
  ["LONGER", AUTO, [0.25, 0.5, 0.75], SKEWED],
  ["SHORTER", AUTO, [0.5, 0.7, 0.9], SKEWED],
  ["WORTH", AUTO, [3, 5, 10], /^association\/|pearson|^score\/auc|cohen/],
  ["HIDDEN_TAIL", SPREAD, [7, 10, 13], SPREADS],
  ["MOST_SKEW", SPREAD, [2, 3, 5], SPREADS],
  ["NORMAL_WORTH", SPREAD, [0.5, 1, 2], SPREADS],
  ["BINOMIAL_WORTH", "regression/src/logistic.ts", [50, 200, 1000], /^logistic\/(plain|rare|adjusted)/],
  ["COUNT_WORTH", "regression/src/poisson.ts", [5, 15, 50], /^counts\//],
];

/** One point of mean miss counts as much as this share of width. */
const PRICE = 0.4;

function set([name, file]: Constant, value: number): void {
  const path = new URL(`../../../${file}`, import.meta.url);
  writeFileSync(path, readFileSync(path, "utf8").replace(new RegExp(`(?<=const ${name} = )[\\d.]+`), String(value)));
  execSync("npm run build", { cwd: new URL(`../../../${file.split("/")[0]}`, import.meta.url), stdio: "ignore" });
}

async function lossOf([name, , , pattern]: Constant, value: number): Promise<number> {
  const cells = CELLS.filter(({ id, half }) => half !== "held" && pattern.test(id));
  const requests = cells.map(({ id }) => ({ id, options: { trials: 600, resamples: 99 } }));
  const found = await measureAll(requests, 2, () => {});
  const { miss, median, widest } = summarize(found);
  // Covering too little is the worse fault, so it counts twice.
  const shortfall = found.reduce((sum, { scores }) => sum + Math.max(0, 95 - 100 * scores.default.coverage), 0);
  const loss = widest > MOST_WIDTH ? Infinity : miss + shortfall / found.length + Math.log(median.mean) / PRICE;
  console.log(`${name} = ${value}: miss ${miss.toFixed(2)}, width ${median.mean.toFixed(3)}, loss ${loss.toFixed(3)}`);
  return loss;
}

const asked = process.argv.slice(2);
for (const constant of CONSTANTS.filter(([name]) => asked.length === 0 || asked.includes(name))) {
  const [, , values] = constant;
  const losses: number[] = [];
  for (const value of values) {
    set(constant, value);
    losses.push(await lossOf(constant, value));
  }
  set(constant, values[losses.indexOf(Math.min(...losses))]);
}
