// Precision, recall and F1, averaged over classes.

import type { Derivation, Term } from "@redeal/core";
import type { ClassScore, Confusion, Margins } from "./confusion.js";
import { wilsonTextbook } from "./score-interval.js";

/** One class's score, as a rising function of the share of some rows that are its right predictions. */
export interface PerClass {
  /** Those rows, from the class's right predictions, all its predictions and its true rows. */
  trials(hits: number, predicted: number, actual: number): number;
  score(share: number): number;
}

/** Combining the classes' own intervals takes time that grows as their number squared. */
const MOST_PARENTS = 100;

const trialsOf = ({ trials }: PerClass, margins: Margins, k: number): number =>
  trials(margins[3 * k], margins[3 * k + 1], margins[3 * k + 2]);

/**
 * Reads each class's share from the margins of a resample. On the data, 0 / 0 is 0, as in scikit-learn. A resample that
 * happens to lack a class's trials says nothing of it, so the class keeps the share that it has on the data, which is also
 * its mean over the other resamples. A 0 there would drag the replicates down, and leaving the class out would lift them
 * if it is a hard one, as rare classes tend to be.
 */
function sharesOf(each: PerClass, data: Confusion): (margins: Margins, k: number) => number {
  const held = data.classes.map((_, k) => Math.min(1, data.margins[3 * k] / trialsOf(each, data.margins, k)) || 0);
  return (margins, k) => {
    const trials = trialsOf(each, margins, k);
    return trials > 0 ? Math.min(1, margins[3 * k] / trials) : held[k];
  };
}

/** The plain mean of the classes' scores. A rare class's few rows decide its spread, so each class is a parent. */
export function macroScore(name: string, each: PerClass, data: Confusion): ClassScore {
  const { classes, counts } = data;
  const shareOf = sharesOf(each, data);
  const parents = (classes.length > MOST_PARENTS ? [] : classes).map(
    (label, k): Term => ({
      name: `class ${label}`,
      range: [0, 1],
      smooth: true,
      auxiliary: true,
      // A class with no trials may have any share, which one failed trial also allows.
      proportion: { successes: counts[3 * k], trials: Math.max(1, trialsOf(each, counts, k)) },
    }),
  );
  const from: Derivation = {
    parents: parents.map((_, k) => k + 1),
    outputs: 1,
    map(shares, out) {
      let total = 0;
      for (let k = 0; k < shares.length; k++) total += each.score(shares[k]);
      out[0] = total / shares.length;
    },
  };
  return {
    terms: [
      { name, range: [0, 1], smooth: true, ...(parents.length > 0 && { derived: { from, output: 0 } }) },
      ...parents,
    ],
    combine(margins, weight, out) {
      let total = 0;
      for (let k = 0; k < classes.length; k++) {
        const share = shareOf(margins, k);
        if (k < parents.length) out[k + 1] = share;
        total += each.score(share);
      }
      out[0] = weight > 0 ? total / classes.length : Number.NaN;
    },
  };
}

/** The mean of the classes' scores, each weighted by its true rows. It varies much as the accuracy does. */
export function weightedScore(name: string, each: PerClass, data: Confusion): ClassScore {
  const shareOf = sharesOf(each, data);
  return {
    terms: [{ name, range: [0, 1], smooth: true, textbook: wilsonTextbook }],
    combine(margins, _weight, out) {
      let total = 0;
      let weight = 0;
      for (let k = 0; k < data.classes.length; k++) {
        total += margins[3 * k + 2] * each.score(shareOf(margins, k));
        weight += margins[3 * k + 2];
      }
      out[0] = total / weight;
    },
  };
}
