import type { FitFailure, Statistic, Tally, Term } from "@redeal/core";
import type { FitReader, Scored } from "@redeal/regression";
import { type Averaging, softLog } from "./averaging.js";
import { byKinds } from "./by-kinds.js";
import { ByRows } from "./by-rows.js";
import { byUnits } from "./by-units.js";
import type { NamedLoss } from "./losses.js";
import { SCORES, type Scoring } from "./scoring.js";
import { Validator } from "./validation.js";

/** The failure that each value of the last score stands for, from 1. */
export const FAILURES: readonly FitFailure[] = ["unidentified", "separated", "unconverged"];

/** The most fits to fold together, and about how many products of predictors they may take between them. */
const BATCH = { fits: 64, products: 1e9 };

/** The quickest scoring that applies. A scheme that only moves the target leaves no row out. */
function scoringOf(
  { table, y, at, sampler, units, predict }: Scored,
  loss: NamedLoss,
  averaging?: Averaging,
): Scoring | undefined {
  if (sampler?.perturbation) return undefined;
  if (table.copies) return byKinds(y, loss, table.copies, averaging);
  if (units && sampler && loss.squared) return byUnits(units, sampler.sample);
  // A model with no fast form may take seconds for one fit.
  const batch = predict && Math.min(BATCH.fits, Math.ceil(BATCH.products / (y.length * at * at)));
  return new ByRows(y, loss, table.weights, batch, averaging);
}

/** Scores each fit on the rows that its resample left out. */
export class Scorer {
  /** The validator's, and then the scores. */
  readonly terms: readonly Term[];
  readonly validator: Validator | undefined;
  readonly scoring: Scoring | undefined;
  readonly tally: Tally | undefined;
  readonly y: Float64Array;
  /** The scale of the tallied errors, if it is not the target's. */
  readonly averaging: Averaging | undefined;
  /** Where the scores start among the terms. */
  readonly at: number;
  /** Each row's sampling weight, by which its errors count. */
  readonly weights: Float64Array | undefined;
  /** The predictions of the fit to the data. */
  fitted: Float64Array | undefined;

  constructor(
    readonly scored: Scored,
    readonly loss: NamedLoss,
    paired: boolean,
    measures: readonly Statistic[] | undefined,
  ) {
    this.validator = measures && new Validator(scored, measures, loss.classify);
    const validated = this.validator?.terms ?? [];
    this.terms = [...validated, ...SCORES.map((name) => ({ name, auxiliary: true }))];
    [this.y, this.at, this.weights] = [scored.y, scored.at + validated.length, scored.table.weights];
    this.averaging = scored.link === "log" ? softLog(scored.y) : undefined;
    this.scoring = scoringOf(scored, loss, this.averaging);
    this.tally = this.scoring && { ...this.scoring.tally, copies: !paired && !this.weights && !measures?.length };
  }

  /** A run's first evaluation is on the data. After it, only replicates are scored. */
  readerOf(replicate: number | undefined): FitReader | undefined {
    if (replicate !== undefined) return this.#score;
    return this.fitted ? undefined : this.#keep;
  }

  blank(out: Float64Array): void {
    for (let k = 0; k < SCORES.length; k++) out[this.at + k] = k < 2 ? Number.NaN : 0;
  }

  readonly #keep: FitReader = (_draw, fit) => {
    this.fitted = fit.predict().slice(0, this.y.length);
  };

  readonly #score: FitReader = (draw, fit, failure, out) => {
    if (this.scoring) this.scoring.score(draw, fit, failure !== "unconverged", out, this.at);
    else this.blank(out);
    if (this.validator)
      out.set(this.validator.scores(fit.predict().slice(0, this.y.length), draw.random, draw), this.scored.at);
    out[this.at + SCORES.length - 1] = failure ? FAILURES.indexOf(failure) + 1 : 0;
  };
}
