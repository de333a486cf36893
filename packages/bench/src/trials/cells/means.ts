import { bayesian, fromFunction, geometricMean, mean, parametric, sum, weightedMean } from "redeal";
import { family } from "../cell.js";
import { byStudent, MEAN, PROPORTION, secondGroup, single, streamed, trimmedBy } from "../jobs.js";
import * as law from "../laws.js";
import { arms, dataset, rows, values } from "../populations.js";
import { average, mapBounds } from "../textbook/basics.js";
import { wilson } from "../textbook/counts.js";
import { fieller, student } from "../textbook/measurements.js";

const UNSEEN = { hard: "Most samples hold none of the values that make up much of the truth." };
const FEW_OUTCOMES = { conservative: "The sample has so few possible outcomes that coverage moves in large steps." };
const PLAIN_MEAN = single(fromFunction({ columns: ["x"], compute: ([x]) => average(x) }), byStudent);
const GEOMETRIC = single(geometricMean("x"), ({ x }) => mapBounds(student(x.map(Math.log)), Math.exp));
const TOTAL = single(sum("x"), ({ x }) => mapBounds(student(x), (end) => end * x.length));
const WEIGHTED = single(weightedMean("x", "y"), ({ x, y }) =>
  fieller(
    x.map((value, i) => value * y[i]),
    y,
  ),
);

const of = (name: string, each: law.Law, sizes: number[], marks = {}, job = MEAN) =>
  [name, values(each), job, sizes, each.mean, marks] as const;

export const means = family("mean", [
  of("normal", law.normal(), [3, 4, 5, 8, 15, 60]),
  of("uniform", law.uniform, [5, 12, 40]),
  of("exponential", law.exponential(), [8, 15, 30, 150]),
  of("gamma4", law.gamma(4), [6, 25]),
  of("lognormal0.5", law.lognormal(0.5), [10, 50]),
  of("lognormal1", law.lognormal(1), [25, 60, 250, 1000]),
  of("lognormal2", law.lognormal(2), [50, 200], UNSEEN),
  of("pareto3", law.pareto(3), [50, 300]),
  of("t3", law.student(3), [12, 80]),
  of("contaminated", law.contaminated, [15, 50, 200]),
  of("likert", law.likert, [6, 20]),
  of("stars", law.stars, [15, 40, 150]),
  of("poisson0.3", law.poisson(0.3), [20, 100]),
  of("poisson4", law.poisson(4), [7, 30]),
  of("revenue3%", law.revenue(0.03), [150, 300, 1500]),
  of("revenue20%", law.revenue(0.2), [40, 200]),
  of("scores", law.beta(8, 1), [10, 35]),
  of("plain-normal", law.normal(), [5, 30], {}, PLAIN_MEAN),
  of("plain-exponential", law.exponential(), [20, 60], {}, PLAIN_MEAN),
  of("streamed", law.gamma(2), [25, 120], {}, streamed(mean("x"), byStudent)),
  of("bayesian", law.gamma(2), [15, 50], {}, single(mean("x"), byStudent, { scheme: bayesian() })),
  of(
    "parametric",
    law.exponential(),
    [10, 30],
    {},
    single(mean("x"), byStudent, { scheme: parametric("exponential") }),
  ),
  ["by-group", arms(law.normal(), law.gamma(3), 0.7), secondGroup(mean("x"), student), [30, 90], 3],
  ["total", values(law.gamma(3)), TOTAL, [20], 60],
  ["total", values(law.likert), TOTAL, [40], 40 * law.likert.mean],
  ["geometric-lognormal", values(law.lognormal(1)), GEOMETRIC, [6, 30], 1],
  ["geometric-gamma", values(law.gamma(2)), GEOMETRIC, [15, 50]],
  ["weighted", rows((r) => ({ x: r.normal(), y: r.exponential() })), WEIGHTED, [15, 70], 0],
  ["trimmed-normal", values(law.normal()), trimmedBy(0.2), [10, 40], 0],
  ["trimmed-contaminated", values(law.contaminated), trimmedBy(0.1), [20, 80], 0],
  ["trimmed-lognormal", values(law.lognormal(1)), trimmedBy(0.2), [20, 60]],
  ["rivers", dataset("rivers", { x: "length" }), MEAN, [25, 80]],
  ["precip", dataset("precip", { x: "inches" }), MEAN, [7, 30]],
  ["eruptions", dataset("faithful", { x: "eruptions" }), MEAN, [10, 30]],
  ["ozone", dataset("airquality", { x: "ozone" }), MEAN, [12, 45]],
  ["insects", dataset("insectsprays", { x: "count" }), MEAN, [8, 24]],
]);

export const proportions = family("proportion", [
  of("half", law.coin(0.5), [12, 45, 300], {}, PROPORTION),
  of("fifth", law.coin(0.2), [18, 70], {}, PROPORTION),
  of("rare", law.coin(0.02), [250, 900], {}, PROPORTION),
  of("rarer", law.coin(0.01), [40, 120], FEW_OUTCOMES, PROPORTION),
  of("common", law.coin(0.93), [60, 200], {}, PROPORTION),
  of(
    "percent",
    law.coin(0.3, 100),
    [25, 80],
    {},
    single(mean("x"), ({ x }) => mapBounds(wilson(x.map((v) => v / 100)), (p) => 100 * p)),
  ),
  of(
    "streamed",
    law.coin(0.1),
    [80, 400],
    {},
    streamed(mean("x"), ({ x }) => wilson(x)),
  ),
]);
