/** Scores of many classes and of tasks, and the measures that experiments use. */
import { normalCdf, normalQuantile } from "@redeal/distributions";
import {
  type AverageOptions,
  averagePrecision,
  cluster,
  f1,
  gini,
  kappa,
  kendall,
  mcc,
  passAtK,
  precision,
  recall,
  taskMean,
  winsorizedMean,
} from "redeal";
import { type Cell, family, type Job } from "../cell.js";
import { single, versus } from "../jobs.js";
import { contaminated, exponential, lognormal, revenue } from "../laws.js";
import { bivariate, clusters, equal, type Population, rows, type Size, unequal, values } from "../populations.js";
import type { Source } from "../random.js";
import { RARE } from "./marks.js";

function pick(r: Source, shares: readonly number[]): number {
  let left = 1;
  return shares.findIndex((share, k) => {
    const chosen = k === shares.length - 1 || r.flip(share / left);
    left -= share;
    return chosen;
  });
}

/** x is the guess and y the truth. A class is known with its own chance, and otherwise guessed by the classes' shares. */
function guesser(shares: readonly number[], known: (k: number) => number): Population {
  return rows((r) => {
    const y = pick(r, shares);
    return { x: r.flip(known(y)) ? y : pick(r, shares), y };
  });
}

const even = (count: number): number[] => Array(count).fill(1 / count);
const three = guesser(even(3), () => 0.6);
const sharp = guesser(even(4), () => 0.93);
const tailed = guesser([0.55, 0.25, 0.1, 0.06, 0.04], (k) => 0.85 - 0.1 * k);
const twenty = guesser(even(20), (k) => 0.9 - 0.02 * k);
const rare = guesser([0.95, 0.05], () => 0.5);
const chance = guesser([0.7, 0.3], () => 0.1);
/** It raises three alarms for each true case. */
const eager = rows((r) => {
  const y = r.flip(0.1);
  return { x: r.flip(y ? 0.9 : 0.25), y };
});

/** It answers with a class that is never true one time in ten. */
const abstaining = rows((r) => {
  const y = r.integer(3);
  return { x: r.flip(0.1) ? 3 : r.flip(0.8) ? y : r.integer(3), y };
});
const zipf = Array.from({ length: 30 }, (_, k) => 1 / (k + 1));
const longTail = guesser(
  zipf.map((share) => share / zipf.reduce((sum, other) => sum + other)),
  (k) => 0.9 - 0.01 * k,
);
/** Two models on the same items, in long form. */
const twoGuessers = clusters(equal(2), (r) => {
  const [y, ease] = [pick(r, [0.6, 0.3, 0.1]), r.normal()];
  return (g) => ({ x: ease + 0.5 * r.normal() > -0.5 - 0.3 * g ? y : r.integer(3), y, g });
});

const averaged = (score: typeof f1, average: AverageOptions["average"]): Job => single(score("x", "y", { average }));
const [KAPPA, MCC] = [kappa, mcc].map((score) => single(score("x", "y")));
const AP = single(averagePrecision("x", "g"));

/** Normal scores with this AUC, and this chance of a positive. */
function scored(area: number, prevalence: number): Population {
  return rows((r) => {
    const g = r.flip(prevalence);
    return { x: r.normal() + g * Math.SQRT2 * normalQuantile(area), g };
  });
}

const rated = rows((r) => {
  const g = r.flip(0.3);
  return { x: Math.round(r.normal() + 1.3 * g), g };
});

export const classes: Cell[] = family("classes", [
  ["macro-f1", three, averaged(f1, "macro"), [30, 200]],
  ["macro-f1-sharp", sharp, averaged(f1, "macro"), [60]],
  ["macro-f1-tailed", tailed, averaged(f1, "macro"), [100, 500]],
  ["macro-f1-twenty", twenty, averaged(f1, "macro"), [200]],
  ["macro-precision", tailed, averaged(precision, "macro"), [100, 400]],
  ["macro-recall", tailed, averaged(recall, "macro"), [150]],
  ["macro-recall-rare", rare, averaged(recall, "macro"), [150]],
  ["weighted-f1", tailed, averaged(f1, "weighted"), [40, 300]],
  ["weighted-f1-sharp", sharp, averaged(f1, "weighted"), [60]],
  ["weighted-precision", tailed, averaged(precision, "weighted"), [60]],
  ["weighted-precision-eager", eager, averaged(precision, "weighted"), [100]],
  ["kappa", three, KAPPA, [25, 150], 0.6],
  ["kappa-sharp", sharp, KAPPA, [50], 0.93],
  ["kappa-rare", rare, KAPPA, [100, 400], 0.5],
  ["kappa-chance", chance, KAPPA, [40], 0.1],
  ["kappa-eager", eager, KAPPA, [80]],
  ["mcc-tailed", tailed, MCC, [30, 200]],
  ["mcc-rare", rare, MCC, [150], 0.5],
  ["mcc-eager", eager, MCC, [80]],
  ["ap80", scored(0.8, 0.3), AP, [30, 200]],
  ["ap97", scored(0.97, 0.5), AP, [60]],
  ["ap-rare", scored(0.85, 0.04), AP, [250, 1000]],
  ["ap-tied", rated, AP, [80]],
  ["macro-recall-abstains", abstaining, averaged(recall, "macro"), [100]],
  ["macro-f1-long-tail", longTail, averaged(f1, "macro"), [600]],
  [
    "macro-f1-paired",
    twoGuessers,
    versus(f1("x", "y", { average: "macro" }), undefined, { scheme: cluster("c") }),
    [100],
  ],
]);

