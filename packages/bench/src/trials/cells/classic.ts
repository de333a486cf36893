import { family } from "../cell.js";
import { MEAN, PEARSON, RATIO, VARIANCE } from "../jobs.js";
import * as law from "../laws.js";
import { bivariate, rows, values } from "../populations.js";

const SIZES = [10, 20, 40, 100];
const exponentials = rows((r) => ({ x: r.exponential(), y: r.exponential() }));

/** Cells like those of the coverage table, which the constants are also fitted on. */
export const classic = family("classic", [
  ...Object.entries({
    normal: law.normal(),
    exponential: law.exponential(),
    lognormal: law.lognormal(1),
    t5: law.student(5),
  }).map(([name, each]) => [`mean-${name}`, values(each), MEAN, SIZES, each.mean] as const),
  ["variance-normal", values(law.normal()), VARIANCE, SIZES, 1],
  ["variance-exponential", values(law.exponential()), VARIANCE, SIZES, 1],
  ["variance-lognormal", values(law.lognormal(1)), VARIANCE, SIZES, Math.E * (Math.E - 1)],
  ["variance-uniform", values(law.uniform), VARIANCE, SIZES, 1 / 12],
  ["pearson-normal", bivariate(0.5), PEARSON, SIZES, 0.5],
  ["pearson-lognormal", bivariate(0.5, Math.exp), PEARSON, SIZES, Math.expm1(0.5) / Math.expm1(1)],
  ["ratio", exponentials, RATIO, SIZES, 1],
]).map((cell) => ({ ...cell, half: "classic" as const }));
