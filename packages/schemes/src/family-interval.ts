import { modelAveraged } from "@redeal/auto";
import { type Interval, type RunTerm, replicates, type Steps } from "@redeal/core";

/** Whether it serves a term better than the bootstrap-t, or for a rough one than the percentile interval. */
function* serves(term: RunTerm, smoothToo: boolean): Steps<boolean> {
  const { run, index, smooth, quantile, extreme, textbook } = term;
  if (extreme) return false;
  // A function that only looks rough may be a range, which has no true value. A quantile of counts moves in steps.
  if (quantile || run.all[index].smooth === false) {
    const { values, size } = yield* replicates(term);
    return new Set(values).size >= size / 2;
  }
  // Noisy standard errors widen the bootstrap-t for a scale. For a normal location it is exact.
  return smoothToo && smooth !== false && (run.resampler.sampler.support?.[0] === 0 || textbook !== undefined);
}

/** `modelAveraged()` under a family, for rough terms and, if `smoothToo`, for smooth ones that measure a scale. */
export function familyInterval(smoothToo: boolean): Interval {
  const averaged = modelAveraged();
  return {
    name: averaged.name,
    *suits(term) {
      return (yield* serves(term, smoothToo))
        ? "The family is known, so this takes the statistic's errors over the members that the data allows."
        : undefined;
    },
    fit(term) {
      // A term is read as positive, on the log scale, unless the family or its members show otherwise.
      const range = term.range ?? term.run.resampler.sampler.support ?? [0, Infinity];
      // A family has tails of its own, so it bounds a quantile that lies past the data.
      return averaged.fit({ ...term, range, quantile: undefined });
    },
  };
}
