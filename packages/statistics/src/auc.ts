import type { Deleter, Draw, Evaluator, Named, Statistic, Textbook } from "@redeal/core";
import { Reusable } from "@redeal/core/engine";
import { areaByUnits, runsOf } from "./auc-shortcuts.js";
import { define, statistic } from "./define.js";
import { type LabelOptions, labelOption, truthOf } from "./labels.js";
import { totalOf } from "./numerics.js";
import { type Ordered, orderOf, radixSort } from "./order.js";
import { aucLaw } from "./rank-laws.js";
import { scoreTextbook } from "./score-interval.js";

/** Past this many, a radix sort repays its tables. */
const MANY_MARKS = 256;

/** The rows of one class in order of score, each with the number of the other class that score less, and no more. */
interface Side {
  readonly rows: Int32Array;
  readonly below: Int32Array;
  readonly through: Int32Array;
  /** The weight of the rows before each place, as of the last {@link accumulate}. */
  readonly running: Float64Array;
}

/** The negatives, then the positives. */
function sidesOf({ order, sorted }: Ordered, truth: Float64Array): Side[] {
  const found = totalOf(truth);
  const sides = [truth.length - found, found].map((size) => ({
    rows: new Int32Array(size),
    below: new Int32Array(size),
    through: new Int32Array(size),
    running: new Float64Array(size + 1),
  }));
  const [before, after] = [new Int32Array(2), new Int32Array(2)];
  for (let start = 0, end = 0; start < order.length; start = end) {
    for (; end < order.length && sorted[end] === sorted[start]; end++) {
      const side = truth[order[end]];
      sides[side].rows[after[side]++] = order[end];
    }
    for (let side = 0; side < 2; side++) {
      for (let i = before[side]; i < after[side]; i++) {
        sides[side].below[i] = before[1 - side];
        sides[side].through[i] = after[1 - side];
      }
    }
    before[0] = after[0];
    before[1] = after[1];
  }
  return sides;
}

/** Fills a side's running weights, and returns their total. */
function accumulate({ rows, running }: Side, weights: Float64Array): number {
  let total = 0;
  for (let i = 0; i < rows.length; i++) {
    total += weights[rows[i]];
    running[i + 1] = total;
  }
  return total;
}

/** The weight of the other class that row `i` of `side` outscores, with ties as one half. */
function beaten(side: Side, other: Side, i: number): number {
  return (other.running[side.below[i]] + other.running[side.through[i]]) / 2;
}

/**
 * The score interval on Hanley and McNeil's variance, made symmetric in the classes. It has width at an area of 1.
 *
 * @see Newcombe (2006), "Confidence intervals for an effect size measure based on the Mann–Whitney statistic, part 2",
 * *Statistics in Medicine* 25, 559–573, method 5.
 */
function scoreInterval(area: number, m: number, n: number): Textbook {
  const errorAt = (a: number): number =>
    Math.sqrt((a * (1 - a) * (1 + ((m + n) / 2 - 1) * ((1 - a) / (2 - a) + a / (1 + a)))) / (m * n));
  return scoreTextbook(area, errorAt);
}

