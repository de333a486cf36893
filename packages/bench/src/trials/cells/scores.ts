import { normalCdf } from "@redeal/distributions";
import { accuracy, brier, f1, logLoss, mae, precision, r2, recall, rmse } from "redeal";
import { family } from "../cell.js";
import { AUC, single } from "../jobs.js";
import * as law from "../laws.js";
import { arms, dataset, rows } from "../populations.js";
import { wilson } from "../textbook/counts.js";
import { student } from "../textbook/measurements.js";

/** Guesses x of the classes g. */
const guesses = (prevalence: number, found: number, alarms: number) =>
  rows((r) => {
    const g = r.flip(prevalence);
    return { x: r.flip(g ? found : alarms), g };
  });

/** Probabilities x that are true to the outcomes g. */
const calibrated = (sharpness: number) =>
  rows((r) => {
    const x = law.expit(sharpness * r.normal());
    return { x, g: r.flip(x) };
  });

const predictions = (error: law.Law) =>
  rows((r) => {
    const x = 2 * r.normal();
    return { x, y: x + error.draw(r) };
  });

const binormal = (name: string, shift: number, sd: number, negatives: number, sizes: number[]) =>
  [
    `auc-${name}`,
    arms(law.normal(), law.normal(shift, sd), negatives),
    AUC,
    sizes,
    normalCdf(shift / Math.hypot(1, sd)),
  ] as const;

const ACCURACY = single(accuracy("x", "g"), ({ x, g }) => wilson(x.map((value, i) => Number(value === g[i]))));
const PRECISION = single(precision("x", "g"), ({ x, g }) => wilson(g.filter((_, i) => x[i] === 1)));
const RECALL = single(recall("x", "g"), ({ x, g }) => wilson(x.filter((_, i) => g[i] === 1)));
const BRIER = single(brier("x", "g"), ({ x, g }) => student(x.map((value, i) => (value - g[i]) ** 2)));
const LOG_LOSS = single(logLoss("x", "g"), ({ x, g }) =>
  student(x.map((value, i) => -Math.log(g[i] ? value : 1 - value))),
);
const MAE = single(mae("x", "y"), ({ x, y }) => student(x.map((value, i) => Math.abs(value - y[i]))));

export const scores = family("score", [
  binormal("0.7", 0.75, 1, 0.5, [16, 100]),
  binormal("0.85", 1.5, 1, 0.5, [30, 200]),
  binormal("0.96", 2.5, 1, 2 / 3, [60, 240]),
  binormal("rare", 1.2, 1, 0.95, [100, 400]),
  binormal("unequal", 2, 2, 0.8, [50, 250]),
  ["auc-ratings", arms(law.likert, law.stars), AUC, [40, 120]],
  ["auc-infert", dataset("infert", { x: "spontaneous", g: "case" }), AUC, [50, 150]],
  ["accuracy", guesses(0.5, 0.9, 0.1), ACCURACY, [40, 250], 0.9],
  ["precision", guesses(0.2, 0.8, 0.05), PRECISION, [60, 300], 0.8],
  ["recall", guesses(0.1, 0.7, 0.05), RECALL, [100, 400], 0.7],
  ["f1-high", guesses(0.5, 0.92, 0.08), single(f1("x", "g")), [25, 150], 0.92],
  ["f1-rare", guesses(0.1, 0.7, 0.03), single(f1("x", "g")), [60, 300], 0.14 / 0.197],
  ["brier", calibrated(1.5), BRIER, [30, 150]],
  ["log-loss", calibrated(2.5), LOG_LOSS, [40, 200]],
  ["rmse-normal", predictions(law.normal()), single(rmse("x", "y")), [15, 80], 1],
  ["rmse-t8", predictions(law.student(8)), single(rmse("x", "y")), [50, 200], Math.sqrt(8 / 6)],
  ["mae", predictions(law.student(5)), MAE, [20, 100]],
  ["r2", predictions(law.normal()), single(r2("x", "y")), [20, 100], 0.8],
]);
