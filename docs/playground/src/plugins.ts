// The worker's side of the menus: the plugin behind each name, and the checks on what was typed.

import { auto } from "@redeal/auto";
import { basic } from "@redeal/basic";
import { bca } from "@redeal/bca";
import { calibrated } from "@redeal/calibrated";
import { checkInteger, type Interval, RedealError, type Statistic } from "@redeal/core";
import { endpoint, subsampling } from "@redeal/nonsmooth";
import { percentile } from "@redeal/percentile";
import * as statistics from "@redeal/statistics";
import { studentized } from "@redeal/studentized";
import type { MethodName, StatisticName } from "./choices.js";
import type { Settings } from "./requests.js";

export const INTERVALS: Readonly<Record<MethodName, () => Interval>> = {
  auto,
  percentile,
  basic,
  bca,
  studentized,
  calibrated,
  subsampling,
  endpoint,
};

export const FACTORIES: Readonly<Record<StatisticName, (...columns: string[]) => Statistic>> = {
  mean: statistics.mean,
  median: statistics.median,
  trimmedMean: (column) => statistics.trimmedMean(0.2, column),
  variance: statistics.variance,
  sd: statistics.sd,
  p95: (column) => statistics.quantile(0.95, column),
  max: statistics.max,
  pearson: statistics.pearson,
  spearman: statistics.spearman,
  ratio: statistics.ratio,
};

/** A whole number that was typed into the field `label`. */
export function wholeNumber(label: string, typed: string, least: number, most: number): number {
  const number = typed.trim() === "" ? Number.NaN : Number(typed);
  return checkInteger(label, Number.isNaN(number) ? typed : number, least, most);
}

/** The options that both pages share. */
export function optionsOf({ methods, level, resamples, seed }: Settings): {
  level: number;
  resamples: number;
  seed: string;
} {
  if (methods.length === 0) throw new RedealError("INVALID_OPTION", "Tick at least one method.");
  return { level: Number(level), resamples: wholeNumber("Resamples", resamples, 2, 1_000_000), seed };
}
