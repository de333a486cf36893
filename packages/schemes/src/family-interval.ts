import { modelAveraged } from "@redeal/auto";
import { type Interval, type RunTerm, replicates, type Steps } from "@redeal/core";

/** Whether a term's replicates move in steps, as a quantile of counts does. Its errors then follow no line in its truth. */
function* stepped(term: RunTerm): Steps<boolean> {
  const { values, size } = yield* replicates(term);
  return new Set(values).size < size / 2;
}

/**
 * `modelAveraged()`, for the terms that it serves better than the bootstrap-t under a family: the rough ones, and if `scales`
 * is set, the smooth ones that are bounded below. Noisy standard errors widen the bootstrap-t there, but not for a location.
 */
export function familyInterval(scales: boolean): Interval {
  const averaged = modelAveraged();
  return {
    name: averaged.name,
    *suits(term) {
      const [least] = term.range ?? term.run.resampler.sampler.support ?? [-Infinity];
      const rough = term.smooth === false || term.quantile;
      if (term.extreme || (rough ? yield* stepped(term) : !scales || least === -Infinity)) return undefined;
      return "The family is known, so this takes the statistic's errors over the members that the data allows.";
    },
    // A family has tails of its own, so it bounds a quantile that lies past the data.
    fit: (term) => averaged.fit({ ...term, quantile: undefined }),
  };
}
