import type { Named, Statistic, Term } from "@redeal/core";
import { define, statistic } from "./define.js";
import { type LabelOptions, labelOption, truthOf } from "./labels.js";
import { totalOf } from "./numerics.js";
import { type OneOut, oneOutEvaluator } from "./one-out.js";
import { type Ordered, orderOf } from "./order.js";
import { wilsonTextbook } from "./score-interval.js";

/**
 * Each row's step: the number of distinct scores of positives that are above its own. Precision is read only at those
 * scores, and a row counts at its own step and all later ones.
 */
function stepsOf({ order, sorted }: Ordered, truth: Float64Array): { steps: Int32Array; count: number } {
  const steps = new Int32Array(order.length);
  let count = 0;
  for (let end = order.length - 1, start = end; end >= 0; end = start) {
    let positive = 0;
    for (; start >= 0 && sorted[start] === sorted[end]; start--) {
      steps[order[start]] = count;
      positive |= truth[order[start]];
    }
    count += positive;
  }
  return { steps, count };
}

function precisionOver(steps: Int32Array, count: number, truth: Float64Array): OneOut {
  // The weight of each step's negatives, and then of its positives.
  const cells = new Float64Array(2 * count + 2);
  const places = steps.map((step, row) => 2 * step + truth[row]);
  const fill = (weights: Float64Array): void => {
    cells.fill(0);
    for (let i = 0; i < places.length; i++) cells[places[i]] += weights[i];
  };
  return {
    compute(weights) {
      fill(weights);
      let [hits, all, area] = [0, 0, 0];
      for (let step = 0; step < count; step++) {
        const gain = cells[2 * step + 1];
        hits += gain;
        all += gain + cells[2 * step];
        if (gain > 0) area += gain * (hits / all);
      }
      return Math.min(1, area / hits);
    },
    without(weights) {
      fill(weights);
      const part = (gain: number, hits: number, all: number): number => (gain > 0 && all > 0 ? gain * (hits / all) : 0);
      // The area before each step: as it is, and less a negative or a positive that is above them all.
      const [plain, lessNegative, lessPositive, own] = [0, 1, 2, 3].map(() => new Float64Array(count + 1));
      let [hits, all] = [0, 0];
      for (let step = 0; step < count; step++) {
        const gain = cells[2 * step + 1];
        hits += gain;
        all += gain + cells[2 * step];
        plain[step + 1] = plain[step] + part(gain, hits, all);
        lessNegative[step + 1] = lessNegative[step] + part(gain, hits, all - 1);
        lessPositive[step + 1] = lessPositive[step] + part(gain, hits - 1, all - 1);
        own[step] = part(gain - 1, hits - 1, all - 1);
      }
      return (row) => {
        const step = steps[row];
        const rest = truth[row]
          ? own[step] + (lessPositive[count] - lessPositive[step + 1])
          : lessNegative[count] - lessNegative[step];
        return Math.min(1, (plain[step] + rest) / (hits - truth[row]));
      };
    },
  };
}

/**
 * The area under the precision–recall curve, as scikit-learn's `average_precision_score`: the mean, over the positives,
 * of the precision among the rows that score at least as much. Undefined where there are no positives.
 *
 * @see Boyd, Eng & Page (2013), "Area under the precision-recall curve: point estimates and confidence intervals", *ECML
 * PKDD*, for treating it as a share of the positives.
 */
export const averagePrecision = /* @__PURE__ */ statistic(
  {
    name: "averagePrecision",
    title: "Average precision",
    columns: { score: "number", truth: "class" },
    options: ["positive"],
  },
  <C extends string>(score?: C, label?: C, options: LabelOptions = {}): Statistic<Named<C>> => {
    const positive = labelOption(options, "positive");
    return define("averagePrecision", [score, label], (table, context) => {
      const ordered = orderOf(table, context.columns[0]);
      const truth = truthOf("averagePrecision", table, positive, context);
      const { steps, count } = stepsOf(ordered, truth);
      // It rises with the share of positives, so unlike an AUC it does not declare its classes, whose sizes would count as fixed.
      const term: Term = {
        name: "averagePrecision",
        range: [0, 1],
        smooth: true,
        textbook: (area) => wilsonTextbook(area, totalOf(truth)),
      };
      return {
        ...oneOutEvaluator(term, precisionOver(steps, count, truth), context),
        alike: () => truth.map((label, row) => 2 * steps[row] + label),
      };
    });
  },
);
