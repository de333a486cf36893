/** Independent groups, pairs, and an interval for each group. */
import { accuracy, auc, type CompareOptions, f1, mean, median, quantile, sd, trimmedMean } from "redeal";
import { type Cell, type Entry, family, type Job, type Marks, type Textbook } from "../cell.js";
import { DIFFERENCE, secondGroup, versus } from "../jobs.js";
import {
  coin,
  contaminated,
  exponential,
  gamma,
  type Law,
  likert,
  lognormal,
  normal,
  revenue,
  stars,
} from "../laws.js";
import { arms, bivariate, type Population, rows } from "../populations.js";
import { groups, mapBounds } from "../textbook/basics.js";
import { katz, newcombe, newcombePaired, wilson } from "../textbook/counts.js";
import { fieller, fiellerApart, orderStatistics, student, yuen } from "../textbook/measurements.js";
import { RARE, UNBOUNDED } from "./marks.js";

const MEAN = mean("x");
const lessOne = (textbook: Textbook): Textbook => {
  return (data) => mapBounds(textbook(data), (end) => end - 1);
};
const byKatz: Textbook = (data) => katz(...groups(data));
const byFieller: Textbook = (data) => fiellerApart(...groups(data));
const RATES = versus(MEAN, (data) => newcombe(...groups(data)));

function gap(name: string, job: Job, a: Law, b: Law, sizes: number[], share = 0.5, marks?: Marks): Entry {
  return [name, arms(a, b, share), job, sizes, b.mean - a.mean, marks];
}

export const comparisons: Cell[] = family("compare", [
  gap("normal", DIFFERENCE, normal(), normal(1), [6, 10, 40]),
  gap("small-noisy-arm", DIFFERENCE, normal(), normal(1, 3), [40], 0.8),
  gap("lognormal", DIFFERENCE, lognormal(1), lognormal(1, 1.3), [40, 200]),
  gap("skewed-unequal", DIFFERENCE, exponential(), exponential(), [115], 100 / 115),
  gap("ratings", DIFFERENCE, likert, stars, [30]),
  gap("revenue5", DIFFERENCE, revenue(0.05), revenue(0.06), [1000]),
  gap("revenue1-unequal", DIFFERENCE, revenue(0.01), revenue(0.01), [2100], 20 / 21, RARE),
  gap("rates", RATES, coin(0.3), coin(0.5), [30, 200]),
  gap("rates-rare", RATES, coin(0.01), coin(0.025), [800]),
  gap("rates-unequal", RATES, coin(0.9), coin(0.8), [120], 5 / 6),
  ["risk-ratio", arms(coin(0.2), coin(0.3)), versus(MEAN, byKatz, { contrast: "ratio" }), [120], 1.5],
  ["rate-lift", arms(coin(0.04), coin(0.05)), versus(MEAN, lessOne(byKatz), { contrast: "lift" }), [1000], 0.25],
  ["mean-ratio", arms(gamma(4), gamma(5)), versus(MEAN, byFieller, { contrast: "ratio" }), [12, 60], 1.25],
  [
    "revenue-lift",
    arms(revenue(0.2), revenue(0.22)),
    versus(MEAN, lessOne(byFieller), { contrast: "lift" }),
    [400],
    0.1,
  ],
  [
    "weak-baseline",
    arms(normal(0.3), normal(1)),
    versus(MEAN, byFieller, { contrast: "ratio" }),
    [40],
    1 / 0.3,
    UNBOUNDED,
  ],
  ["median", arms(lognormal(0.6), lognormal(0.6, 1.2)), versus(median("x")), [30, 150], 0.2],
  ["p90", arms(exponential(), exponential(1.2)), versus(quantile(0.9, "x")), [400], 0.2 * Math.log(10)],
  [
    "trimmed",
    arms(contaminated, normal(0.5)),
    versus(trimmedMean(0.2, "x"), (d) => yuen(0.2, ...groups(d))),
    [40],
    0.5,
  ],
  ["sd-ratio", arms(normal(), normal(0, 1.5)), versus(sd("x"), undefined, { contrast: "ratio" }), [50], 1.5],
]);

