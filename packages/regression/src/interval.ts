import { type Interval, portable, replicates } from "@redeal/core";
import { ORIGIN } from "./linear-model.js";

/** The default for a model's terms: the interval that the model prefers, or else the percentile interval. */
export function coefficientInterval(): Interval {
  return portable(ORIGIN, "coefficientInterval", [], {
    name: "percentile",
    *fit(term) {
      if (term.preferred) return { method: term.preferred.name, ...(yield* term.preferred.fit(term)) };
      const distribution = yield* replicates(term);
      return { limit: (p) => distribution.quantile(p) };
    },
  });
}

/** The quantiles of the replicates, under a name that claims no confidence. */
export function spread(): Interval {
  return {
    name: "spread",
    *fit(term) {
      const distribution = yield* replicates(term);
      return { limit: (p) => distribution.quantile(p) };
    },
  };
}
