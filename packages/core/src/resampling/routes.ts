import { sumOf, weightedSums } from "@redeal/kernels";
import type { Sums } from "../contracts/forms.js";
import type { Prepared } from "../contracts/statistic.js";
import { HEAP, type Kinds, kindsOf } from "../data/kinds.js";
import { rowsOf, strataOf, unitCount } from "../data/sample.js";
import type { Random } from "../numbers/random.js";
import type { Route } from "./route.js";
import { totalsByUnit } from "./sums-path.js";

type Parts = Omit<Prepared, "job">;

/** Replicates drawn from a known law take so few numbers that this many share a stream. */
const DIRECT_RUN = 256;

/** Replicates straight from their law. */
export function directRoute({ sampler, evaluator }: Parts, random: Random): Route | undefined {
  const law = sampler.draw || sampler.pool ? undefined : evaluator.direct?.(sampler.sample);
  if (!law) return undefined;
  const { directCost: cost } = evaluator;
  if (cost !== undefined) return { cost, apart: true, write: (index, out) => law(random.restart(index), out) };
  let next = -1;
  const write = (index: number, out: Float64Array): void => {
    if (index !== next) next = index - (index % DIRECT_RUN);
    for (; next <= index; next++) {
      if (next % DIRECT_RUN === 0) random.restart(next);
      law(random, out);
    }
  };
  return { cost: 1, apart: true, write };
}

/** A linear statistic, from the multipliers of a scheme that perturbs one column. */
export function perturbedRoute(
  { sampler: { perturbation, sample }, evaluator }: Parts,
  random: Random,
): Route | undefined {
  const linear = perturbation && evaluator.perturbed?.(perturbation, sample);
  if (!linear) return undefined;
  const multipliers = new Float64Array(unitCount(sample));
  const write = (index: number, out: Float64Array): void => {
    perturbation.multipliers(random.restart(index), multipliers);
    linear(multipliers, out);
  };
  return { cost: multipliers.length, write };
}

/** Sums over stretches of a series, as differences of running sums. */
export function stretchRoute({ sampler }: Parts, form: Sums, random: Random): Route | undefined {
  if (!sampler.stretches) return undefined;
  const rows = rowsOf(sampler.sample);
  const running = form.features.map((feature) => {
    const totals = new Float64Array(2 * rows.length + 1);
    for (let i = 0; i < 2 * rows.length; i++) totals[i + 1] = totals[i] + feature[rows[i % rows.length]];
    return totals;
  });
  const sums = new Float64Array(running.length);
  const write = (index: number, out: Float64Array): void => {
    const { starts, lengths, count } = (sampler.stretches as NonNullable<typeof sampler.stretches>)(
      random.restart(index),
    );
    for (let j = 0; j < sums.length; j++) {
      let total = 0;
      for (let k = 0, totals = running[j]; k < count; k++) total += totals[starts[k] + lengths[k]] - totals[starts[k]];
      sums[j] = total;
    }
    form.combine(sums, rows.length, out);
  };
  return { cost: unitCount(sampler.sample), write };
}

/** Sums under a scheme that reweights, from a weight for each kind of equal units. */
export function reweightedRoute({ sampler }: Parts, form: Sums, random: Random): Route | undefined {
  const totals = sampler.weighKinds && totalsByUnit(form, sampler.sample);
  const kinds = totals && kindsOf(totals, strataOf(sampler.sample), HEAP);
  if (!kinds) return undefined;
  const features = totals.map((values) => Float64Array.from(kinds.firsts, (unit) => values[unit]));
  const [weights, all] = [new Float64Array(kinds.sizes.length), new Float64Array(features.length)];
  const sums = all.subarray(0, form.features.length);
  const write = (index: number, out: Float64Array): void => {
    sampler.weighKinds?.(random.restart(index), kinds as Kinds, weights);
    weightedSums(features, weights, all);
    form.combine(sums, sampler.sample.units ? all[sums.length] : sumOf(weights), out);
  };
  return { cost: weights.length, apart: true, write };
}
