import type { Named, Statistic, Textbook } from "@redeal/core";
import { type Confusion, confusionEvaluator } from "./confusion.js";
import { define, statistic } from "./define.js";
import { CLASSES } from "./labels.js";
import { scoreTextbook } from "./score-interval.js";

/** The model counts for as much as this many agreements outside the commonest class. */
const WORTH = 10;

/**
 * The score interval under the model in which a share κ of the rows agree for certain, and the rest by chance. Kappa and
 * the MCC are both κ there, with one variance, which for two classes is Bloch and Kraemer's.
 *
 * @see Bloch & Kraemer (1989), "2 × 2 kappa coefficients: measures of agreement or association", *Biometrics* 45, 269–287.
 */
function textbookOf({ classes, counts, margins, rows }: Confusion, estimate: number): Textbook {
  const shares = classes.map((_, k) => (margins[3 * k + 1] + margins[3 * k + 2]) / (2 * rows));
  const [squares, cubes] = [2, 3].map((power) => shares.reduce((sum, share) => sum + share ** power, 0));
  const errorAt = (value: number): number => {
    // The model has no negative values, which are taken to vary as 0 does.
    const loose = Math.min(1, 1 - value);
    const certain = 1 - 4 * loose * squares + 4 * loose ** 2 * cubes;
    const chance = squares - 4 * loose * cubes + 2 * loose ** 2 * (cubes + squares ** 2);
    const variance = (1 - loose) * certain + loose * chance - (1 - loose - loose * squares) ** 2;
    return Math.sqrt(Math.max(0, variance) / rows) / (1 - squares);
  };
  // The jackknife cannot see the spread that agreements on a rare class bring until there are some.
  const commonest = shares.reduce((best, share, k) => (share > shares[best] ? k : best), 0);
  const telling = shares.reduce((sum, _, k) => sum + (k === commonest ? 0 : counts[3 * k]), 0);
  return { ...scoreTextbook(estimate, errorAt, -1), worth: (WORTH * rows) / (telling + 1) };
}

/** The scale of a score, from the weight of the pairs of rows that differ in prediction and truth, in prediction, and in truth. */
type Scale = (across: number, predicted: number, actual: number) => number;

/** A score that is the agreement beyond chance, over some scale. */
function beyondChance(name: string, columns: readonly (string | undefined)[], scaleOf: Scale): Statistic {
  return define(name, columns, (table, context) =>
    confusionEvaluator(name, table, context.columns, (data) => ({
      terms: [{ name, range: [-1, 1], nullValue: 0, smooth: true, textbook: (estimate) => textbookOf(data, estimate) }],
      combine(margins, _weight, out) {
        let [hits, guesses, truths] = [0, 0, 0];
        for (let at = 0; at < margins.length; at += 3) {
          hits += margins[at];
          guesses += margins[at + 1];
          truths += margins[at + 2];
        }
        // Each column is set against its own total, so that a constant one gives exactly 0.
        let [across, predicted, actual] = [0, 0, 0];
        for (let at = 0; at < margins.length; at += 3) {
          across += margins[at + 1] * (truths - margins[at + 2]);
          predicted += margins[at + 1] * (guesses - margins[at + 1]);
          actual += margins[at + 2] * (truths - margins[at + 2]);
        }
        const scale = scaleOf(across, predicted, actual);
        out[0] = scale > 0 ? Math.max(-1, Math.min(1, (across - truths * (guesses - hits)) / scale)) : Number.NaN;
      },
    })),
  );
}

/**
 * Cohen's kappa: how far two columns of classes agree beyond chance. Undefined where both hold one and the same class.
 *
 * @see Cohen (1960), "A coefficient of agreement for nominal scales", *Educational and Psychological Measurement* 20, 37–46.
 */
export const kappa = /* @__PURE__ */ statistic(
  { name: "kappa", title: "Cohen's kappa", columns: CLASSES },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> =>
    beyondChance("kappa", [prediction, truth], (across) => across),
);

/**
 * The Matthews correlation coefficient, of two classes or many. Undefined where a column holds one class.
 *
 * @see Gorodkin (2004), "Comparing two K-category assignments by a K-category correlation coefficient", *Computational
 * Biology and Chemistry* 28, 367–374.
 */
export const mcc = /* @__PURE__ */ statistic(
  { name: "mcc", title: "Matthews correlation", columns: CLASSES },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> =>
    beyondChance("mcc", [prediction, truth], (_across, predicted, actual) => Math.sqrt(predicted * actual)),
);
