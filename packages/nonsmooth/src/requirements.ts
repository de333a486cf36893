import { RedealError, type RunTerm, show } from "@redeal/core";

/** The trait that an interval is built on. Refuses a term without it, and a scheme that replaces the data by a model. */
export function traitOf<K extends "quantile" | "proportion" | "extreme">(
  term: RunTerm,
  trait: K,
  interval: string,
): NonNullable<RunTerm[K]> {
  const found = term[trait];
  if (!found) {
    throw new RedealError(
      "UNSUPPORTED",
      `The ${interval} interval needs a statistic with the ${trait} trait, and ${show(term.name)} does not declare ` +
        "it for this data. Use the default interval.",
    );
  }
  if (term.run.design.kind === "model") {
    throw new RedealError(
      "UNSUPPORTED",
      `The ${interval} interval reads the data alone, and would ignore the model of the ` +
        `${term.run.resampler.job.scheme.name} scheme. Use the default interval, or another scheme.`,
    );
  }
  return found;
}
