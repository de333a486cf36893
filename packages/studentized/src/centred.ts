import { RedealError, type RunTerm, show } from "@redeal/core";

/** Refuses a quantile under a fitted model, whose replicates centre on the model's quantile and not on the estimate. */
export function checkCentred({ name, quantile, run }: RunTerm, interval: string): void {
  if (!quantile || run.design.kind !== "model") return;
  throw new RedealError(
    "UNSUPPORTED",
    `Under the ${run.resampler.job.scheme.name} scheme the replicates of ${show(name)} do not centre on its estimate, ` +
      `as the ${interval} interval needs. Use the default or the percentile interval.`,
  );
}
