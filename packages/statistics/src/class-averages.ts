// Precision, recall and F1, averaged over classes.

import { ofParents } from "@redeal/auto";
import { type Derivation, type Diagnostic, show, type Term } from "@redeal/core";
import type { ClassScore, Confusion, Margins } from "./confusion.js";
import { wilsonTextbook } from "./score-interval.js";

/** One class's score, as a rising function of the share of some rows that are its right predictions. */
export interface PerClass {
  /** Those rows, from the class's right predictions, all its predictions and its true rows. */
  trials(hits: number, predicted: number, actual: number): number;
  score(share: number): number;
}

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

/** Up to this many classes, each is a parent. The skews of more would add up in their combined interval, rather than fade. */
const FEW = 5;

/** Some of the classes. If `pooled`, the mean of their shares is a proportion; otherwise that of their scores is just smooth. */
interface Part {
  readonly name: string;
  readonly members: readonly number[];
  readonly pooled: boolean;
}

function partsOf(each: PerClass, { classes, margins }: Confusion): Part[] {
  if (classes.length <= FEW) return classes.map((label, k) => ({ name: `class ${label}`, members: [k], pooled: true }));
  const kinds = classes.map((_, k) => {
    if (margins[3 * k] === 0) return "never";
    return margins[3 * k] === trialsOf(each, margins, k) ? "always" : "sometimes";
  });
  return [...new Set(kinds)].map((kind) => ({
    name: `the classes that are ${kind} right`,
    members: [...classes.keys()].filter((k) => kinds[k] === kind),
    pooled: kind !== "sometimes",
  }));
}

function termOf(each: PerClass, { counts }: Confusion, { name, members, pooled }: Part): Term {
  const term: Term = { name, range: [0, 1], smooth: true, auxiliary: true };
  if (!pooled) return term;
  // A class with no trials has a share of 0 by convention. The more rows it has on the other side, the surer that is to stay.
  const trialsIn = (k: number): number => trialsOf(each, counts, k) || counts[3 * k + 1] + counts[3 * k + 2];
  const meanOver = (amount: (k: number) => number): number =>
    members.reduce((sum, k) => sum + amount(k) / trialsIn(k), 0) / members.length;
  const trials = members.length / meanOver(() => 1);
  return { ...term, proportion: { successes: trials * meanOver((k) => counts[3 * k]), trials } };
}

/** A class that is in only one column costs a whole class's score, and may be no more than a misspelling. */
function unmatched({ classes, counts }: Confusion): Diagnostic[] {
  return ["true but never predicted", "predicted but never true"].flatMap((fault, side) => {
    const found = classes.filter((_, k) => counts[3 * k + 1 + side] === 0);
    if (found.length === 0) return [];
    const which =
      found.length === 1 ? `Class ${show(found[0])} is` : `${found.length} classes, such as ${show(found[0])}, are`;
    const message = `${which} ${fault}. Such a class counts as 0 in a macro average. Check that both columns spell the classes alike.`;
    return { code: "UNMATCHED_CLASS", message };
  });
}

/**
 * Classes that are seen once stand for others that were not seen. The bias grows as their number over that of all the
 * classes, and the standard error shrinks only as the root of the latter.
 */
function sparse({ classes, counts }: Confusion): Diagnostic[] {
  const single = classes.filter((_, k) => counts[3 * k + 2] === 1).length;
  if (single * single <= classes.length) return [];
  const message =
    `${single} of the ${classes.length} classes have just one true row. A macro average then tends to run low, by more ` +
    "than its interval allows. Merge rare classes, use a weighted average, or get more rows.";
  return [{ code: "SPARSE_CLASSES", message }];
}

/**
 * The plain mean of the classes' scores. A class whose few rows are all right, or all wrong, is the same in every resample
 * but is far from certain. So classes are declared as proportions, which the mean is a function of.
 */
export function macroScore(name: string, each: PerClass, data: Confusion): ClassScore {
  const [shareOf, parts, count] = [sharesOf(each, data), partsOf(each, data), data.classes.length];
  const from: Derivation = {
    parents: parts.map((_, j) => j + 1),
    outputs: 1,
    intervals: ofParents,
    map(means, out) {
      let total = 0;
      for (let j = 0; j < parts.length; j++)
        total += parts[j].members.length * (parts[j].pooled ? each.score(means[j]) : means[j]);
      out[0] = total / count;
    },
  };
  const term: Term = { name, range: [0, 1], smooth: true };
  const derived = parts.some(({ pooled }) => pooled);
  return {
    terms: derived
      ? [{ ...term, derived: { from, output: 0 } }, ...parts.map((part) => termOf(each, data, part))]
      : [term],
    diagnostics: [...unmatched(data), ...sparse(data)],
    combine(margins, weight, out) {
      let whole = 0;
      for (let j = 0; j < parts.length; j++) {
        const { members, pooled } = parts[j];
        let [shares, scores] = [0, 0];
        for (const k of members) {
          const own = shareOf(margins, k);
          shares += own;
          scores += each.score(own);
        }
        whole += scores;
        if (derived) out[j + 1] = (pooled ? shares : scores) / members.length;
      }
      out[0] = weight > 0 ? whole / count : Number.NaN;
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
