import type { Diagnostic, FitFailure, Regressor, Result, Steps, TermResult } from "@redeal/core";
import { type Fields, type Fitted, pValueOf, type Run } from "@redeal/core/engine";
import type { Prediction } from "./bands.js";
import { type Evidence, errorInterval } from "./error-interval.js";
import { newLossesOf } from "./new-losses.js";
import { type PredictionError, predictionError } from "./prediction-error.js";
import { asRatio } from "./ratios.js";
import { FAILURES } from "./scorer.js";
import { SCORES } from "./scoring.js";
import { rowTotalsOf, scorerOf } from "./statistic.js";
import type { Validated } from "./validation.js";

/** One coefficient, or one marginal effect. */
export interface Coefficient extends TermResult {
  /**
   * For a model that selects predictors: the share of resamples in which the coefficient is not 0. Where this is set,
   * `lower` and `upper` show the spread of the fits and are not a confidence interval.
   */
  readonly selected?: number;
  /**
   * For no effect, from the interval itself: it is below 1 − level just when that excludes zero, or 1 for a ratio. It is
   * never under what the resamples can resolve. Absent for a model that selects predictors.
   */
  readonly pValue?: number;
  /** 0, or 1 for a ratio, made by `exponentiate`. `crossesZero` and `borderline` then speak of its logarithm. */
  readonly nullValue?: number;
  /** Set for a marginal effect: the column whose effect it is. */
  readonly marginal?: string;
}

/** What {@link regress} returns. */
export interface Regression extends Result<Coefficient> {
  readonly kind: "regression";
  /** The coefficients, `(intercept)` first, if the model has any; then the marginal effects. */
  readonly terms: readonly Coefficient[];
  /** Absent if no resample left a row out, as under the residual and wild schemes. */
  readonly oob?: PredictionError;
  /** The columns of `absorb`, if it was given. There is then no intercept and no `oob`. */
  readonly absorbed?: readonly string[];
  /**
   * With `validate`, each score by its name: `auc`, `calibrationSlope` and `brier` for a classifier, or else `r2`,
   * `calibrationSlope` and `mse`; then those that were listed.
   */
  readonly validation?: Readonly<Record<string, Validated>>;
  /** One for each of `newRows`. */
  readonly predictions?: readonly Prediction[];
  /** How many resamples left coefficients undefined, by cause. */
  readonly failures: Readonly<Record<FitFailure, number>>;
}

const ADVICE: Readonly<Record<FitFailure, readonly [code: string, advice: string]>> = {
  unidentified: [
    "RANK_DEFICIENT",
    "did not identify every coefficient, as when a rare level is not drawn. Those coefficients count as failed " +
      "there. To keep every level, stratify by it, or use the residual or wild scheme.",
  ],
  separated: [
    "SEPARATION",
    "had classes, or counts of 0, that the predictors separate, so some coefficients were infinite there. An interval that " +
      "reads the replicates may then be open. Use fewer predictors, or merge rare levels.",
  ],
  unconverged: ["NOT_CONVERGED", "gave a fit that did not converge, and count as failed."],
};

function diagnose(failures: Regression["failures"], oob: PredictionError | undefined, resamples: number): Diagnostic[] {
  const found = FAILURES.filter((cause) => failures[cause] > 0).map((cause) => ({
    code: ADVICE[cause][0],
    message: `${failures[cause]} of ${resamples} resamples ${ADVICE[cause][1]}`,
  }));
  const unseen = oob?.rows.count.filter((count) => count === 0).length;
  if (!oob) {
    const remedy = "To get it, use a scheme that draws rows or clusters, and a model whose predictions are finite.";
    found.push({
      code: "NO_OUT_OF_BAG",
      message: `No resample had left-out rows to score, so there is no prediction error. ${remedy}`,
    });
  }
  if (unseen) {
    const message = `${unseen} of the rows were never left out, and err1 uses the rest. Use more resamples, or larger strata.`;
    found.push({ code: "ROWS_NEVER_OUT", message });
  }
  if (oob?.failed) {
    const message = `${oob.failed} of ${resamples} fits gave predictions that were not finite. The prediction error uses the rest.`;
    found.push({ code: "FAILED_PREDICTIONS", message });
  }
  return found;
}

