import { type Diagnostic, type Jackknife, jackknife, type RunTerm, type Steps } from "@redeal/core";
import { betweenBlocks } from "@redeal/nonsmooth";

/** What the jackknife of the data shows of a term. */
export interface Shape {
  readonly standardError: number;
  /** The skewness of the estimate's linear part. */
  readonly skewness: number;
  /** Satterthwaite's degrees of freedom for its variance. */
  readonly df: number;
  /** The same, counting only kurtosis that a bootstrap-t does not absorb. Infinite for light tails. */
  readonly tailDf: number;
  /** What the standard error must be multiplied by, for dependence between blocks. */
  readonly inflation: number;
  readonly diagnostics: readonly Diagnostic[];
}

/** With fewer degrees of freedom than this, the data shows too little of its tail for any interval to be sure. */
const HEAVY_DF = 8;
/** Below this many units, one of them often carries half of the variance by chance. */
const LEAST_TO_DOMINATE = 15;

const HEAVY_TAILS: Diagnostic = {
  code: "HEAVY_TAILS",
  message:
    "The tails are too heavy for a sample of this size. The interval was widened, but on such data no method " +
    "reaches its level, and the truth is most often beyond the long end. More data helps; more resamples do not.",
};

function dominant({ run }: RunTerm, unit: number, count: number, share: number): Diagnostic {
  const { rows, units } = run.resampler.sampler.sample;
  const position = units ? units.starts[unit] : unit;
  const row = `value at index ${rows ? rows[position] : position} of the rows used`;
  const grouped = count < run.design.units || run.resampler.sampler.details?.buckets !== undefined;
  const which = grouped ? "One group of rows" : `The ${units ? "unit with the " : ""}${row}`;
  const message = `${which} accounts for ${Math.round(100 * share)}% of the variance. Check that it is not an error.`;
  return { code: "DOMINANT_UNIT", message };
}

/**
 * How far the fourth powers of the influence values pass those of kurtosis 6, within each stratum and class. Pooled,
 * a small group would look like a heavy tail.
 */
function excessOf({ run, classes }: RunTerm, { influence, standardError, strata }: Jackknife): number {
  const { rows, units } = run.resampler.sampler.sample;
  const marks = !units && influence.length === run.design.units ? classes : undefined;
  let excess = 0;
  for (let h = 0; h + 1 < strata.length; h++) {
    for (let mark = 0; mark < (marks ? 2 : 1); mark++) {
      let [count, squares, fourths] = [0, 0, 0];
      for (let i = strata[h]; i < strata[h + 1]; i++) {
        if (marks && marks[rows ? rows[i] : i] !== mark) continue;
        const square = (influence[i] / standardError) ** 2;
        count++;
        squares += square;
        fourths += square * square;
      }
      if (count > 0) excess += Math.max(0, fourths - (6 * squares * squares) / count);
    }
  }
  return excess;
}

/** The moments of a term's influence values. */
export function* shapeOf(term: RunTerm): Steps<Shape> {
  const deletions = yield* jackknife(term);
  const { influence, standardError, strata } = deletions;
  const n = influence.length;
  const most = Math.max(1, n - (strata.length - 1));
  if (!(standardError > 0))
    return { standardError: 0, skewness: 0, df: most, tailDf: Infinity, inflation: 1, diagnostics: [] };
  let [squares, cubes, fourths, largest] = [0, 0, 0, 0];
  for (let i = 0; i < n; i++) {
    const value = influence[i] / standardError;
    const square = value * value;
    squares += square;
    cubes += square * value;
    fourths += square * square;
    if (Math.abs(influence[i]) > Math.abs(influence[largest])) largest = i;
  }
  const kurtosis = (n * fourths) / squares ** 2;
  // The constants were chosen by simulation: see docs/intervals/auto.md.
  const tailDf = squares ** 2 / excessOf(term, deletions);
  const share = (influence[largest] / standardError) ** 2 / squares;
  return {
    standardError,
    skewness: cubes / squares ** 1.5,
    df: Math.min(most, (2 * n) / Math.max(0, kurtosis - 1)),
    tailDf,
    inflation: Math.sqrt(betweenBlocks(term.run, influence)),
    diagnostics: [
      ...(tailDf < HEAVY_DF ? [HEAVY_TAILS] : []),
      ...(share > 0.5 && n >= LEAST_TO_DOMINATE ? [dominant(term, largest, n, share)] : []),
    ],
  };
}
