import type { Tally } from "../contracts/forms.js";

/** A way to the replicates that costs less than making each resample and evaluating the statistic on it. */
export interface Route {
  /** About how many units a replicate visits. */
  readonly cost: number;
  /** Set if its replicates have the right law, but are not those of the resampler's `draw`. */
  readonly apart?: boolean;
  /** What it writes after the terms, if not the statistic's own tally. */
  readonly tally?: Tally;
  /** Writes one replicate. Calls in ascending order may be quicker. */
  write(index: number, out: Float64Array): void;
}
