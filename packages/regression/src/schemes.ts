import {
  checkChoice,
  checkColumn,
  factory,
  labelsOf,
  type ModelSpec,
  type Random,
  RedealError,
  type Sample,
  type Sampler,
  type Scheme,
  show,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import { sortByLabel, unitsBetween } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { type Split, split } from "./residuals.js";

/** The options of {@link wild}. */
export interface WildOptions extends ModelSpec {
  /** Default: `"rademacher"`, or `"webb"` with 12 units or fewer, where two signs make too few resamples. */
  readonly weights?: "rademacher" | "mammen" | "webb";
  /** A column of ids. The rows of a cluster share one multiplier. */
  readonly cluster?: string;
}

const ERROR_MODEL = ["target", "model", "standardize"];
/** A row with less slack than this is fitted exactly, whatever its error. */
const NO_SLACK = 1e-9;
const GOLDEN = (1 + Math.sqrt(5)) / 2;
const WEBB = [0.5, 1, 1.5].flatMap((square) => [Math.sqrt(square), -Math.sqrt(square)]);

/** From a uniform number to a multiplier with mean 0 and variance 1. */
const MULTIPLIERS = {
  rademacher: (u: number): number => 2 * Number(u < 0.5) - 1,
  mammen: (u: number): number => GOLDEN - Math.sqrt(5) * Number(u < GOLDEN / Math.sqrt(5)),
  webb: (u: number): number => WEBB[Math.floor(6 * u)],
};

/** The parts of a sampler that the two schemes share. `errors` writes the error of each row. */
function samplerOf(
  refit: (table: Table) => Sampler,
  sample: Sample,
  { target, fitted, slack }: Split,
  errors: (random: Random, out: Float64Array) => void,
): Sampler {
  if (slack.every((share) => share < NO_SLACK)) {
    const remedy = "Use fewer predictors, or resample rows.";
    throw new RedealError("TOO_FEW_ROWS", `Least squares fits every row exactly, which leaves no residuals. ${remedy}`);
  }
  const y = new Float64Array(fitted.length);
  return {
    sample,
    kind: "model",
    draw(random) {
      errors(random, y);
      for (let i = 0; i < y.length; i++) y[i] += fitted[i];
      return { ...sample, table: withColumn(sample.table, target, y) };
    },
    refit: (resample) => refit(resample.table),
  };
}

/** Residuals with the variance of the errors that they stand for; 0 for a row that is fitted exactly. */
function rescaled({ residuals, slack }: Split): Float64Array {
  return residuals.map((value, i) => (slack[i] < NO_SLACK ? 0 : value / Math.sqrt(slack[i])));
}

/**
 * The residual bootstrap: the fit, plus residuals drawn with replacement. No level is ever lost.
 *
 * @remarks It assumes that the model is right and that every row's error has one distribution. If their spread varies,
 * use {@link wild}.
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, algorithm 6.1.
 */
export const residual = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "residual", programOptions: ERROR_MODEL },
  (options: ModelSpec = {}): Scheme => {
    const fit: Scheme["fit"] = (table, columns, model) => {
      const parts = split(table, columns, { ...model, ...options });
      const pool = rescaled(parts).filter((_, i) => parts.slack[i] >= NO_SLACK);
      const mean = pool.reduce((sum, value) => sum + value / pool.length, 0);
      const sampler = samplerOf(
        (other) => fit(other, columns, model),
        { table },
        parts,
        (random, out) => {
          random.fill(out);
          for (let i = 0; i < out.length; i++) out[i] = pool[Math.floor(out[i] * pool.length)] - mean;
        },
      );
      const pooledDegrees = Math.round(parts.slack.reduce((sum, share) => sum + share));
      return { ...sampler, pooledDegrees, details: { residualDegrees: pooledDegrees } };
    };
    return { name: "residual", fit };
  },
);

/**
 * The wild bootstrap: the fit, plus each row's own residual times a random multiplier. Errors may differ in spread, and
 * no level is ever lost.
 *
 * @see Mammen (1993), *Annals of Statistics* 21, 255–285.
 * @see Cameron, Gelbach & Miller (2008), *Review of Economics and Statistics* 90, 414–427, for clusters.
 */
export const wild = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "scheme", name: "wild", options: ["weights", "cluster"], programOptions: ERROR_MODEL },
  (options: WildOptions = {}): Scheme => {
    const { cluster, weights } = options;
    if (weights !== undefined) checkChoice("weights", weights, Object.keys(MULTIPLIERS));
    if (cluster !== undefined) checkColumn({ option: "cluster" }, cluster);
    const fit: Scheme["fit"] = (table, columns, model) => {
      const parts = split(table, columns, { ...model, ...options });
      const ids = cluster === undefined ? undefined : labelsOf(table, cluster);
      const sorted = ids && sortByLabel(ids);
      // A group of a larger table may lack some of its clusters.
      const bounds = sorted?.bounds.filter((start, code) => start !== sorted.bounds[code + 1]);
      const sample: Sample = { table, rows: sorted?.rows, units: bounds && unitsBetween(bounds) };
      const factors = new Float64Array(ids?.levels.length ?? table.n);
      const kind = weights ?? (unitCount(sample) <= 12 ? "webb" : "rademacher");
      const [multiplier, errors] = [MULTIPLIERS[kind], rescaled(parts)];
      const sampler = samplerOf(
        (other) => fit(other, columns, model),
        sample,
        parts,
        (random, out) => {
          random.fill(factors);
          for (let unit = 0; unit < factors.length; unit++) factors[unit] = multiplier(factors[unit]);
          for (let i = 0; i < out.length; i++) out[i] = errors[i] * factors[ids ? ids.codes[i] : i];
        },
      );
      const label =
        ids &&
        sorted &&
        bounds &&
        ((unit: number) => `the cluster ${show(ids.levels[ids.codes[sorted.rows[bounds[unit]]]])}`);
      return { ...sampler, label, details: { weights: kind } };
    };
    return { name: "wild", columns: cluster === undefined ? [] : [cluster], fit };
  },
);
