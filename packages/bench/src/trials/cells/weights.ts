/** Sampling weights, and statistics of several groups. */
import * as redeal from "redeal";
import { type Cell, family, type Job, type Textbook } from "../cell.js";
import { byHc3, outcome, single, slope, streamed, versus } from "../jobs.js";
import { clusters, type Population, rows, unequal } from "../populations.js";
import type { Source } from "../random.js";
import { around, average, critical, moment } from "../textbook/basics.js";
import { survey } from "../textbook/measurements.js";
import { jackknifeSlope } from "../textbook/regression.js";
import { rankOf } from "./custom.js";
import { RANK } from "./marks.js";

const { bootstrap, cluster, derive, mean, median } = redeal;
const WEIGHT = { weight: "w" };

/** A standard normal trait, drawn with too many high values, and the weight that undoes that. */
function tilted(random: Source): { z: number; w: number } {
  const z = 0.6 + random.normal();
  return { z, w: 100 * Math.exp(-0.6 * z) };
}

/** The weights are informative: without them, each of these estimates is biased. */
function surveyed(row: (z: number, random: Source, i: number) => Record<string, number>): Population {
  return rows((r, i) => {
    const { z, w } = tilted(r);
    return { ...row(z, r, i), w };
  });
}

const heights = surveyed((z, r) => ({ x: 0.6 * z + 0.8 * r.normal() }));
const incomes = surveyed((z, r) => ({ x: Math.exp(0.5 * z + 0.5 * r.normal()) }));
const answers = surveyed((z, r) => ({ x: r.flip(z > 0 ? 0.3 : 0.1) }));
const twoRegions = surveyed((z, r, i) => ({ x: (i % 2) * (0.5 + z) + r.normal(), g: i % 2 }));
const slopes = surveyed((z, r) => {
  const x = r.normal();
  return { x, y: (1 + 0.5 * z) * x + r.normal() };
});

// Four strata, with the same number of clusters drawn from each, though they hold 1, 2, 3 and 4 tenths of the people.
const households = clusters(unequal(6), (r, c) => {
  const [s, shared] = [c % 4, 0.5 * r.normal()];
  return () => ({ x: 0.5 * s + shared + r.normal(), s, w: s + 1 });
});

const MEAN = single(mean("x"), survey, WEIGHT);

export const weights: Cell[] = family("weights", [
  ["mean", heights, MEAN, [20, 150], 0],
  ["mean-skewed", incomes, MEAN, [80], Math.exp(0.25)],
  ["median", incomes, single(median("x"), undefined, WEIGHT), [100], 1],
  ["rate", answers, MEAN, [60, 300], 0.2],
  ["slope", slopes, slope(byHc3, WEIGHT), [80], 1],
  [
    "difference",
    twoRegions,
    versus(mean("x"), ({ x, g, w }) => jackknifeSlope([g], x, undefined, w), WEIGHT),
    [100],
    0.5,
  ],
  ["survey", households, single(mean("x"), survey, { ...WEIGHT, scheme: cluster("c", { strata: "s" }) }), [12, 40], 1],
  ["stream", heights, streamed(mean("x"), survey, WEIGHT), [200], 0],
]);

/** Groups of equal size, each with a mean `step` below the last. */
const ladder = (count: number, step: number): Population =>
  rows((r, i) => ({ x: r.normal() - step * (i % count), g: i % count }));

function ofGroupMeans(compute: (means: number[]) => number, textbook?: Textbook): Job {
  return {
    textbook,
    run: (data, options) => outcome(bootstrap(data, derive([redeal.byGroup("g", mean("x"))], compute), options)),
  };
}

const CONTRAST = [1, -0.5, -0.5];
const contrast = (means: number[]): number => means.reduce((sum, value, k) => sum + CONTRAST[k] * value, 0);

/** Welch's interval for a linear contrast, with Satterthwaite's degrees of freedom. */
const byWelch: Textbook = ({ x, g }) => {
  const parts = CONTRAST.map((_, k) => x.filter((_, i) => g[i] === k));
  const variances = parts.map((part, k) => (CONTRAST[k] ** 2 * moment(part)) / part.length);
  const variance = variances.reduce((sum, value) => sum + value);
  const df = variance ** 2 / variances.reduce((sum, value, k) => sum + value ** 2 / (parts[k].length - 1), 0);
  return around(contrast(parts.map(average)), critical(df) * Math.sqrt(variance));
};

export const groupings: Cell[] = family("groups", [
  ["rank-first-of-4", ladder(4, 0.05), ofGroupMeans(rankOf(0)), [120], 1, RANK],
  ["rank-second-of-5", ladder(5, 0.1), ofGroupMeans(rankOf(1)), [200], 2, RANK],
  ["contrast", ladder(3, 0.4), ofGroupMeans(contrast, byWelch), [24, 90], 0.6],
]);
