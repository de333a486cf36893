import { wildRestricted } from "@redeal/auto";
import {
  checkChoice,
  checkColumn,
  factory,
  labelsOf,
  type ModelSpec,
  type Perturbation,
  RedealError,
  type Sample,
  type Sampler,
  type Scheme,
  show,
  type Table,
  unitCount,
  withColumn,
} from "@redeal/core";
import { frameOf, sortByLabel, spread, unitsBetween } from "@redeal/core/engine";
import { studentized } from "@redeal/studentized";
import { ORIGIN } from "./origin.js";
import { type Split, split } from "./residuals.js";

/** The options of {@link wild}. */
export interface WildOptions extends ModelSpec {
  /** Default: `"rademacher"`, or `"webb"` with 12 units or fewer, where two signs make too few resamples. */
  readonly weights?: "rademacher" | "mammen" | "webb";
  /** A column of ids. The rows of a cluster share one multiplier. */
  readonly cluster?: string;
}

const ERROR_MODEL = ["target", "formula", "reference", "model", "standardize"];
/** A row with less slack than this is fitted exactly, whatever its error. */
const NO_SLACK = 1e-9;
const GOLDEN = (1 + Math.sqrt(5)) / 2;
const SIGNS = Float64Array.of(1, -1);
const WEBB = Float64Array.from([0.5, 1, 1.5].flatMap((square) => [Math.sqrt(square), -Math.sqrt(square)]));

/** Each writes multipliers with mean 0 and variance 1. */
const MULTIPLIERS = {
  rademacher: (random, out) => random.pick(SIGNS, out),
  mammen(random, out) {
    random.fill(out);
    for (let i = 0; i < out.length; i++) out[i] = GOLDEN - Math.sqrt(5) * Number(out[i] < GOLDEN / Math.sqrt(5));
  },
  webb: (random, out) => random.pick(WEBB, out),
} satisfies Record<string, Perturbation["multipliers"]>;

/** The parts of a sampler that the two schemes share: each row's entry of `errors` is multiplied as its unit is. */
function samplerOf(
  refit: (table: Table) => Sampler,
  sample: Sample,
  { target, fitted, slack }: Split,
  errors: Float64Array,
  multipliers: Perturbation["multipliers"],
): Sampler {
  if (slack.every((share) => share < NO_SLACK)) {
    const remedy = "Use fewer predictors, or resample rows.";
    throw new RedealError("TOO_FEW_ROWS", `Least squares fits every row exactly, which leaves no residuals. ${remedy}`);
  }
  const [y, factors] = [new Float64Array(fitted.length), new Float64Array(unitCount(sample))];
  return {
    sample,
    kind: "model",
    perturbation: { column: target, centre: fitted, errors, multipliers },
    draw(random) {
      multipliers(random, factors);
      const byRow = spread(sample, factors, y);
      for (let i = 0; i < y.length; i++) y[i] = fitted[i] + errors[i] * byRow[i];
      return { ...sample, table: withColumn(sample.table, target, y) };
    },
    refit: (resample) => refit(resample.table),
  };
}

/** The statistic's model, with what the scheme's options replace. A target of the scheme's replaces a formula. */
function specOf(model: ModelSpec | undefined, options: ModelSpec): ModelSpec {
  return { ...model, ...(options.target !== undefined && { formula: undefined }), ...options };
}

/** Residuals with the variance of the errors that they stand for; 0 for a row that is fitted exactly. */
function rescaled({ residuals, slack }: Split): Float64Array {
  const errors = new Float64Array(slack.length);
  for (let i = 0; i < errors.length; i++) if (slack[i] >= NO_SLACK) errors[i] = residuals[i] / Math.sqrt(slack[i]);
  return errors;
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
      const parts = split(table, columns, specOf(model, options));
      const pool = rescaled(parts).filter((_, i) => parts.slack[i] >= NO_SLACK);
      const mean = pool.reduce((sum, value) => sum + value / pool.length, 0);
      const { scale } = frameOf(pool);
      const centred = pool.map((value) => (value - mean) / scale);
      const sampler = samplerOf(
        (other) => fit(other, columns, model),
        { table },
        parts,
        new Float64Array(table.n).fill(scale),
        (random, out) => random.pick(centred, out),
      );
      const pooledDegrees = Math.round(parts.slack.reduce((sum, share) => sum + share));
      const intervals = model ? [] : [studentized()];
      return { ...sampler, pooledDegrees, intervals, details: { residualDegrees: pooledDegrees } };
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
      const parts = split(table, columns, specOf(model, options));
      const ids = cluster === undefined ? undefined : labelsOf(table, cluster);
      const sorted = ids && sortByLabel(ids);
      // A group of a larger table may lack some of its clusters.
      const bounds = sorted?.bounds.filter((start, code) => start !== sorted.bounds[code + 1]);
      const sample: Sample = { table, rows: sorted?.rows, units: bounds && unitsBetween(bounds) };
      const kind = weights ?? (unitCount(sample) <= 12 ? "webb" : "rademacher");
      const sampler = samplerOf(
        (other) => fit(other, columns, model),
        sample,
        parts,
        rescaled(parts),
        MULTIPLIERS[kind],
      );
      const label =
        ids &&
        sorted &&
        bounds &&
        ((unit: number) => `the cluster ${show(ids.levels[ids.codes[sorted.rows[bounds[unit]]]])}`);
      const intervals = [model ? wildRestricted() : studentized()];
      return { ...sampler, label, intervals, details: { weights: kind, ...(ids && { clusteredBy: cluster }) } };
    };
    return { name: "wild", columns: cluster === undefined ? [] : [cluster], fit };
  },
);
