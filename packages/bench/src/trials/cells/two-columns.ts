/** Associations, ratios and model scores. */
import { normalCdf, normalQuantile } from "@redeal/distributions";
import {
  accuracy,
  brier,
  cohensD,
  covariance,
  f1,
  logLoss,
  mae,
  precision,
  r2,
  recall,
  rmse,
  weightedMean,
} from "redeal";
import { type Cell, family, type Job, type Textbook } from "../cell.js";
import { AUC, PEARSON, RATIO, SPEARMAN, single } from "../jobs.js";
import { expit, exponential, type Law, normal, student as studentLaw } from "../laws.js";
import { arms, bivariate, type Population, rows } from "../populations.js";
import { mapBounds } from "../textbook/basics.js";
import { wilson } from "../textbook/counts.js";
import { student, survey } from "../textbook/measurements.js";
import { UNBOUNDED } from "./marks.js";

const fivePoint = (z: number): number => Math.min(5, Math.max(1, Math.round(3.4 + 1.1 * z)));
const rankCorrelation = (rho: number): number => (6 / Math.PI) * Math.asin(rho / 2);
const D = single(cohensD("x", "g"));

export const associations: Cell[] = family("association", [
  ["r0", bivariate(0), PEARSON, [8, 40], 0],
  ["r30", bivariate(0.3), PEARSON, [100], 0.3],
  ["r80", bivariate(0.8), PEARSON, [15], 0.8],
  ["r92", bivariate(0.92), PEARSON, [21, 6], 0.92],
  ["r-lognormal", bivariate(0.5, Math.exp), PEARSON, [100, 30], Math.expm1(0.5) / Math.expm1(1)],
  ["r-likert", bivariate(0.5, fivePoint), PEARSON, [50]],
  [
    "r-binary",
    bivariate(
      0.5,
      (z) => Number(z > 0.7),
      (z) => z,
    ),
    PEARSON,
    [40],
  ],
  ["rho50", bivariate(0.5), SPEARMAN, [12, 60], rankCorrelation(0.5)],
  ["rho90", bivariate(0.9), SPEARMAN, [25], rankCorrelation(0.9)],
  ["rho-likert", bivariate(0.4, fivePoint), SPEARMAN, [40]],
  ["covariance", bivariate(0.5), single(covariance("x", "y")), [100, 20], 0.5],
  ["d", arms(normal(), normal(0.8)), D, [16], 0.8],
  ["d-skewed", arms(exponential(), exponential(1.5), 0.75), D, [80], 0.5 / Math.sqrt(0.75 + 0.25 * 1.5 ** 2)],
]);

const costPerGain = (gain: number): Population =>
  rows((r) => ({ x: 500 + 190 * r.normal(), y: gain + 0.32 * r.normal() }));

const orders = rows((r) => {
  const y = 1 + r.poisson(2);
  return { x: 10 * r.gamma(2 * y), y };
});

const clicks = rows((r) => {
  const y = Math.ceil(8 * r.exponential());
  return { x: r.binomial(y, r.beta(1, 19)), y };
});

const priced = rows((r) => {
  const y = r.gamma(2);
  return { x: y + r.normal(), y };
});

const WEIGHTED = single(weightedMean("x", "y"), ({ x, y }) => survey({ x, w: y }));

export const ratios: Cell[] = family("ratio", [
  ["order-value", orders, RATIO, [8, 30, 150], 20],
  ["clicks", clicks, RATIO, [60, 300], 0.05],
  ["weak", costPerGain(0.04), RATIO, [100], 500 / 0.04, UNBOUNDED],
  ["moderate", costPerGain(0.2), RATIO, [50], 500 / 0.2],
  ["weighted-mean", priced, WEIGHTED, [20, 100], 3],
]);

/** x is the guess and y the truth. */
function classifier(prevalence: number, sensitivity: number, falseAlarms: number): Population {
  return rows((r) => {
    const y = r.flip(prevalence);
    return { x: r.flip(y ? sensitivity : falseAlarms), y };
  });
}

const fourClasses = rows((r) => {
  const y = r.integer(4);
  return { x: r.flip(0.7) ? y : (y + 1 + r.integer(3)) % 4, y };
});