/** Each task has its own chance of a pass, from a beta law. */
function passes(size: Size, a: number, b: number): Population {
  return clusters(size, (r) => {
    const p = r.beta(a, b);
    return () => ({ x: r.flip(p) });
  });
}

/** 1 − E (1 − p)ᵏ under that law. */
const passRate = (k: number, a: number, b: number): number =>
  1 - Array.from({ length: k }, (_, i) => (b + i) / (a + b + i)).reduce((product, factor) => product * factor);

const graded = clusters(unequal(3), (r) => {
  const level = r.normal();
  return () => ({ x: level + r.normal() });
});

const BY_TASK = { scheme: cluster("c") };
const passAt = (k: number): Job => single(passAtK(k, "x"), undefined, BY_TASK);
const TASK_MEAN = single(taskMean("x"), undefined, BY_TASK);
const twoModels = clusters(equal(20), (r) => {
  const p = r.beta(0.5, 1.5);
  return (j) => ({ x: r.flip(j % 2 ? p : p * r.flip(0.7)), g: j % 2 });
});

/** The second model is sampled more often on some tasks. */
const unevenModels = clusters(
  (r) => 2 + unequal(4)(r),
  (r) => {
    const p = r.beta(3, 2);
    return (j) => ({ x: r.flip(j < 2 ? 0.7 * p : p), g: Number(j >= 2) });
  },
);

export const tasks: Cell[] = family("tasks", [
  ["pass1", passes(equal(10), 0.5, 0.8), passAt(1), [30], passRate(1, 0.5, 0.8)],
  ["pass5", passes(equal(10), 0.4, 1), passAt(5), [20, 164], passRate(5, 0.4, 1)],
  ["pass5-easy", passes((r) => 5 + r.integer(16), 3, 1.5), passAt(5), [50], passRate(5, 3, 1.5)],
  ["pass3-hard", passes(equal(8), 0.1, 5), passAt(3), [60], passRate(3, 0.1, 5)],
  ["pass3-unsolved", passes(equal(8), 0.02, 5), passAt(3), [30], passRate(3, 0.02, 5), RARE],
  ["pass5-paired", twoModels, versus(passAtK(5, "x"), undefined, BY_TASK), [40]],
  ["mean", graded, TASK_MEAN, [10, 60], 0],
  ["mean-passes", passes(unequal(4), 2, 1), TASK_MEAN, [25], 2 / 3],
  ["mean-near-one", passes(unequal(4), 9, 0.5), TASK_MEAN, [60], 9 / 9.5],
  ["mean-paired", unevenModels, versus(taskMean("x"), undefined, BY_TASK), [30], 0.3 * 0.6],
]);

const KENDALL = single(kendall("x", "y"));
const GINI = single(gini("x"));
const tau = (rho: number): number => (2 / Math.PI) * Math.asin(rho);
const fivePoint = (z: number): number => Math.min(5, Math.max(1, Math.round(3.4 + 1.1 * z)));
const winsorized = (share: number): Job => single(winsorizedMean(share, "x"));

export const measures: Cell[] = family("measure", [
  ["tau50", bivariate(0.5), KENDALL, [12, 60], tau(0.5)],
  ["tau95", bivariate(0.95), KENDALL, [20], tau(0.95)],
  ["tau-likert", bivariate(0.4, fivePoint), KENDALL, [40]],
  ["gini-exponential", values(exponential()), GINI, [20, 100], 0.5],
  ["gini-incomes", values(lognormal(0.7)), GINI, [50, 300], 2 * normalCdf(0.7 * Math.SQRT1_2) - 1],
  ["gini-revenue", values(revenue(0.3)), GINI, [200]],
  ["winsorized", values(contaminated), winsorized(0.1), [15, 60], 0],
  ["winsorized-skewed", values(lognormal(1)), winsorized(0.05), [50]],
  ["winsorized-revenue", values(revenue(0.3)), winsorized(0.01), [250, 1000]],
]);
