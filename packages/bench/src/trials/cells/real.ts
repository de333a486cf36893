/** Real data sets as populations. packages/bench/data/CREDITS.md has their sources. */
import { cv, iqr, mean, median } from "redeal";
import { type Cell, family } from "../cell.js";
import * as jobs from "../jobs.js";
import { dataset } from "../populations.js";
import { groups } from "../textbook/basics.js";
import { fiellerApart } from "../textbook/measurements.js";

const { AUC, DIFFERENCE, LOGISTIC, MEAN, OLS, PEARSON, PROPORTION, quantileAt, RATIO, SD, SPEARMAN, single, versus } =
  jobs;

const rivers = dataset("rivers", { x: "length" });
const precip = dataset("precip", { x: "inches" });
const chicks = dataset("chickwts", { x: "weight" });
const ozone = dataset("airquality", { x: "ozone", y: "temp" });
const geyser = dataset("faithful", { x: "eruptions", y: "waiting" });
const quakes = dataset("quakes", { x: "mag", y: "stations" });
const trees = dataset("trees", { x: "girth", y: "volume" });
const cars = dataset("mtcars", { x: "hp", y: "mpg" });
const looms = dataset("warpbreaks", { x: "breaks", g: "woolB" });
const RATIO_OF_MEANS = versus(mean("x"), (data) => fiellerApart(...groups(data)), { contrast: "ratio" });

export const real: Cell[] = family("real", [
  ["rivers-mean", rivers, MEAN, [25, 141]],
  ["rivers-median", rivers, quantileAt(0.5), [40]],
  ["rivers-trimmed", rivers, jobs.trimmedBy(0.2), [30]],
  ["precip-mean", precip, MEAN, [10]],
  ["precip-sd", precip, SD, [30]],
  ["chickwts-mean", chicks, MEAN, [6]],
  ["chickwts-cv", chicks, single(cv("x")), [20]],
  ["insects-mean", dataset("insectsprays", { x: "count" }), MEAN, [12]],
  ["ozone-mean", ozone, MEAN, [20]],
  ["ozone-sd", ozone, SD, [60]],
  ["ozone-spearman", ozone, SPEARMAN, [30]],
  ["ozone-slope", dataset("airquality", { x: "wind", x2: "temp", y: "ozone" }), OLS, [60]],
  ["faithful-mean", geyser, MEAN, [15]],
  ["faithful-median", geyser, quantileAt(0.5), [50]],
  ["faithful-pearson", geyser, PEARSON, [21]],
  ["quakes-pearson", quakes, PEARSON, [50]],
  ["quakes-slope", quakes, OLS, [100]],
  ["quakes-p90", dataset("quakes", { x: "depth" }), quantileAt(0.9), [100]],
  ["quakes-iqr", dataset("quakes", { x: "stations" }), single(iqr("x")), [80]],
  ["trees-ratio", dataset("trees", { x: "volume", y: "girth" }), RATIO, [15]],
  ["trees-slope", trees, OLS, [31]],
  ["mtcars-pearson", cars, PEARSON, [32]],
  ["mtcars-slope", dataset("mtcars", { x: "wt", x2: "hp", y: "mpg" }), OLS, [32]],
  ["mtcars-difference", dataset("mtcars", { x: "mpg", g: "am" }), DIFFERENCE, [32]],
  ["mtcars-auc", dataset("mtcars", { x: "mpg", g: "am" }), AUC, [32]],
  ["tooth-difference", dataset("toothgrowth", { x: "len", g: "vc" }), DIFFERENCE, [30]],
  ["tooth-slope", dataset("toothgrowth", { x: "dose", x2: "vc", y: "len" }), OLS, [24]],
  ["warpbreaks-ratio", looms, RATIO_OF_MEANS, [54]],
  ["warpbreaks-medians", looms, versus(median("x")), [54]],
  ["infert-rate", dataset("infert", { x: "case" }), PROPORTION, [40]],
  ["infert-logistic", dataset("infert", { x: "spontaneous", x2: "induced", y: "case" }), LOGISTIC, [80, 248]],
  ["diabetes-slope", dataset("diabetes", { x: "bmi", x2: "bp", x3: "s5", y: "y" }), OLS, [60]],
  ["diabetes-pearson", dataset("diabetes", { x: "bmi", y: "y" }), PEARSON, [40]],
  ["law-pearson", dataset("law", { x: "lsat", y: "gpa" }), PEARSON, [15]],
]);
