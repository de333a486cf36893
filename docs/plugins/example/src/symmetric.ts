import { Distribution, defineInterval, type Interval, type Need, portable, replicates } from "@redeal/core";
import { ORIGIN } from "./origin.js";

/** How far each replicate lies from the estimate. */
const distances: Need<Distribution> = function* (term) {
  const { values } = yield* replicates(term);
  return new Distribution(values.map((value) => Math.abs(value - term.estimate)));
};

/** The symmetric interval: the estimate, plus or minus the distance within which that share of replicates lie. */
export function symmetric(): Interval {
  const interval = defineInterval({
    name: "symmetric",
    needs: { distances },
    limit: (p, { estimate, distances }) => estimate + Math.sign(p - 0.5) * distances.quantile(Math.abs(2 * p - 1)),
  });
  return portable(ORIGIN, "symmetric", [], interval);
}
