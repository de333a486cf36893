import { columnOf, type Diagnostic, Distribution, diagnostic, jackknife, type RunTerm, type Steps } from "@redeal/core";
import { powerSums, proportionTraits, unitLabel, unitTotals } from "@redeal/core/engine";

/** A value this many standard deviations from the others is out of line. Normal samples of 15 or more hold one in under 1%. */
const FAR = 6;
/** Below this many units, one of them often carries half of the variance by chance. */
const LEAST_UNITS = 15;

const HEAVY_TAILS: Diagnostic = {
  code: "HEAVY_TAILS",
  message:
    "A few outlying units carry most of the variance. If the population has more like them, the truth is beyond the " +
    "long end more often than the level says. More data helps; more resamples do not.",
};

/** Whether entry `at` is far from the others. */
function isOutlying(column: Float64Array, at: number): boolean {
  const { mean, sd } = new Distribution(column.with(at, Number.NaN));
  return Math.abs(column[at] - mean) > FAR * sd;
}

/** The three units with the most influence. */
function largestOf(influence: Float64Array): number[] {
  let top: number[] = [];
  for (let unit = 0, least = -1; unit < influence.length; unit++) {
    if (!(Math.abs(influence[unit]) > least)) continue;
    top = [...top, unit].sort((a, b) => Math.abs(influence[b]) - Math.abs(influence[a])).slice(0, 3);
    if (top.length === 3) least = Math.abs(influence[top[2]]);
  }
  return top;
}

/** Doubts about a term whose variance comes mostly from one unit, or from three, whose values are out of line. */
export function* doubtsOf(term: RunTerm): Steps<Diagnostic[]> {
  const { design, resampler } = term.run;
  if (design.occupied < LEAST_UNITS || resampler.sampler.pooledDegrees) return [];
  const { influence, standardError } = yield* jackknife(term);
  const { squares: total, sixths } = powerSums(influence, 0, standardError);
  // Three shares that add up to a half have cubes that add up to at least 1/72.
  if (!(72 * sixths > total ** 3)) return [];
  const top = largestOf(influence);
  const shares = top.map((unit) => (influence[unit] / standardError) ** 2 / total);
  if (!(shares[0] + shares[1] + shares[2] > 0.5)) return [];
  const { sample } = resampler.sampler;
  const grouped = influence.length < design.units;
  const { table, columns } = (term.alone?.part ?? resampler).job;
  const numeric = columns
    .map((name) => columnOf(table, name))
    .filter((column) => column instanceof Float64Array)
    .filter((column) => !proportionTraits(column));
  const sizes = sample.units && unitTotals(sample);
  const meansOf = (column: Float64Array): Float64Array =>
    sizes ? unitTotals(sample, column).map((sum, unit) => sum / sizes[unit]) : unitTotals(sample, column);
  const outlying =
    grouped || columns.length === 0
      ? isOutlying(influence, top[0])
      : numeric.some((column) => isOutlying(meansOf(column), top[0]));
  if (!outlying) return [];
  if (shares[0] <= 0.5) return [HEAVY_TAILS];
  const which = grouped ? "one group of rows" : unitLabel(resampler.sampler, top[0]);
  return [
    diagnostic("DOMINANT_UNIT", [
      `${Math.round(100 * shares[0])}% of the variance comes from `,
      which,
      ". Check that it is not an error.",
    ]),
  ];
}