function withSelection(term: TermResult, replicates: Float64Array): Coefficient {
  const chosen = replicates.reduce((sum, value) => sum + Number(Math.abs(value) > 0), 0);
  return { ...term, selected: chosen / (replicates.length - term.failed) };
}

const evidence = new WeakMap<PredictionError, Evidence>();

/** What a model's interval was made from, which that of a difference needs too. */
export const evidenceOf = (oob: PredictionError): Evidence => evidence.get(oob) as Evidence;

/** How much averaging its fits may help a model with so many coefficients: not if they are smooth, and fully if it has none. */
function roughnessOf(run: Run, count: number): number {
  if (count === 0) return 1;
  return run.all.slice(0, count).every(({ smooth }) => smooth) ? 0 : 0.5;
}

function errorOf(run: Run, scores: readonly Float64Array[], count: number, level: number): PredictionError | undefined {
  const [scorer, totals] = [scorerOf(run.resampler), rowTotalsOf(run)];
  const estimates = totals && predictionError(scorer, scores, totals, level);
  if (!estimates) return undefined;
  const [leftOut, overall] = [scores[SCORES.indexOf("(oob loss)")], scores[SCORES.indexOf("(overall loss)")]];
  const found = { ...newLossesOf(scorer, estimates, leftOut, overall, roughnessOf(run, count)), run };
  const oob = { interval: errorInterval(found, level), ...estimates };
  evidence.set(Object.defineProperty(oob, "rows", { value: estimates.rows }), found);
  return oob;
}

/** A term with its p-value for no effect. */
export function tested({ result, limits }: Fitted, { alternative, resamples }: Fields): Coefficient {
  return { ...result, pValue: pValueOf(limits, 0, alternative, resamples) };
}

/** Adds to a bootstrap's result what the scores say. New rows are left out. With a `base`, coefficients become ratios. */
export function* toRegression(
  result: Fields,
  fitted: readonly Fitted[],
  run: Run,
  model: Regressor,
  base: number | undefined,
): Steps<Fields<Regression>> {
  const scorer = scorerOf(run.resampler);
  const columns: Float64Array[] = [];
  for (const { index } of run.all) columns.push(yield* run.replicates(index));
  const scores = columns.slice(scorer.at, scorer.at + SCORES.length);
  const { coefficients, effects } = scorer.scored;
  const oob = errorOf(run, scores, coefficients, result.level);
  const [validation, doubts = []] =
    scorer.validator?.summary(scorer.fitted ?? scorer.y, columns.slice(scorer.scored.at)) ?? [];
  const causes = scores[scores.length - 1];
  const counts = FAILURES.map((cause, k) => [cause, causes.reduce((sum, code) => sum + Number(code === k + 1), 0)]);
  const failures = Object.fromEntries(counts) as Regression["failures"];
  const terms = fitted
    .filter(({ term }) => term.index < coefficients + effects.length)
    .map((each): Coefficient => {
      const [{ index, name }, term] = [each.term, model.sparse ? each.result : tested(each, result)];
      if (index >= coefficients) return { ...term, marginal: effects[index - coefficients] };
      const own = model.sparse && name !== "(intercept)" ? withSelection(term, columns[index]) : term;
      return asRatio(own, base);
    });
  // These two speak of a confidence level, which a band that piles up at zero does not have.
  const applies = ({ code }: Diagnostic): boolean => !(model.sparse && (code === "LUMPY" || code === "BORDERLINE"));
  const forRatios = (found: Diagnostic): Diagnostic =>
    base && found.code === "BORDERLINE"
      ? { ...found, message: `${found.message} For a ratio, read 1 for zero.` }
      : found;
  return {
    ...result,
    kind: "regression",
    terms,
    ...(oob && { oob }),
    ...(validation && { validation }),
    failures,
    diagnostics: [
      ...result.diagnostics.filter(applies).map(forRatios),
      ...diagnose(failures, oob, run.resamples),
      ...doubts,
    ],
  };
}
