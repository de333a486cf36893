/** `npm run error-trials`: measures the interval for prediction error. docs/guide/prediction-error.md has the figures. */
import { parseArgs } from "node:util";
import { compareModels, type ErrorInterval, isRedealError, percentile, regress } from "redeal";
import { Source } from "../random.js";
import { average, moment } from "../textbook/basics.js";
import { CASES, type Case } from "./cases.js";
import { predictorsOf, trueError } from "./truth.js";

const { values: flags } = parseArgs({
  options: {
    only: { type: "string", default: "" },
    trials: { type: "string", default: "400" },
    resamples: { type: "string", default: "99" },
  },
});

/** Fresh units for each one in the sample. The truth is then good to a tenth of a standard error. */
const FRESH = 100;
/** Trials take turns among so many sets of them, so that the luck of one does not pass for a bias. */
const POOLS = 5;

type Trial = ErrorInterval & { readonly truth: number };

function trialsOf([name, population, , sides, own]: Case, n: number): Trial[] {
  const pools = Array.from(
    { length: POOLS },
    (_, k) => population.whole?.() ?? population.draw(new Source(`${name}-${n} pool ${k}`), FRESH * n),
  );
  return Array.from({ length: Number(flags.trials) }, (_, seed) => seed).flatMap((seed) => {
    const data = population.draw(new Source(`${name}-${n}#${seed}`), n);
    // The coefficients' interval has no bearing on the error's, so they get the cheapest.
    const run = { resamples: Number(flags.resamples), seed, interval: percentile() };
    const options = { target: "y", predictors: predictorsOf(data), ...run, ...own };
    try {
      const both = sides.length > 1 ? compareModels(data, { ...options, models: [sides[0], sides[1]] }) : undefined;
      const fits = both?.models ?? [regress(data, { ...options, ...sides[0] })];
      const [first, second] = fits.map((fit, k) => trueError(sides[k], fit, data, pools[seed % POOLS]));
      const { interval } = both?.difference ?? fits[0].oob ?? {};
      return interval ? [{ ...interval, truth: both ? second - first : first }] : [];
    } catch (error) {
      if (isRedealError(error) && error.code === "SEPARATION") return [];
      throw error;
    }
  });
}

function cellsOf(trials: readonly Trial[], paired: boolean): string[] {
  const share = (test: (trial: Trial) => boolean): string =>
    ((100 * trials.filter(test).length) / trials.length).toFixed(1);
  const usual = average(Float64Array.from(trials, ({ truth }) => truth));
  const misses = Float64Array.from(trials, ({ estimate, truth }) => estimate - truth);
  const [spread, widths] = [Math.sqrt(moment(misses)), Float64Array.from(trials, (t) => t.upper - t.lower).sort()];
  return [
    String(trials.length),
    share(({ lower, upper, truth }) => lower <= truth && truth <= upper),
    share(({ lower, truth }) => truth < lower),
    share(({ upper, truth }) => truth > upper),
    share(({ lower, upper }) => lower <= usual && usual <= upper),
    (average(misses) / spread).toFixed(2),
    // Against an interval that knew the spread of the estimate about the truth.
    (widths[widths.length >> 1] / (2 * 1.96 * spread)).toFixed(2),
    paired ? share(({ lower, upper }) => lower > 0 || upper < 0) : "",
  ];
}

const print = (name: string, cells: readonly string[]): void =>
  console.log(name.padEnd(32) + cells.map((cell) => cell.padStart(9)).join(""));

print("case", ["trials", "this fit", "below", "above", "average", "bias", "width", "apart"]);
for (const each of CASES) {
  for (const n of each[2]) {
    const id = `${each[0]}-${n}`;
    if (new RegExp(flags.only).test(id)) print(id, cellsOf(trialsOf(each, n), each[3].length > 1));
  }
}
