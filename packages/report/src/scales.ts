import type { Span } from "./digits.js";
import type { Bar, Forest, Spread } from "./document.js";

/** The least and the greatest value on an axis. */
export type Domain = readonly [number, number];

/** The share of the replicates, on each side, that may fall off a histogram. */
const TAIL = 0.002;
/** The reference line is drawn unless it would squeeze the data into less than this share of the axis. */
const LEAST_SHARE = 0.2;

const valuesOf = ({ estimate, lower, upper }: Span): number[] => [estimate, lower, upper];

/** An axis for `values`. It is never empty, and has room for an arrow on a side where one is infinite. */
export function domainOf(values: readonly number[], reference?: number): Domain {
  const finite = Float64Array.from(values.filter(Number.isFinite)).sort();
  let [low, high] = finite.length > 0 ? [finite[0], finite[finite.length - 1]] : [0, 0];
  if (reference !== undefined) {
    const [from, to] = [Math.min(low, reference), Math.max(high, reference)];
    if (high - low >= LEAST_SHARE * (to - from)) [low, high] = [from, to];
  }
  if (low === high) return [low - (Math.abs(low) / 10 || 1), high + (Math.abs(low) / 10 || 1)];
  const room = high / 6 - low / 6;
  return [values.includes(-Infinity) ? low - room : low, values.includes(Infinity) ? high + room : high];
}

/** Where a value lies along an axis: 0 at its start and 1 at its end. */
export const along = ([low, high]: Domain, value: number): number => (value / 2 - low / 2) / (high / 2 - low / 2);

/** Whether a value is on an axis. */
export const within = ([low, high]: Domain, value: number | undefined): value is number =>
  value !== undefined && value >= low && value <= high;

/** A forest, ready to draw. */
export interface ForestLayout {
  readonly domain: Domain;
  readonly bars: readonly Bar[];
  readonly reference: number | undefined;
  /** Whether all of those hold logarithms to base 10. */
  readonly logarithmic: boolean;
}

/** Puts every bar on one axis, so that a longer bar is always a wider interval. */
export function layOutForest(forest: Forest): ForestLayout {
  const logarithmic =
    Boolean(forest.logarithmic) && forest.bars.every(({ estimate, upper }) => estimate > 0 && upper > 0);
  const place = (value: number): number => (logarithmic ? Math.log10(Math.max(0, value)) : value);
  const bars = forest.bars.map((bar) => {
    const [estimate, lower, upper] = valuesOf(bar).map(place);
    return { ...bar, estimate, lower, upper };
  });
  const reference = forest.reference === undefined ? undefined : place(forest.reference);
  const main = bars.some(({ aside }) => !aside) ? bars.filter(({ aside }) => !aside) : bars;
  return { domain: domainOf(main.flatMap(valuesOf), reference), bars, reference, logarithmic };
}

/** Equal bins along an axis. */
export interface Histogram {
  readonly domain: Domain;
  readonly start: number;
  readonly step: number;
  readonly counts: readonly number[];
}

/** The gap between neighbouring values, if they lie on a grid as counts and proportions do; otherwise 0. */
function gridOf(sorted: Float64Array, least: number): number {
  let grid = Infinity;
  for (let i = 1; i < sorted.length; i++) {
    const gap = sorted[i] - sorted[i - 1];
    if (gap > least / 1e4 && gap < grid) grid = gap;
  }
  return grid >= least && grid < Infinity ? grid : 0;
}

/** Counts a panel's values into about `bins` bins. */
export function histogramOf({ values, bars, reference }: Spread, bins: number): Histogram {
  const all = new Float64Array(values()).sort();
  const sorted = all.subarray(all.lastIndexOf(-Infinity) + 1, all.findLastIndex(Number.isFinite) + 1);
  const cut = Math.floor(TAIL * sorted.length);
  const bulk = sorted.subarray(cut, sorted.length - cut);
  const ends = bulk.length > 0 ? [bulk[0], bulk[bulk.length - 1]] : [];
  const marks = [...ends, ...bars.flatMap(valuesOf)];
  // The reference may take a little of the axis, but the shape matters more here than in a forest.
  const [from, to] = domainOf(marks);
  const near = within([2 * from - to, 2 * to - from], reference);
  const [low, high] = domainOf(marks, near ? reference : undefined);
  const even = high / bins - low / bins;
  // A bin holds a whole number of grid points, or the histogram would look like a comb.
  const grid = gridOf(bulk, even / 20);
  const step = grid > 0 && grid < even ? grid * Math.ceil(even / grid) : even;
  const edge = (ends[0] ?? low) - Math.min(grid || step, step) / 2;
  const start = edge - step * Math.ceil((edge - low) / step);
  const counts = new Array<number>(Math.floor((high - start) / step) + 1).fill(0);
  for (let i = 0; i < sorted.length; i++) {
    const bin = Math.floor((sorted[i] - start) / step);
    if (bin >= 0 && bin < counts.length) counts[bin]++;
  }
  return { domain: [start, start + step * counts.length], start, step, counts };
}
