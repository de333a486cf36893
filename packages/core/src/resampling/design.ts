import type { Prepared } from "../contracts/statistic.js";
import { type Sample, strataOf, unitCount } from "../data/sample.js";
import { isWeighted } from "../forms/weigh.js";
import { RedealError } from "../messages/errors.js";

/** What the scheme makes of the data. */
export interface Design {
  /** Independent units: rows, clusters or blocks. */
  readonly units: number;
  /** The units that hold rows: all of them, except in a domain of a larger design. */
  readonly occupied: number;
  /** The most degrees of freedom that a variance has: the occupied units, less the strata that they fill, or less one. */
  readonly degrees: number;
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

/** The units that hold rows, and the strata in which all do. */
function occupancyOf(sample: Sample): [occupied: number, filled: number] {
  const [{ units }, bounds] = [sample, strataOf(sample)];
  let [occupied, filled] = [unitCount(sample), bounds.length - 1];
  for (let h = 1; units && h < bounds.length; h++) {
    const before = occupied;
    for (let u = bounds[h - 1]; u < bounds[h]; u++) if (units.starts[u] === units.ends[u]) occupied--;
    if (occupied < before) filled--;
  }
  return [occupied, filled];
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
  const [occupied, filled] = occupancyOf(sample);
  if (occupied < 2) {
    const remedy = "Merge it with a similar group.";
    throw new RedealError(
      "TOO_FEW_UNITS",
      `Its rows all lie in one cluster, so nothing shows how clusters differ. ${remedy}`,
    );
  }
  const degrees = occupied - Math.max(1, filled);
  const [clustered, weighted] = [sample.units !== undefined, isWeighted(job.table)];
  const [serial, reweighted, generated] = [kind === "serial", kind === "weights", kind === "model"];
  const iid = !clustered && !weighted && !serial && !generated && strata === 1;
  return { units, occupied, degrees, strata, clustered, weighted, serial, reweighted, generated, iid };
}
