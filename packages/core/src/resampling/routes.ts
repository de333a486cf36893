import type { Sums } from "../contracts/forms.js";
import type { Prepared } from "../contracts/statistic.js";
import { unitCount } from "../data/sample.js";
import type { Random } from "../numbers/random.js";
import type { Route } from "./route.js";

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

/** Sums that the scheme draws by itself. */
export function sumsRoute({ sampler }: Parts, form: Sums, random: Random): Route | undefined {
  const drawn = sampler.sums?.(form.features);
  if (!drawn) return undefined;
  const sums = new Float64Array(form.features.length);
  const totals = new Float64Array(drawn.batch * (sums.length + 1));
  let first = -Infinity;
  const write = (index: number, out: Float64Array): void => {
    if (index < first || index >= first + drawn.batch) {
      first = index - (index % drawn.batch);
      drawn.draw(random.restart(first), totals);
    }
    const at = (index - first) * (sums.length + 1);
    for (let j = 0; j < sums.length; j++) sums[j] = totals[at + j];
    form.combine(sums, totals[at + sums.length], out);
  };
  return { cost: drawn.cost, apart: true, write };
}