const PAIR: CompareOptions = { paired: ["x", "y"] };
const MODELS: CompareOptions = {
  paired: [
    ["x", "label"],
    ["y", "label"],
  ],
};
const CHANGE = versus(mean(), ({ x, y }) => student(y.map((after, i) => after - x[i])), PAIR);
const FLIPS = versus(mean(), ({ x, y }) => newcombePaired(x, y), PAIR);
const SPEEDUP = versus(mean(), ({ x, y }) => fieller(y, x), { ...PAIR, contrast: "ratio" });
const LIFT = versus(
  mean(),
  lessOne(({ x, y }) => fieller(y, x)),
  { ...PAIR, contrast: "lift" },
);
const timings = bivariate(
  0.8,
  (z) => Math.exp(z / 2),
  (z) => 0.8 * Math.exp(z / 2),
);

/** Two models are both right, only the first is, or only the second, with these chances. */
function outcomes(both: number, first: number, second: number): Population {
  return rows((r) => {
    const u = r.uniform();
    return { x: Number(u < both + first), y: Number(u >= first && u < first + both + second) };
  });
}

/** Two models' outputs on the same items, whose errors are correlated. */
function twoModels(output: (score: number) => number): Population {
  return rows((r) => {
    const [label, shared] = [r.flip(0.35), 0.8 * r.normal()];
    const score = (skill: number): number => output(skill * (label - 0.5) + shared + 0.6 * r.normal());
    return { x: score(1.6), y: score(2.1), label };
  });
}

const guesses = twoModels((score) => Number(score > 0));
const byHits: Textbook = ({ x, y, label }) =>
  newcombePaired(
    x.map((guess, i) => Number(guess === label[i])),
    y.map((guess, i) => Number(guess === label[i])),
  );

export const pairs: Cell[] = family("paired", [
  [
    "normal",
    bivariate(
      0.7,
      (z) => z,
      (z) => z + 0.5,
    ),
    CHANGE,
    [4, 10, 40],
    0.5,
  ],
  ["timings", timings, CHANGE, [20], -0.2 * Math.exp(1 / 8)],
  ["ratings", bivariate(0.8, Math.round), CHANGE, [15], 0],
  ["flips", outcomes(0.6, 0.08, 0.17), FLIPS, [30, 200], 0.09],
  ["flips-few", outcomes(0.92, 0.01, 0.03), FLIPS, [150], 0.02],
  ["speedup", timings, SPEEDUP, [10], 0.8],
  ["lift", timings, LIFT, [60], -0.2],
  ["median", timings, versus(median(), undefined, PAIR), [50], -0.2],
  ["accuracy", guesses, versus(accuracy(), byHits, MODELS), [80]],
  ["f1", guesses, versus(f1(), undefined, MODELS), [100]],
  ["auc", twoModels((score) => score), versus(auc(), undefined, MODELS), [80]],
]);

export const byGroups: Cell[] = family("by", [
  ["mean", arms(normal(), normal(2, 3), 0.8), secondGroup(MEAN, student), [35], 2],
  ["mean-skewed", arms(normal(), gamma(2)), secondGroup(MEAN, student), [50], 2],
  ["median", arms(normal(), lognormal(1)), secondGroup(median("x"), (x) => orderStatistics(x, 0.5)), [70], 1],
  ["rate", arms(coin(0.5), coin(0.12), 0.7), secondGroup(MEAN, wilson), [150], 0.12],
]);

const ODDS = versus(MEAN, undefined, { contrast: "odds-ratio" });
const ADJUSTED = versus(MEAN, undefined, { adjust: "before", contrast: "lift" });

/** A user's level shows both before and after, and the treatment raises it by a tenth. */
const users = (level: Law): Population =>
  rows((r, i) => {
    const own = level.draw(r);
    return { before: own * gamma(16).draw(r), x: own * gamma(16).draw(r) * (i % 2 ? 1.1 : 1), g: i % 2 };
  });

export const experiments: Cell[] = family("experiment", [
  ["odds", arms(coin(0.3), coin(0.5)), ODDS, [80, 200], 7 / 3],
  ["odds-rare", arms(coin(0.02), coin(0.04)), ODDS, [1200, 3000], 49 / 24],
  ["adjusted", users(gamma(9)), ADJUSTED, [20, 60], 0.1],
  ["adjusted-skewed", users(lognormal(1)), ADJUSTED, [100, 300], 0.1],
]);
