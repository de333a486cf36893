import type { Steps } from "../contracts/steps.js";
import { ownTerm } from "../intervals/interval.js";
import { jackknife } from "../intervals/needs.js";
import type { RunTerm } from "../resampling/run.js";

/** The usual standard error of a mean of independent rows, or of a difference of two such means of the same rows. */
function* errorOfMean(term: RunTerm): Steps<number | undefined> {
  const { run, derived, proportion } = term;
  const { draw, pool } = run.resampler.sampler;
  const linear = derived?.from.difference ? derived.from.parents.every((parent) => run.all[parent].mean) : term.mean;
  if (!linear || !run.design.iid || draw || pool) return undefined;
  if (!proportion) return (yield* jackknife(term)).standardError;
  const { successes, trials, between: [least, most] = [0, 1] } = proportion;
  return ((most - least) * Math.sqrt((successes * (trials - successes)) / (trials - 1))) / trials;
}

/** The standard error that endless resamples would give a term, where that is known. They then have no bias, and never fail. */
export function* knownError(term: RunTerm): Steps<number | undefined> {
  const { run, derived } = term;
  if (!run.resampler.evaluator.apart) {
    const error = yield* errorOfMean(term);
    return error && error * Math.sqrt(1 - 1 / run.design.units);
  }
  const [a, b] = derived?.from.difference ? derived.from.parents.map((parent) => run.all[parent]) : [];
  if (!a || a.group === b.group) return undefined;
  const first = yield* errorOfMean(yield* ownTerm(a));
  const second = first === undefined ? undefined : yield* errorOfMean(yield* ownTerm(b));
  return second === undefined ? undefined : Math.hypot(first as number, second);
}
