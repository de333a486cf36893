import { auto } from "@redeal/auto";
import { type AsyncOptions, checkOptions, type Data, RedealError, type Seed, type Steps, show } from "@redeal/core";
import { jobOf, keyOf, planOf, runAsync, runSync, sourceOf, splitAsync } from "@redeal/core/engine";
import { modelStatistic } from "@redeal/regression";
import { differenceInterval, type ErrorInterval } from "./error-interval.js";
import { type PredictionError, type Spread, spreadOf } from "./prediction-error.js";
import { REGRESS_OPTIONS, type RegressOptions, regressionOf } from "./regress.js";
import { evidenceOf, type Regression } from "./result.js";
import { SCORES } from "./scoring.js";
import { type Candidate, sharedLoss, sidesOf } from "./sides.js";

/** The options of {@link compareModels}. */
export interface CompareModelsOptions extends Omit<RegressOptions, "model" | "precision"> {
  /** The model to beat, then its rival. */
  readonly models: readonly [Candidate, Candidate];
}

/** The second model's error minus the first's: negative where the second is better. */
export interface ErrorDifference extends Pick<PredictionError, (typeof FIGURES)[number] | "loss" | "band"> {
  /**
   * The difference in expected loss on a new row, between the two models as fitted to this data, with a confidence interval.
   * The second is really better if `upper` is below 0.
   */
  readonly interval: ErrorInterval;
  /** The difference within each resample, on the same left-out rows. */
  readonly rmse: Spread;
  /** The same for the mean loss. */
  readonly score: Spread;
  /** The share of scored resamples in which the second model had the lower loss. Not a p-value. */
  readonly wins: number;
  /** The share in which it had the higher. Ties count in neither. */
  readonly losses: number;
}

/** What {@link compareModels} returns. */
export interface ModelComparison {
  /** Which call made it. */
  readonly kind: "models";
  /** Each model's own result, in the order given. */
  readonly models: readonly [Regression, Regression];
  /** How their out-of-bag errors differ. */
  readonly difference: ErrorDifference;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
}

const FIGURES = ["apparent", "err1", "err632", "err632Plus", "optimismCorrected"] as const;
const SHARED = REGRESS_OPTIONS.filter((name) => name !== "model" && name !== "precision");

function differenceOf(first: Regression, second: Regression): ErrorDifference {
  const [a, b] = [first.oob, second.oob];
  if (!(a && b)) {
    const remedy = "Use a scheme that draws rows or clusters, and models whose predictions are finite.";
    throw new RedealError("NO_OUT_OF_BAG", `No resample had left-out rows to compare the models on. ${remedy}`);
  }
  const [rmse, score] = SCORES.slice(0, 2).map((name) => {
    const base = first.replicates(name);
    return second.replicates(name).map((value, index) => value - base[index]);
  });
  // Models that differ only by rounding tie.
  const tie = 1e-10 * Math.abs(a.score.mean);
  const scored = score.filter(Number.isFinite);
  return {
    interval: differenceInterval(evidenceOf(a), evidenceOf(b), first.level),
    rmse: spreadOf(rmse, first.level),
    loss: a.loss,
    score: spreadOf(score, first.level),
    band: a.band,
    wins: scored.filter((value) => value < -tie).length / scored.length,
    losses: scored.filter((value) => value > tie).length / scored.length,
    ...(Object.fromEntries(FIGURES.map((name) => [name, b[name] - a[name]])) as Record<
      (typeof FIGURES)[number],
      number
    >),
  };
}

function* compareSteps(data: Data, options: CompareModelsOptions): Steps<ModelComparison> {
  checkOptions("compareModels", options, [...SHARED, "models"]);
  const { models, ...shared } = options;
  if (!Array.isArray(models) || models.length !== 2) {
    throw new RedealError("INVALID_OPTION", `models must list two, such as [ols(), lasso()], but was ${show(models)}.`);
  }
  const plan = planOf({ ...shared, interval: shared.interval ?? auto() });
  const { sides, columns } = sidesOf(sourceOf(data).names, models, shared);
  // Both must lose the same incomplete rows: then one seed gives them the same resamples.
  const both = { ...modelStatistic(sides[0]), columns: () => [...new Set(columns.flat())] };
  const { job, dropped } = jobOf(data, both, options, keyOf(plan.seed));
  const scoredBy = sharedLoss(sides);
  const results = [
    yield* regressionOf({ ...job, columns: columns[0] }, sides[0], plan, dropped, true, scoredBy),
    yield* regressionOf({ ...job, columns: columns[1] }, sides[1], plan, dropped, true, scoredBy),
  ] as const;
  return { kind: "models", models: results, difference: differenceOf(...results), seed: plan.seed };
}

/**
 * Fits two models to the same resamples and scores them on the same left-out rows, so that the luck of the draw
 * cancels from their difference.
 *
 * @example
 * ```ts
 * compareModels(rows, { target: "price", models: [ols(), { model: ols(), predictors: ["area"] }] });
 * ```
 */
export function compareModels(data: Data, options: CompareModelsOptions): ModelComparison {
  return runSync(compareSteps(data, options));
}

/** {@link compareModels} with progress, stopping, executors and asynchronous models. */
export async function compareModelsAsync(
  data: Data,
  options: CompareModelsOptions & AsyncOptions,
): Promise<ModelComparison> {
  const [rest, control] = splitAsync<CompareModelsOptions>(options);
  return runAsync(compareSteps(data, rest), control);
}
