/** The parametric scheme, with the right family. Most of these statistics are not what the family is fitted by. */
import {
  cv,
  type FamilyName,
  mean,
  median,
  parametric,
  quantile,
  type Statistic,
  sd,
  trimmedMean,
  variance,
} from "redeal";
import { type Cell, type Entry, family } from "../cell.js";
import { single, versus } from "../jobs.js";
import * as laws from "../laws.js";
import { arms, values } from "../populations.js";

const LAWS: Record<FamilyName, laws.Law> = {
  normal: laws.normal(10, 2),
  lognormal: laws.lognormal(0.6),
  exponential: laws.exponential(),
  gamma: laws.gamma(3),
  poisson: laws.poisson(4),
};

function under(name: FamilyName, label: string, of: Statistic, sizes: number[], truth?: number): Entry {
  return [`${name}-${label}`, values(LAWS[name]), single(of, undefined, { scheme: parametric(name) }), sizes, truth];
}

const spreads = versus(sd("x"), undefined, { scheme: parametric("exponential") });

export const parametrics: Cell[] = family("parametric", [
  under("exponential", "mean", mean("x"), [8, 15], 1),
  under("exponential", "sd", sd("x"), [20, 60], 1),
  under("poisson", "variance", variance("x"), [20, 60], 4),
  under("lognormal", "mean", mean("x"), [15, 40], LAWS.lognormal.mean),
  under("lognormal", "cv", cv("x"), [30, 80], Math.sqrt(Math.expm1(0.36))),
  under("gamma", "sd", sd("x"), [20, 60], Math.sqrt(3)),
  under("normal", "trimmed", trimmedMean(0.2, "x"), [15, 30], 10),
  under("normal", "median", median("x"), [15, 30], 10),
  under("lognormal", "p99", quantile(0.99, "x"), [12, 25], Math.exp(0.6 * 2.326348)),
  under("gamma", "median", median("x"), [12, 25], 2.67406),
  ["exponential-sd-difference", arms(laws.exponential(), laws.exponential(2)), spreads, [40, 80], 1],
]);
