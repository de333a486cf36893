import { auc, byGroup, cohensD, derive, mean, median, quantile, sd, trimmedMean } from "redeal";
import { family, type Textbook } from "../cell.js";
import { byWelch, DIFFERENCE, single, versus } from "../jobs.js";
import * as law from "../laws.js";
import { arms, bivariate, dataset, rows } from "../populations.js";
import { groups, mapBounds } from "../textbook/basics.js";
import { katz, newcombe, newcombePaired } from "../textbook/counts.js";
import { fiellerApart, student, yuen } from "../textbook/measurements.js";

const SPARSE = { conservative: "An arm often has no event, and its interval must allow for some." };
const STEPS = { conservative: "A rank moves in whole steps." };
const RATES = versus(mean("x"), (data) => newcombe(...groups(data)));
const RISK_RATIO = versus(mean("x"), (data) => katz(...groups(data)), { contrast: "ratio" });
const LIFT = versus(mean("x"), (data) => mapBounds(fiellerApart(...groups(data)), (end) => end - 1), {
  contrast: "lift",
});
const byPairs: Textbook = ({ x, y }) => student(y.map((value, i) => value - x[i]));
const PAIRED = versus(mean(), byPairs, { paired: ["x", "y"] });
const PAIRED_RATES = versus(mean(), ({ x, y }) => newcombePaired(x, y), { paired: ["x", "y"] });

const two = (name: string, a: law.Law, b: law.Law, share: number, sizes: number[], job = DIFFERENCE, marks = {}) =>
  [name, arms(a, b, share), job, sizes, b.mean - a.mean, marks] as const;

const rivals = rows((r, i) => {
  const [g, shared] = [i % 2, r.normal()];
  return { g, x: g + 0.8 * shared + 0.6 * r.normal(), y: 1.3 * g + 0.8 * shared + 0.6 * r.normal() };
});
const five = rows((r, i) => ({ g: i % 5, x: 0.1 * (i % 5) + r.normal() }));
const rankOfThird = derive([byGroup("g", mean("x"))], (all) => 1 + all.filter((other) => other > all[2]).length);

export const comparisons = family("compare", [
  two("normal", law.normal(), law.normal(1), 0.5, [6, 10, 24, 120]),
  two("unequal-spread", law.normal(), law.normal(1, 3), 0.75, [20, 80]),
  two("small-arm", law.normal(0, 2), law.normal(), 0.9, [50, 200]),
  two("exponential", law.exponential(), law.exponential(1.5), 0.5, [20, 100]),
  two("lognormal", law.lognormal(1), law.lognormal(1), 0.5, [40, 300]),
  two("lognormal-unequal", law.lognormal(1), law.lognormal(1), 0.8, [100, 400]),
  two("stars", law.stars, law.stars, 0.5, [30, 160]),
  two("contaminated", law.contaminated, law.normal(0.5), 0.5, [30, 100]),
  two("revenue", law.revenue(0.05), law.revenue(0.06), 0.5, [400, 2000]),
  two("revenue-small-arm", law.revenue(0.02), law.revenue(0.02), 0.9, [700, 2000], DIFFERENCE, SPARSE),
  two("rates", law.coin(0.3), law.coin(0.45), 0.5, [30, 200], RATES),
  two("rare-rates", law.coin(0.02), law.coin(0.04), 0.7, [400, 1500], RATES),
  two(
    "by-derive",
    law.gamma(3),
    law.gamma(4),
    0.5,
    [24, 70],
    single(
      derive([byGroup("g", mean("x"))], ([a, b]) => b - a),
      byWelch,
    ),
  ),
  ["risk-ratio", arms(law.coin(0.1), law.coin(0.2)), RISK_RATIO, [160, 600], 2],
  ["lift", arms(law.gamma(4), law.gamma(5)), LIFT, [20, 120], 0.25],
  ["lift-revenue", arms(law.revenue(0.1), law.revenue(0.12)), LIFT, [500, 2000], 0.2],
  ["medians", arms(law.lognormal(0.7), law.lognormal(0.7, 1.3)), versus(median("x")), [30, 160], 0.3],
  ["p90", arms(law.exponential(), law.exponential(1.2)), versus(quantile(0.9, "x")), [200, 800], 0.2 * Math.LN10],
  [
    "trimmed",
    arms(law.contaminated, law.normal(1)),
    versus(trimmedMean(0.2, "x"), (data) => yuen(0.2, ...groups(data))),
    [30, 80],
    1,
  ],
  ["sd-ratio", arms(law.normal(), law.normal(0, 2)), versus(sd("x"), undefined, { contrast: "ratio" }), [30, 120], 2],
  ["cohens-d", arms(law.normal(), law.normal(0.8)), single(cohensD("x", "g")), [14, 80], 0.8],
  ["teeth", dataset("toothgrowth", { x: "len", g: "vc" }), DIFFERENCE, [24, 60]],
  ["breaks", dataset("warpbreaks", { x: "breaks", g: "woolB" }), DIFFERENCE, [24, 54]],
  ["paired", bivariate(0.8), PAIRED, [4, 25], 0],
  ["paired-skewed", bivariate(0.7, (z) => Math.exp(z / 2)), PAIRED, [12, 70], 0],
  [
    "paired-rates",
    bivariate(
      0.8,
      (z) => Number(z > 0),
      (z) => Number(z > -0.25),
    ),
    PAIRED_RATES,
    [40, 300],
  ],
  ["paired-medians", bivariate(0.7), versus(median(), undefined, { paired: ["x", "y"] }), [30, 120], 0],
  [
    "paired-auc",
    rivals,
    versus(auc(), undefined, {
      paired: [
        ["x", "g"],
        ["y", "g"],
      ],
    }),
    [40, 160],
  ],
  ["rank", five, single(rankOfThird), [50, 200], 3, STEPS],
]);
