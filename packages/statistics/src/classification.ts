import {
  checkChoice,
  columnOf,
  type Labels,
  type Named,
  numbersOf,
  type Preparation,
  RedealError,
  type Statistic,
  type Table,
  type Text,
} from "@redeal/core";
import { addColumns, times } from "@redeal/core/engine";
import { macroScore, type PerClass, weightedScore } from "./class-averages.js";
import { confusionEvaluator } from "./confusion.js";
import { define, defineSums, type Form, outOfDomain, type Reader, statistic } from "./define.js";
import { CLASSES, checkAlike, checkClasses, type LabelOptions, labelOption, positives, truthOf } from "./labels.js";
import { meanForm, shareOrMean } from "./mean.js";
import { NON_NEGATIVE, rescale, totalOf } from "./numerics.js";
import { derivedForm } from "./parents.js";
import { quotientGradient } from "./ratio.js";

const PROBABILITIES = { score: "number", truth: "class" } as const;

/** 1 in the rows where two columns of classes agree. */
function agreement(name: string, table: Table, names: readonly string[]): Float64Array {
  checkAlike(name, table, names);
  const columns = names.map((column) => columnOf(table, column));
  const right = new Float64Array(table.n);
  if (columns.every((column) => column instanceof Float64Array)) {
    const [predicted, actual] = columns;
    for (let i = 0; i < right.length; i++) right[i] = Number(predicted[i] === actual[i]);
    return right;
  }
  const [predicted, actual] = columns as Labels[];
  const codes = new Map(actual.levels.map((level, code) => [level, code]));
  const recoded = Int32Array.from(predicted.levels, (level) => codes.get(level) ?? -1);
  for (let i = 0; i < right.length; i++) right[i] = Number(recoded[predicted.codes[i]] === actual.codes[i]);
  return right;
}

function halfway(a: Float64Array, b: Float64Array): Float64Array {
  const middle = new Float64Array(a.length);
  addColumns(middle, [a, b], [0.5, 0.5]);
  return middle;
}

/** The accuracy, under any name. */
function shareRight(name: string, columns: readonly (string | undefined)[]): Statistic {
  return defineSums(name, columns, shareOrMean, (context) => (table) => [agreement(name, table, context.columns)]);
}

/** The share of rows whose predicted class is the true one. Classes are whole numbers or text, and may be many. */
export const accuracy = /* @__PURE__ */ statistic(
  { name: "accuracy", title: "Accuracy", columns: CLASSES },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> => shareRight("accuracy", [prediction, truth]),
);

/** A score that is the true positives over the total of `base`, which gets each row's predicted and true class. */
function hitRate(
  name: string,
  columns: readonly (string | undefined)[],
  options: LabelOptions,
  countsRows: boolean,
  base: (predicted: Float64Array, actual: Float64Array) => Float64Array,
): Statistic {
  const positive = labelOption(options, "positive");
  const featuresOf = (predicted: Float64Array, actual: Float64Array): Float64Array[] => [
    times(predicted, actual),
    base(predicted, actual),
  ];
  const formOf = (predicted: Float64Array, actual: Float64Array): Form => {
    const features = featuresOf(predicted, actual);
    const [successes, trials] = features.map(totalOf);
    const form: Form = {
      traits: { range: [0, 1], ...(countsRows && { proportion: { successes, trials } }) },
      features,
      featuresOf,
      combine(sums, _weight, out) {
        out[0] = sums[1] > 0 ? Math.min(1, sums[0] / sums[1]) : Number.NaN;
      },
      gradient: (sums, _weight, out) => quotientGradient(sums, 1, out),
    };
    if (countsRows) return form;
    // F1 rises with the share of true positives among the rows that either side calls positive.
    return derivedForm(form, {
      terms: [{ name: "jaccard", range: [0, 1], proportion: { successes, trials: 2 * trials - successes } }],
      combine(sums, _weight, out) {
        out[0] = sums[0] / (2 * sums[1] - sums[0]);
      },
      value: (shares) => F1.score(shares[0]),
    });
  };
  const remedy: Text = [
    ["Name a class as ", { option: "positive" }, ", or an "],
    [{ option: "average" }, ' over the classes, such as "macro".'],
  ];
  return defineSums(name, columns, formOf, (context) => (table) => {
    checkClasses(name, table, context.columns[0]);
    return [positives(name, table, context.columns[0], positive, remedy), truthOf(name, table, positive, context)];
  });
}

/** The options of {@link precision}, {@link recall} and {@link f1}. */
export interface AverageOptions extends LabelOptions {
  /**
   * Which classes are scored, as in scikit-learn. `"binary"` scores the positive class. `"macro"` is the mean over every
   * class that is predicted or true, with 0 for a score of 0 / 0, and `"weighted"` weights each by its true rows.
   * `"micro"` pools the classes, which gives the accuracy. Default: `"binary"`.
   */
  readonly average?: "binary" | "macro" | "weighted" | "micro";
}