function aucEvaluator(ordered: Ordered, truth: Float64Array): Evaluator {
  const [negatives, positives] = sidesOf(ordered, truth);
  // Left by the last call of `count`: each class's weight, and the weight of the pairs that are in the right order.
  const totals = new Float64Array(3);
  const count = (weights: Float64Array): number => {
    const { rows, below, through } = positives;
    const { running } = negatives;
    totals[0] = accumulate(negatives, weights);
    let total = 0;
    let twice = 0;
    for (let i = 0; i < rows.length; i++) {
      const weight = weights[rows[i]];
      total += weight;
      twice += weight * (running[below[i]] + running[through[i]]);
    }
    totals[1] = total;
    totals[2] = twice / 2;
    return Math.min(1, totals[2] / (totals[0] * total));
  };

  const ofUnits = areaByUnits(ordered, truth);

  const leaveOut = (draw: Draw): Deleter => {
    count(draw.weights());
    accumulate(positives, draw.weights());
    const [allNegatives, allPositives, allWins] = totals;
    // For each row, the weight of the right pairs that it is in, and its place among the negatives and their ties.
    const shares = new Float64Array(truth.length);
    const places = new Int32Array(truth.length);
    for (let i = 0; i < negatives.rows.length; i++) {
      shares[negatives.rows[i]] = allPositives - beaten(negatives, positives, i);
      places[negatives.rows[i]] = i;
    }
    for (let i = 0; i < positives.rows.length; i++) {
      shares[positives.rows[i]] = beaten(positives, negatives, i);
      places[positives.rows[i]] = i;
    }
    const buffer = new Reusable<Int32Array>(Int32Array);
    return (rows, deleted, out) => {
      let wins = allWins;
      let lost = 0;
      for (let i = 0; i < deleted; i++) {
        wins -= shares[rows[i]];
        lost += truth[rows[i]];
      }
      if (lost > 0 && lost < deleted) {
        // Pairs within the deleted rows were taken away twice. Each positive leaves a mark (even) at both ends of its
        // ties, and wins half a pair for each negative (odd) before a mark.
        const marks = buffer.sized(deleted + lost);
        for (let i = 0, at = 0; i < deleted; i++) {
          const place = places[rows[i]];
          if (truth[rows[i]] === 0) marks[at++] = 2 * place + 1;
          else {
            marks[at++] = 2 * positives.below[place];
            marks[at++] = 2 * positives.through[place];
          }
        }
        if (marks.length > MANY_MARKS) radixSort(marks, new Int32Array(marks.length));
        else marks.sort();
        wins += halfWins(marks);
      }
      out[0] = wins / ((allPositives - lost) * (allNegatives - (deleted - lost)));
    };
  };

  /** One class's part of DeLong's variance: that of the mean share of the other class that its rows outscore. */
  const variancePart = (side: Side, other: Side, weights: Float64Array, mean: number): number => {
    const size = side.running[side.rows.length];
    const inverse = 1 / other.running[other.rows.length];
    let squares = 0;
    for (let i = 0; i < side.rows.length; i++) {
      const gap = beaten(side, other, i) * inverse - mean;
      squares += weights[side.rows[i]] * gap * gap;
    }
    return squares / (size * Math.max(1, size - 1));
  };

  return {
    terms: [
      {
        name: "auc",
        range: [0, 1],
        nullValue: 0.5,
        smooth: true,
        classes: truth,
        textbook: (area) => scoreInterval(area, negatives.rows.length, positives.rows.length),
      },
    ],
    evaluate(draw, out) {
      const units = draw.replicate === undefined ? undefined : draw.units?.();
      out[0] = (units && ofUnits(units)) ?? count(draw.weights());
    },
    direct: (sample) => aucLaw(sample, ordered, truth),
    alike: () => runsOf(ordered, truth),
    leaveOut,
    standardErrors(draw, out) {
      const weights = draw.weights();
      const area = totals[2] / (totals[0] * totals[1]);
      accumulate(positives, weights);
      const variance =
        variancePart(positives, negatives, weights, area) + variancePart(negatives, positives, weights, 1 - area);
      out[0] = area === 0 || area === 1 ? 0 : Math.sqrt(variance);
    },
  };
}

/** Half the number of times that an odd mark comes before an even one. */
function halfWins(marks: Int32Array): number {
  let odd = 0;
  let pairs = 0;
  for (let i = 0; i < marks.length; i++) {
    if (marks[i] & 1) odd++;
    else pairs += odd;
  }
  return pairs / 2;
}

/**
 * The area under the ROC curve: the chance that a positive outscores a negative, with ties as one half. Undefined
 * where a class is missing.
 *
 * @see DeLong, DeLong & Clarke-Pearson (1988), *Biometrics* 44, for the standard error.
 */
export const auc = /* @__PURE__ */ statistic(
  { name: "auc", title: "AUC", columns: { score: "number", truth: "class" }, options: ["positive"] },
  <C extends string>(score?: C, label?: C, options: LabelOptions = {}): Statistic<Named<C>> => {
    const positive = labelOption(options, "positive");
    return define("auc", [score, label], (table, context) =>
      aucEvaluator(orderOf(table, context.columns[0]), truthOf("auc", table, positive, context)),
    );
  },
);
