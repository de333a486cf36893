/** The figures by which a method is judged over many cells. */
import type { Measurement, Method, Score } from "./measure.js";

export const LEAST_COVERAGE = 0.91;
export const MOST_WIDTH = 1.35;
/** A textbook interval that covers less is no standard for width. */
const SOUND = 0.93;

type Width = "medianWidth" | "width90";

export const hasStandard = ({ scores }: Measurement): boolean => (scores.textbook?.coverage ?? 0) >= SOUND;

/** Over the textbook's width. Two open intervals, or two points, are equally wide. */
export function widthRatio({ scores }: Measurement, method: Method, width: Width): number {
  const [own, standard] = [scores[method]?.[width] ?? Number.NaN, scores.textbook?.[width] ?? Number.NaN];
  return own === standard ? 1 : own / standard;
}

export interface WidthSummary {
  /** The geometric mean of the ratios that are finite and above zero. */
  readonly mean: number;
  /** The other cells, where just one of the two widths is zero or infinite. */
  readonly leftOut: number;
}

export interface Summary {
  readonly cells: number;
  /** The mean distance of coverage from 95%, in points. */
  readonly miss: number;
  /** The same, without the hard and the conservative cells. */
  readonly plainMiss: number;
  /** Cells under 91%, the hard ones aside. */
  readonly short: number;
  readonly hardShort: number;
  readonly lowest: number;
  /** Cells whose textbook interval covers at least 93%. The widths are of these. */
  readonly compared: number;
  readonly median: WidthSummary;
  readonly widest: number;
  readonly tooWide: number;
  readonly ninetieth: WidthSummary;
}

const mean = (list: readonly number[]): number => list.reduce((sum, value) => sum + value, 0) / list.length;

function geometric(ratios: readonly number[]): WidthSummary {
  const logs = ratios.map(Math.log).filter(Number.isFinite);
  return { mean: Math.exp(mean(logs)), leftOut: ratios.length - logs.length };
}

export function summarize(all: readonly Measurement[], method: Method = "default"): Summary {
  const coverage = ({ scores }: Measurement): Score["coverage"] => scores[method]?.coverage ?? Number.NaN;
  const miss = (list: readonly Measurement[]): number => 100 * mean(list.map((m) => Math.abs(coverage(m) - 0.95)));
  const cells = all.filter((m) => !Number.isNaN(coverage(m)));
  const short = cells.filter((m) => coverage(m) < LEAST_COVERAGE);
  const possible = cells.filter((m) => !m.hard);
  const compared = cells.filter(hasStandard);
  const medians = compared.map((m) => widthRatio(m, method, "medianWidth"));
  const known = medians.filter((ratio) => !Number.isNaN(ratio));
  return {
    cells: cells.length,
    miss: miss(cells),
    plainMiss: miss(possible.filter((m) => !m.conservative)),
    short: short.filter((m) => !m.hard).length,
    hardShort: short.filter((m) => m.hard).length,
    lowest: possible.length > 0 ? Math.min(...possible.map(coverage)) : Number.NaN,
    compared: compared.length,
    median: geometric(medians),
    widest: known.length > 0 ? Math.max(...known) : Number.NaN,
    tooWide: known.filter((ratio) => ratio > MOST_WIDTH).length,
    ninetieth: geometric(compared.map((m) => widthRatio(m, method, "width90"))),
  };
}
