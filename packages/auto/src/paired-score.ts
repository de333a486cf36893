import {
  factory,
  type Interval,
  jackknife,
  type Limits,
  RedealError,
  type RunTerm,
  type Steps,
  show,
} from "@redeal/core";
import { baseWeights, ownTerm, unitTotals } from "@redeal/core/engine";
import { tQuantile } from "@redeal/distributions";
import { betweenBlocks, pooledError } from "@redeal/nonsmooth";
import { isFlat } from "./ends.js";
import { ORIGIN } from "./origin.js";
import { examined } from "./probe.js";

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

/** The width of the range of two proportions whose units are the same, if a term is their difference. */
function* scaleOfPair(term: RunTerm): Steps<number | undefined> {
  const { derived, run } = term;
  if (!derived?.from.difference || run.resampler.evaluator.apart || run.design.generated) return undefined;
  const sides: RunTerm[] = [];
  for (const parent of derived.from.parents) sides.push(yield* examined(yield* ownTerm(run.all[parent])));
  // A survey's domains are no pairs: they may have no unit in common, or very unequal parts of those they share.
  const [a, b] = sides.map((side) => side.run);
  const unequal = run.design.weighted && a.resampler.job.table.n !== b.resampler.job.table.n;
  if (unequal || a.design.occupied + b.design.occupied <= run.design.occupied) return undefined;
  // A side whose values are all alike shows no range, so it must lie at an end of the other's.
  const shown = sides.filter(({ proportion: share }) => share && share.successes > 0 && share.successes < share.trials);
  const ends = ({ proportion }: RunTerm): readonly number[] => proportion?.between ?? [0, 1];
  const [least, most] = ends(shown[0] ?? sides[0]);
  for (const side of sides) {
    const fits = shown.includes(side)
      ? String(ends(side)) === String([least, most])
      : side.smooth && [least, most].includes(side.estimate) && isFlat(side, (yield* jackknife(side)).standardError);
    if (!fits) return undefined;
  }
  return sides.some(({ proportion }) => proportion) ? most - least : undefined;
}

/**
 * The score interval for a difference of two proportions on the same units. Only the units that disagree carry
 * information, and when they are few, or none, resampling them shows too little spread. It reads each unit's net gain,
 * so data in long and in wide form agree. Under clusters, the number of pairs is the one that gives the jackknife's
 * variance, and the limit is read at a t quantile.
 *
 * @see Tango (1998), "Equivalence test and confidence interval for the difference in proportions for the paired-sample
 * design", *Statistics in Medicine* 17, 891–908.
 */
export const pairedScore = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "pairedScore" },
  (): Interval => ({
    name: "paired score",
    *suits(term) {
      return (yield* scaleOfPair(term)) === undefined
        ? undefined
        : "The outcomes are paired 0s and 1s, so only the pairs that disagree tell the groups apart.";
    },
    *fit(term): Steps<Limits> {
      const scale = yield* scaleOfPair(term);
      if (scale === undefined) {
        throw new RedealError(
          "UNSUPPORTED",
          `The paired score interval is for a difference of paired proportions, and ${show(term.name)} is none. Use the default interval.`,
        );
      }
      const { run } = term;
      const deletions = yield* jackknife(term);
      const { influence } = deletions;
      const standardError = run.design.strata > 1 ? pooledError(deletions) : deletions.standardError;
      const { sample } = run.resampler.sampler;
      const count = influence.length;
      const sizes = count < run.design.units ? influence.map(() => 1) : unitTotals(sample, baseWeights(sample.table));
      const [whole, delta] = [sizes.reduce((sum, size) => sum + size), term.estimate / scale];
      // Each unit's part of the difference: its share, and what its leaving takes away beyond that.
      const parts = sizes.map(
        (size, unit) => (delta * size) / whole + ((influence[unit] / scale) * (1 - size / whole)) / (1 - 1 / count),
      );
      const discordant = Math.min(
        1,
        Math.max(
          Math.abs(delta),
          parts.reduce((sum, part) => sum + Math.abs(part), 0),
        ),
      );
      const least =
        count < run.design.units ? run.design.units : whole ** 2 / sizes.reduce((sum, size) => sum + size * size, 0);
      const variance = (standardError / scale) ** 2 * betweenBlocks(run, influence);
      const pairs =
        variance > 1e-24 ? Math.min(run.resampler.job.table.n, 1 + (discordant - delta * delta) / variance) : least;
      // Units that are single pairs have the variance that the score assumes. That of any others is estimated.
      let degrees = Infinity;
      if (Math.abs(pairs / run.design.units - 1) >= 1e-6)
        for (const parent of term.derived?.from.parents ?? [])
          degrees = Math.min(degrees, (yield* ownTerm(run.all[parent])).run.design.degrees);
      const [gains, losses] = [(discordant + delta) / 2, (discordant - delta) / 2];
      return { limit: (p) => scale * scoreLimit(-tQuantile(p, degrees), gains, losses, pairs), error: () => 0 };
    },
  }),
);
