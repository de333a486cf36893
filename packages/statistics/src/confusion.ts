// Scores of many classes. Each is a function of the confusion matrix's diagonal and margins.

import {
  type Deleter,
  type Draw,
  type Evaluator,
  labelsOf,
  RedealError,
  show,
  sumsEvaluator,
  type Table,
  type Term,
} from "@redeal/core";
import { baseWeights, gather } from "@redeal/core/engine";
import { checkAlike } from "./labels.js";

/** For class k, entry 3k is the weight of its right predictions, 3k + 1 of all its predictions, and 3k + 2 of its true rows. */
export type Margins = Float64Array;

/** A score of many classes, once it has seen the data. */
export interface ClassScore {
  readonly terms: readonly Term[];
  readonly diagnostics?: Evaluator["diagnostics"];
  combine(margins: Margins, weight: number, out: Float64Array): void;
}

/** What a score is shown of the data. */
export interface Confusion {
  /** Every class that is predicted or true in some row. */
  readonly classes: readonly string[];
  /** The margins in rows. */
  readonly counts: Margins;
  /** The same under any sampling weights. They add up alike. */
  readonly margins: Margins;
  readonly rows: number;
}

/** Sums take three columns for each class, so past this many one pass over the weights is quicker. */
const MOST_FOR_SUMS = 10;

/** Each row's predicted and true class, as places among `classes`, which gains any that it lacks. */
function codesOf(name: string, table: Table, columns: readonly string[], classes: Map<string, number>): Int32Array[] {
  checkAlike(name, table, columns);
  return columns.map((column) => {
    const { codes, levels } = labelsOf(table, column);
    // A group keeps the levels of the whole table, and only those in its own rows are its classes.
    const used = new Uint8Array(levels.length);
    for (let i = 0; i < codes.length; i++) used[codes[i]] = 1;
    const places = Int32Array.from(levels, (level, code) => {
      if (used[code] && !classes.has(level)) classes.set(level, classes.size);
      return classes.get(level) ?? -1;
    });
    return gather(places, codes, new Int32Array(codes.length));
  });
}

/** Fills `margins`, and returns the total weight. */
function tally([predicted, actual]: Int32Array[], weights: Float64Array, margins: Margins): number {
  margins.fill(0);
  let total = 0;
  for (let i = 0; i < weights.length; i++) {
    const weight = weights[i];
    const guess = 3 * predicted[i];
    const truth = 3 * actual[i];
    if (guess === truth) margins[guess] += weight;
    margins[guess + 1] += weight;
    margins[truth + 2] += weight;
    total += weight;
  }
  return total;
}

function featuresOf([predicted, actual]: Int32Array[], classes: number): Float64Array[] {
  const features = Array.from({ length: 3 * classes }, () => new Float64Array(actual.length));
  for (let i = 0; i < actual.length; i++) {
    features[3 * actual[i]][i] = Number(predicted[i] === actual[i]);
    features[3 * predicted[i] + 1][i] = 1;
    features[3 * actual[i] + 2][i] = 1;
  }
  return features;
}

function byWeights({ terms, combine }: ClassScore, codes: Int32Array[], classes: number): Evaluator {
  const [predicted, actual] = codes;
  const scratch = new Float64Array(3 * classes);
  const leaveOut = (draw: Draw): Deleter => {
    const whole = new Float64Array(scratch.length);
    const weight = tally(codes, draw.weights(), whole);
    return (rows, count, out) => {
      scratch.set(whole);
      for (let i = 0; i < count; i++) {
        const [guess, truth] = [3 * predicted[rows[i]], 3 * actual[rows[i]]];
        if (guess === truth) scratch[guess]--;
        scratch[guess + 1]--;
        scratch[truth + 2]--;
      }
      combine(scratch, weight - count, out);
    };
  };
  return { terms, leaveOut, evaluate: (draw, out) => combine(scratch, tally(codes, draw.weights(), scratch), out) };
}

/** Prepares the score `name` on a column of predicted classes and one of true classes. */
export function confusionEvaluator(
  name: string,
  table: Table,
  columns: readonly string[],
  scoreOf: (confusion: Confusion) => ClassScore,
): Evaluator {
  const classes = new Map<string, number>();
  const codes = codesOf(name, table, columns, classes);
  const [counts, margins] = [0, 1].map(() => new Float64Array(3 * classes.size));
  tally(codes, new Float64Array(table.n).fill(1), counts);
  tally(codes, baseWeights(table), margins);
  const score = scoreOf({ classes: [...classes.keys()], counts, margins, rows: table.n });
  const recode = (other: Table): Int32Array[] => {
    const met = new Map(classes);
    const found = codesOf(name, other, columns, met);
    if (met.size === classes.size) return found;
    throw new RedealError(
      "NOT_STREAMABLE",
      `${name} takes its classes from the first rows, and ${show([...met.keys()][classes.size])} is not among them. ` +
        "Shuffle the rows, or read the data whole.",
    );
  };
  const evaluatorOn = (own: Int32Array[]): Evaluator => ({
    ...(classes.size > MOST_FOR_SUMS
      ? byWeights(score, own, classes.size)
      : sumsEvaluator(score.terms, {
          features: featuresOf(own, classes.size),
          featuresOf: (other) => featuresOf(recode(other), classes.size),
          combine: score.combine,
        })),
    on: (other) => evaluatorOn(recode(other)),
  });
  return { ...evaluatorOn(codes), diagnostics: score.diagnostics };
}