/** The score `base` averaged over classes, under a name such as `macroF1`. Nothing if it is of one class. */
function averaged(
  base: string,
  columns: readonly (string | undefined)[],
  options: AverageOptions,
  each: PerClass,
): Statistic | undefined {
  const choices = ["binary", "macro", "weighted", "micro"] as const;
  const average = checkChoice({ option: "average" }, options.average ?? "binary", choices);
  if (average === "binary") return undefined;
  if (options.positive !== undefined) {
    throw new RedealError("INVALID_OPTION", [
      `A ${average} average of ${base} scores every class, so it takes no `,
      { option: "positive" },
      ". Leave out one or the other.",
    ]);
  }
  const name = average + base[0].toUpperCase() + base.slice(1);
  if (average === "micro" || (average === "weighted" && base === "recall")) return shareRight(name, columns);
  const scoreOf = average === "macro" ? macroScore : weightedScore;
  return define(name, columns, (table, context) =>
    confusionEvaluator(name, table, context.columns, (data) => scoreOf(name, each, data)),
  );
}

const PRECISION: PerClass = { trials: (_hits, predicted) => predicted, score: (share) => share };
const RECALL: PerClass = { trials: (_hits, _predicted, actual) => actual, score: (share) => share };
const F1: PerClass = {
  trials: (hits, predicted, actual) => predicted + actual - hits,
  score: (share) => (2 * share) / (1 + share),
};

/** The share of predicted positives that are positive, or an `average` over classes. Undefined where none is predicted. */
export const precision = /* @__PURE__ */ statistic(
  { name: "precision", title: "Precision", columns: CLASSES, options: ["positive", "average"] },
  <C extends string>(prediction?: C, truth?: C, options: AverageOptions = {}): Statistic<Named<C>> =>
    averaged("precision", [prediction, truth], options, PRECISION) ??
    hitRate("precision", [prediction, truth], options, true, (predicted) => predicted),
);

/** The share of positives that are predicted, or an `average` over classes. Undefined where there are none. */
export const recall = /* @__PURE__ */ statistic(
  { name: "recall", title: "Recall", columns: CLASSES, options: ["positive", "average"] },
  <C extends string>(prediction?: C, truth?: C, options: AverageOptions = {}): Statistic<Named<C>> =>
    averaged("recall", [prediction, truth], options, RECALL) ??
    hitRate("recall", [prediction, truth], options, true, (_predicted, actual) => actual),
);

/** The harmonic mean of precision and recall, 2 TP / (2 TP + FP + FN), or an `average` of it over classes. */
export const f1 = /* @__PURE__ */ statistic(
  { name: "f1", title: "F1", columns: CLASSES, options: ["positive", "average"] },
  <C extends string>(prediction?: C, truth?: C, options: AverageOptions = {}): Statistic<Named<C>> =>
    averaged("f1", [prediction, truth], options, F1) ?? hitRate("f1", [prediction, truth], options, false, halfway),
);

/** A score that is the mean of each row's `loss`, given its probability and its outcome, 0 or 1. */
function meanLoss(
  name: string,
  columns: readonly (string | undefined)[],
  options: LabelOptions,
  range: readonly [number, number],
  loss: (probability: number, outcome: number) => number,
): Statistic {
  const positive = labelOption(options, "positive");
  const readerOf =
    (context: Preparation): Reader =>
    (table) => {
      const probabilities = numbersOf(table, context.columns[0]);
      const bad = probabilities.find((value) => value < 0 || value > 1);
      if (bad !== undefined) {
        const remedy = "Convert percentages or logits first.";
        throw outOfDomain(name, "probabilities from 0 to 1", context.columns[0], bad, remedy);
      }
      const outcomes = truthOf(name, table, positive, context);
      return [probabilities.map((probability, i) => loss(probability, outcomes[i]))];
    };
  const formOf = (losses: Float64Array): Form => meanForm(losses, { range }, rescale);
  return defineSums(name, columns, formOf, readerOf);
}

/**
 * The mean of −ln(the probability given to the true class), from the probability of the positive class. As in
 * scikit-learn, a probability counts as at least 2⁻⁵², so one row costs at most 36.04.
 */
export const logLoss = /* @__PURE__ */ statistic(
  { name: "logLoss", title: "Log loss", columns: PROBABILITIES, options: ["positive"] },
  <C extends string>(probability?: C, truth?: C, options: LabelOptions = {}): Statistic<Named<C>> => {
    const most = -Math.log(Number.EPSILON);
    return meanLoss("logLoss", [probability, truth], options, NON_NEGATIVE, (p, outcome) =>
      Math.min(most, outcome === 1 ? -Math.log(p) : -Math.log1p(-p)),
    );
  },
);

/** The mean squared gap between the probability of the positive class and the outcome, 0 or 1. */
export const brier = /* @__PURE__ */ statistic(
  { name: "brier", title: "Brier score", columns: PROBABILITIES, options: ["positive"] },
  <C extends string>(probability?: C, truth?: C, options: LabelOptions = {}): Statistic<Named<C>> =>
    meanLoss("brier", [probability, truth], options, [0, 1], (p, outcome) => (p - outcome) ** 2),
);
