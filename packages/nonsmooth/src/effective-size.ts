import { type Jackknife, jackknife, type RunTerm, type Steps, strataOf, type Traits, unitCount } from "@redeal/core";
import { baseWeights, deletionPass, eachRow, MOST_DELETIONS, type Run, unitTotals } from "@redeal/core/engine";
import { normalQuantile, tQuantile } from "@redeal/distributions";

/** With fewer effective units than this, the few largest can agree by chance and hide the dependence. */
const FEW_LARGE = 30;

const total = (values: Float64Array, power: number): number => values.reduce((sum, value) => sum + value ** power, 0);

/** How many independent rows the data is worth, for a limit with probability `tail` beyond it. */
export type EffectiveSize = (tail: number) => number;

/**
 * The factor on a variance for what blocks cut off: that of an autoregression with the correlation of each block's
 * influence with its neighbour's. It leaves at least two independent stretches, and is 1 unless the units are stretches of a series.
 *
 * @see Kendall (1954), "Note on bias in the estimation of autocorrelation", *Biometrika* 41, 403–404.
 */
export function betweenBlocks({ design }: Run, influence: Float64Array): number {
  if (!design.serial || influence.length < design.units) return 1;
  const largest = influence.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  let [products, squares] = [0, 0];
  for (let i = 0; i < influence.length; i++) {
    squares += (influence[i] / largest) ** 2;
    if (i > 0) products += (influence[i] / largest) * (influence[i - 1] / largest);
  }
  if (!(squares > 0)) return 1;
  const seen = products / squares;
  const r = Math.max(0, Math.min(1, seen + (1 + 3 * seen) / influence.length));
  return Math.max(1, Math.min((1 + r) / (1 - r), influence.length / 2));
}

/** The degrees of freedom left by that factor. It takes them no lower than 3, below which t has no variance. */
export function serialDegrees(degrees: number, factor: number): number {
  return Math.max(Math.min(3, degrees), degrees / factor);
}

/**
 * The standard error of a mean over all the strata. The jackknife takes each stratum to rescale when a unit leaves, and such
 * a mean rescales only as a whole: with two units a stratum, the jackknife's would be half of the truth.
 */
export function pooledError({ influence, strata }: Pick<Jackknife, "influence" | "strata">): number {
  let variance = 0;
  for (let h = 0; h + 1 < strata.length; h++) {
    const part = influence.subarray(strata[h], strata[h + 1]);
    if (part.length > 1) variance += total(part, 2) / (1 - 1 / part.length) ** 3;
  }
  return Math.sqrt(variance) * (1 - 1 / influence.length);
}

/** What the units show of the dependence among `rows` rows. */
interface Dependence {
  readonly rows: number;
  /** The variance of a share, over what it would be for independent rows. Not positive if the share is 0 or 1. */
  readonly designEffect: number;
  readonly influence: Float64Array;
  /** The rows in each unit, or their weight. */
  readonly sizes: Float64Array;
  /** The share within each unit. */
  readonly shares?: Float64Array;
}

/** Kish's design effect, from a cautious estimate of the correlation within units in which each counts alike. */
function fromCorrelation(sizes: Float64Array, shares: Float64Array): number {
  const count = sizes.length;
  const mean = total(shares, 1) / count;
  const spread = (total(shares, 2) - count * mean * mean) / (count - 1) / (mean * (1 - mean));
  const byChance = total(sizes, -1) / count;
  const correlation = (spread - byChance - Math.sqrt(2 * total(sizes, -2)) / count) / (1 - byChance);
  return correlation > 0 ? 1 + (total(sizes, 2) / total(sizes, 1) - 1) * Math.min(1, correlation) : 1;
}

/**
 * The rows over the design effect, shrunk by (z / t)² since that is itself estimated. It is never more than the rows,
 * and is not shrunk below what it would be if every unit's rows were copies of one.
 *
 * @see Korn & Graubard (1998), "Confidence intervals for proportions with small expected number of positive counts
 * estimated from survey data", *Survey Methodology* 24, 193–201.
 */
