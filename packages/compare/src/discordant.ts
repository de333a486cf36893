import { type Interval, jackknife, type Limits, type RunTerm, type Steps } from "@redeal/core";
import { tQuantile } from "@redeal/distributions";

/** Each row's own 0 or 1, if the term is the share of rows that are 1. */
export function outcomesOf({ proportion, index, run }: RunTerm): Uint8Array | undefined {
  const { evaluator, job, width } = run.resampler;
  const { sums } = evaluator;
  if (!sums || proportion?.trials !== job.table.n) return undefined;
  const [row, out] = [new Float64Array(sums.features.length), new Float64Array(width)];
  return new Uint8Array(job.table.n).map((_, i) => {
    for (let j = 0; j < row.length; j++) row[j] = sums.features[j][i];
    sums.combine(row, 1, out);
    return Math.round(out[index]);
  });
}

/** The difference at which Tango's score is `z`, for `gains` and `losses` as shares of `n` pairs. */
function scoreLimit(z: number, gains: number, losses: number, n: number): number {
  let [low, high] = z > 0 ? [-1, gains - losses] : [gains - losses, 1];
  for (let i = 0; i < 60; i++) {
    const delta = (low + high) / 2;
    // The likeliest share of losses, given this difference.
    const linear = (2 - gains + losses) * delta - gains - losses;
    const lost = (Math.sqrt(Math.max(0, linear * linear + 8 * losses * delta * (1 - delta))) - linear) / 4;
    if (gains - losses - delta > z * Math.sqrt(Math.max(0, 2 * lost + delta * (1 - delta)) / n)) low = delta;
    else high = delta;
  }
  return (low + high) / 2;
}

/**
 * The score interval for a difference of paired proportions. Only the pairs that disagree carry information, and when
 * they are few, or none, resampling them shows too little spread. Under clusters or blocks the number of pairs is
 * divided by the jackknife's design effect, and the limit is read at a t quantile.
 *
 * @see Tango (1998), "Equivalence test and confidence interval for the difference in proportions for the paired-sample
 * design", *Statistics in Medicine* 17, 891–908.
 */
export function pairedScore(baseline: Uint8Array, other: Uint8Array): Interval {
  const n = baseline.length;
  const gains = other.reduce((count, outcome, i) => count + Number(outcome > baseline[i]), 0) / n;
  const losses = other.reduce((count, outcome, i) => count + Number(outcome < baseline[i]), 0) / n;
  return {
    name: "paired score",
    *fit(term): Steps<Limits> {
      const { clustered, units, strata } = term.run.design;
      let pairs = n;
      if (clustered) {
        const variance = (gains + losses - (gains - losses) ** 2) / (n - 1);
        // With no spread to measure, a unit might hold no more information than one pair does.
        const effect = variance > 0 ? (yield* jackknife(term)).standardError ** 2 / variance : n / units;
        pairs = n / Math.max(1, effect);
      }
      const freedom = clustered ? units - strata : Number.POSITIVE_INFINITY;
      return {
        method: "paired score",
        reason: "The outcomes are paired 0s and 1s, so only the pairs that disagree tell the groups apart.",
        limit: (p) => scoreLimit(-tQuantile(p, freedom), gains, losses, pairs),
        error: () => 0,
      };
    },
  };
}
