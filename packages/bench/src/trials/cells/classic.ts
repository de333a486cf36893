/** The 44 cells at the head of the coverage table. They are in neither half. */
import { type Cell, type Entry, family } from "../cell.js";
import { MEAN, PEARSON, RATIO, VARIANCE } from "../jobs.js";
import { exponential, lognormal, normal, student, uniform } from "../laws.js";
import { bivariate, rows, values } from "../populations.js";
import { FOURTH_MOMENT } from "./marks.js";

const SIZES = [10, 20, 40, 100];

const exponentials = rows((r) => {
  const y = r.exponential();
  return { x: y + r.exponential(), y };
});

const ENTRIES: readonly Entry[] = [
  ["mean-normal", values(normal()), MEAN, SIZES, 0],
  ["mean-exponential", values(exponential()), MEAN, SIZES, 1],
  ["mean-lognormal", values(lognormal(1)), MEAN, SIZES, Math.exp(0.5)],
  ["mean-t5", values(student(5)), MEAN, SIZES, 0],
  ["var-normal", values(normal()), VARIANCE, SIZES, 1],
  ["var-exponential", values(exponential()), VARIANCE, SIZES, 1],
  ["var-lognormal", values(lognormal(1)), VARIANCE, SIZES, Math.E * (Math.E - 1), FOURTH_MOMENT],
  ["var-uniform", values(uniform), VARIANCE, SIZES, 1 / 12],
  ["r-normal", bivariate(0.5), PEARSON, SIZES, 0.5],
  ["r-lognormal", bivariate(0.5, Math.exp), PEARSON, SIZES, Math.expm1(0.5) / Math.expm1(1)],
  ["ratio", exponentials, RATIO, SIZES, 2],
];

export const classic: Cell[] = family("classic", ENTRIES).map((cell): Cell => ({ ...cell, half: "classic" }));