function sizeFrom(run: Run, { rows, designEffect, influence, sizes, shares }: Dependence): EffectiveSize {
  const least = Math.min(rows, total(sizes, 1) ** 2 / total(sizes, 2));
  if (!(designEffect > 1e-12)) return () => least;
  // Satterthwaite's degrees of freedom: fewer when a few units carry the variance.
  const unevenness = total(influence, 4) / total(influence, 2) ** 2 - 1 / influence.length;
  const inflation = betweenBlocks(run, influence);
  const freedom = serialDegrees(Math.max(1, Math.min(run.design.degrees, 2 / Math.max(0, unevenness))), inflation);
  const size = rows / Math.max(1, designEffect * inflation);
  const most =
    shares && !run.design.weighted && least < FEW_LARGE && run.design.strata === 1
      ? rows / fromCorrelation(sizes, shares)
      : rows;
  const floor = Math.min(least, size / (1 - 1 / run.design.occupied));
  return (tail) => {
    const at = Math.min(tail, 0.25);
    return Math.max(floor, Math.min(most, size * (normalQuantile(at) / tQuantile(at, freedom)) ** 2));
  };
}

/** The effective number of trials of a proportion. */
export function* effectiveTrials(term: RunTerm, proportion: NonNullable<Traits["proportion"]>): Steps<EffectiveSize> {
  const { trials, between: [least, most] = [0, 1] } = proportion;
  const { run, estimate } = term;
  const { sample } = run.resampler.sampler;
  if (!sample.units && !proportion.sizes && !run.design.weighted) return () => trials;
  const base = baseWeights(sample.table);
  const rows = unitTotals(
    sample,
    base.map((weight, row) => weight * (proportion.sizes?.[row] ?? 1)),
  );
  // Where only some rows are trials, as for a recall, each unit is taken to hold its share of them.
  const counted = trials / total(rows, 1);
  const sizes = rows.map((size) => size * counted);
  const deletions = yield* jackknife(term);
  const { influence } = deletions;
  const standardError = run.design.strata > 1 ? pooledError(deletions) : deletions.standardError;
  const designEffect =
    estimate > least && estimate < most
      ? (standardError / (estimate - least)) * (standardError / (most - estimate)) * (trials - 1)
      : 0;
  const known = { rows: trials, designEffect, influence, sizes };
  if (Math.abs(counted - 1) > 1e-9 || influence.length < sizes.length || sizes.includes(0)) return sizeFrom(run, known);
  const without = (yield* run.pass(deletionPass(MOST_DELETIONS)))[term.index];
  const shares = sizes.map(
    (size, unit) => (((estimate - without[unit]) * trials) / size + without[unit] - least) / (most - least),
  );
  return sizeFrom(run, { ...known, shares });
}

/**
 * The effective number of `values` for placing their quantile, from a jackknife of the share that lies below it.
 *
 * @see Woodruff (1952), "Confidence intervals for medians and other position measures", *JASA* 47, 635–646.
 */
export function effectiveValues({ run, estimate }: RunTerm, values: Float64Array, rows: number): EffectiveSize {
  return effectiveSides(run, (row) => Math.sign(values[row] - estimate), rows);
}

/** The effective number of rows for the share that lies above some point, given each row's side of it: 1 above, −1 below. */
export function effectiveSides(run: Run, sideOf: (row: number) => number, rows: number): EffectiveSize {
  const { sample } = run.resampler.sampler;
  if (!sample.units && !run.design.weighted) return () => rows;
  const weights = baseWeights(sample.table);
  const sizes = new Float64Array(unitCount(sample));
  const influence = new Float64Array(sizes.length);
  let [sum, squares] = [0, 0];
  eachRow(sample, (row, unit) => {
    const side = sideOf(row);
    sizes[unit] += weights[row];
    influence[unit] += weights[row] * side;
    sum += weights[row] * side;
    squares += weights[row] * side * side;
  });
  const n = total(sizes, 1);
  const shares = influence.map((sides, unit) => (1 - sides / sizes[unit]) / 2);
  for (let u = 0; u < sizes.length; u++) influence[u] = (influence[u] - (sizes[u] * sum) / n) / (n - sizes[u] || 1);
  const bounds = strataOf(sample);
  for (let h = 0; h + 1 < bounds.length; h++) {
    const part = influence.subarray(bounds[h], bounds[h + 1]);
    const mean = total(part, 1) / part.length;
    for (let i = 0; i < part.length; i++) part[i] = (part[i] - mean) * (1 - 1 / part.length);
  }
  const variance = pooledError({ influence, strata: bounds }) ** 2;
  const independent = (squares - (sum * sum) / n) / (n * (n - 1));
  const designEffect = independent > 0 ? variance / independent : 0;
  return sizeFrom(run, { rows, designEffect, influence, sizes, shares });
}
