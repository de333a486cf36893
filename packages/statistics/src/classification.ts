import {
  columnOf,
  type Named,
  numbersOf,
  type Preparation,
  RedealError,
  type Statistic,
  show,
  type Table,
} from "@redeal/core";
import { defineSums, type Form, outOfDomain, type Reader, statistic } from "./define.js";
import { checkClasses, type LabelOptions, labelOption, positives, truthOf } from "./labels.js";
import { meanForm, shareOrMean } from "./mean.js";
import { NON_NEGATIVE, rescale, times, totalOf } from "./numerics.js";
import { quotientGradient } from "./ratio.js";

const CLASSES = { prediction: "class", truth: "class" } as const;
const PROBABILITIES = { score: "number", truth: "class" } as const;

/** 1 in the rows where two columns of classes agree. */
function agreement(table: Table, names: readonly string[]): Float64Array {
  for (const name of names) checkClasses("accuracy", table, name);
  const [predicted, actual] = names.map((name) => columnOf(table, name));
  const right = new Float64Array(table.n);
  if (predicted instanceof Float64Array && actual instanceof Float64Array) {
    for (let i = 0; i < right.length; i++) right[i] = Number(predicted[i] === actual[i]);
    return right;
  }
  if (predicted instanceof Float64Array || actual instanceof Float64Array) {
    const found = `Of ${show(names[0])} and ${show(names[1])}, one holds text and the other numbers`;
    throw new RedealError("OUT_OF_DOMAIN", `${found}, so they never agree. Code the classes alike for accuracy.`);
  }
  const codes = new Map(actual.levels.map((level, code) => [level, code]));
  const recoded = Int32Array.from(predicted.levels, (level) => codes.get(level) ?? -1);
  for (let i = 0; i < right.length; i++) right[i] = Number(recoded[predicted.codes[i]] === actual.codes[i]);
  return right;
}

function halfway(a: Float64Array, b: Float64Array): Float64Array {
  const middle = new Float64Array(a.length);
  for (let i = 0; i < middle.length; i++) middle[i] = (a[i] + b[i]) / 2;
  return middle;
}

/** The share of rows whose predicted class is the true one. Classes are whole numbers or text, and may be many. */
export const accuracy = /* @__PURE__ */ statistic(
  { name: "accuracy", title: "Accuracy", columns: CLASSES },
  <C extends string>(prediction?: C, truth?: C): Statistic<Named<C>> =>
    defineSums("accuracy", [prediction, truth], shareOrMean, (context) => (table) => [
      agreement(table, context.columns),
    ]),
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
    return {
      traits: { range: [0, 1], ...(countsRows && { proportion: { successes, trials } }) },
      // F1 rises with the share of true positives among the rows that either side calls positive.
      parents: countsRows
        ? undefined
        : {
            terms: [{ name: "jaccard", range: [0, 1], proportion: { successes, trials: 2 * trials - successes } }],
            combine(sums, _weight, out) {
              out[0] = sums[0] / (2 * sums[1] - sums[0]);
            },
            value: (shares) => (2 * shares[0]) / (1 + shares[0]),
          },
      features,
      featuresOf,
      combine(sums, _weight, out) {
        out[0] = sums[1] > 0 ? Math.min(1, sums[0] / sums[1]) : Number.NaN;
      },
      gradient: (sums, _weight, out) => quotientGradient(sums, 1, out),
    };
  };
  return defineSums(name, columns, formOf, (context) => (table) => [
    positives(name, table, context.columns[0], positive),
    truthOf(name, table, positive, context),
  ]);
}

/** The share of predicted positives that are positive. Undefined where none is predicted. */
export const precision = /* @__PURE__ */ statistic(
  { name: "precision", title: "Precision", columns: CLASSES, options: ["positive"] },
  <C extends string>(prediction?: C, truth?: C, options: LabelOptions = {}): Statistic<Named<C>> =>
    hitRate("precision", [prediction, truth], options, true, (predicted) => predicted),
);

/** The share of positives that are predicted. Undefined where there are none. */
export const recall = /* @__PURE__ */ statistic(
  { name: "recall", title: "Recall", columns: CLASSES, options: ["positive"] },
  <C extends string>(prediction?: C, truth?: C, options: LabelOptions = {}): Statistic<Named<C>> =>
    hitRate("recall", [prediction, truth], options, true, (_predicted, actual) => actual),
);

/** The harmonic mean of precision and recall: 2 TP / (2 TP + FP + FN). */
export const f1 = /* @__PURE__ */ statistic(
  { name: "f1", title: "F1", columns: CLASSES, options: ["positive"] },
  <C extends string>(prediction?: C, truth?: C, options: LabelOptions = {}): Statistic<Named<C>> =>
    hitRate("f1", [prediction, truth], options, false, halfway),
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
