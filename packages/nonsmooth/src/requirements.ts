import { RedealError, type RunTerm, type Steps, show } from "@redeal/core";

type Exact = "quantile" | "proportion" | "extreme" | "survival";

/** The trait that an interval is built on. Refuses a term without it, and a scheme that replaces the data by a model. */
export function traitOf<K extends Exact>(term: RunTerm, trait: K, interval: string): NonNullable<RunTerm[K]> {
  const found = term[trait];
  if (!found) {
    throw new RedealError(
      "UNSUPPORTED",
      `The ${interval} interval needs a statistic with the ${trait} trait, and ${show(term.name)} does not declare ` +
        "it for this data. Use the default interval.",
    );
  }
  if (term.run.design.generated) {
    throw new RedealError(
      "UNSUPPORTED",
      `The ${interval} interval reads the data alone, and would ignore the model of the ` +
        `${term.run.resampler.job.scheme.name} scheme. Use the default interval, or another scheme.`,
    );
  }
  return found;
}

/** Why an interval that is built on `trait` suits a term, if it does. It would ignore the model of a scheme that has one. */
// biome-ignore lint/correctness/useYield: a trait is known without resampling
export function* because(term: RunTerm, trait: Exact, reason: string): Steps<string | undefined> {
  const { clustered, weighted, generated } = term.run.design;
  if (!term[trait] || generated) return undefined;
  const worth =
    trait !== "extreme" && (clustered || weighted) ? ", for the number of independent rows that the data is worth" : "";
  return `It is ${reason}${worth}.`;
}