const forecasts = rows((r) => {
  const x = expit(2 * r.normal() - 1);
  return { x, y: r.flip(x) };
});

function predictions(error: Law): Population {
  return rows((r) => {
    const x = r.normal();
    return { x, y: x + error.draw(r) };
  });
}

/** Normal scores with this AUC, and this share of negatives. */
const scored = (area: number, share: number): Population =>
  arms(normal(), normal(Math.SQRT2 * normalQuantile(area)), share);

/** Wilson's interval for the share of right guesses among some rows. */
function rightAmong(counts: (guess: number, truth: number) => boolean): Textbook {
  return ({ x, y }) => wilson(x.map((guess, i) => Number(guess === y[i])).filter((_, i) => counts(x[i], y[i])));
}

function meanLoss(loss: (guess: number, truth: number) => number): Textbook {
  return ({ x, y }) => student(x.map((guess, i) => loss(guess, y[i])));
}

// F1 is 2J / (1 + J), for the proportion J = TP / (TP + FP + FN).
const byJaccard = rightAmong((guess, truth) => guess + truth > 0);
const F1: Job = single(f1("x", "y"), (data) => mapBounds(byJaccard(data), (j) => (2 * j) / (1 + j)));
const ACCURACY = single(
  accuracy("x", "y"),
  rightAmong(() => true),
);
const PRECISION = single(
  precision("x", "y"),
  rightAmong((guess) => guess === 1),
);
const RECALL = single(
  recall("x", "y"),
  rightAmong((_, truth) => truth === 1),
);
const BRIER = single(
  brier("x", "y"),
  meanLoss((p, y) => (p - y) ** 2),
);
const LOG_LOSS = single(
  logLoss("x", "y"),
  meanLoss((p, y) => -Math.log(y ? p : 1 - p)),
);
const MAE = single(
  mae("x", "y"),
  meanLoss((guess, y) => Math.abs(guess - y)),
);
const rated = rows((r, i) => ({ x: fivePoint(r.normal() + 1.3 * (i % 2) - 0.8), g: i % 2 }));

export const scores: Cell[] = family("score", [
  ["accuracy95", classifier(0.5, 0.95, 0.05), ACCURACY, [40, 300], 0.95],
  ["accuracy-classes", fourClasses, ACCURACY, [50], 0.7],
  ["precision", classifier(0.2, 0.8, 0.05), PRECISION, [60], 0.8],
  ["precision-rare", classifier(0.02, 0.7, 0.01), PRECISION, [500], 0.014 / (0.014 + 0.0098)],
  ["recall", classifier(0.3, 0.9, 0.1), RECALL, [50, 200], 0.9],
  ["f1-84", classifier(0.2, 0.84, 0.04), F1, [25, 60, 300], 0.84],
  ["f1-92", classifier(0.5, 0.92, 0.08), F1, [25, 60], 0.92],
  ["f1-rare", classifier(0.04, 0.64, 0.015), F1, [400], 0.64],
  ["auc75", scored(0.75, 0.5), AUC, [20, 100], 0.75],
  ["auc96", scored(0.96, 2 / 3), AUC, [60, 210], 0.96],
  ["auc-rare", scored(0.85, 0.96), AUC, [200], 0.85],
  ["auc-one-positive", arms(normal(), normal(1), 60 / 61), AUC, [61], normalCdf(Math.SQRT1_2), UNBOUNDED],
  ["auc-tied", rated, AUC, [60]],
  ["brier", forecasts, BRIER, [30, 150]],
  ["log-loss", forecasts, LOG_LOSS, [200, 50]],
  ["mae", predictions(normal()), MAE, [20], Math.sqrt(2 / Math.PI)],
  ["rmse", predictions(normal()), single(rmse("x", "y")), [15], 1],
  ["rmse-t6", predictions(studentLaw(6)), single(rmse("x", "y")), [120], Math.sqrt(1.5)],
  ["r2-90", predictions(normal(0, 1 / 3)), single(r2("x", "y")), [25], 0.9],
  ["r2-20", predictions(normal(0, 2)), single(r2("x", "y")), [80], 0.2],
]);
