import type { Prepared } from "../contracts/statistic.js";
import { strataOf, unitCount } from "../data/sample.js";
import { isWeighted } from "../forms/weigh.js";
import { RedealError } from "../messages/errors.js";

/** What the scheme makes of the data. */
export interface Design {
  /** Independent units: rows, clusters or blocks. */
  readonly units: number;
  /** How many; 1 if there are none. */
  readonly strata: number;
  /** Whether a unit can hold several rows. */
  readonly clustered: boolean;
  /** Whether the rows have unequal sampling weights. */
  readonly weighted: boolean;
  /** Whether the units are stretches of a series, so that neighbours are not quite independent. */
  readonly serial: boolean;
  /** Whether resamples reweight the units. They are then no data sets, and cannot be resampled in turn. */
  readonly reweighted: boolean;
  /** Whether resamples come from a fitted model, and not from the data's own units. */
  readonly generated: boolean;
  /** Whether the rows are taken as independent, equal draws from one unknown population. */
  readonly iid: boolean;
}

/** The design of a job under its fitted scheme. Refuses one in which no resample could differ from the data. */
export function designOf({ sampler, job }: Omit<Prepared, "evaluator">): Design {
  const { sample, kind } = sampler;
  const units = unitCount(sample);
  const strata = strataOf(sample).length - 1;
  if (units <= strata) {
    const found = strata === 1 ? "only one independent unit" : "only one unit in each stratum";
    throw new RedealError(
      "TOO_FEW_UNITS",
      `The ${job.scheme.name} scheme finds ${found}, so every resample would be the same. It needs at least two.`,
    );
  }
  const [clustered, weighted] = [sample.units !== undefined, isWeighted(job.table)];
  const [serial, reweighted, generated] = [kind === "serial", kind === "weights", kind === "model"];
  const iid = !clustered && !weighted && !serial && !generated && strata === 1;
  return { units, strata, clustered, weighted, serial, reweighted, generated, iid };
}
