import type { Traits } from "@redeal/core";

/** A scale on which a term's range is the whole line, seen from its estimate. */
export interface Scale {
  readonly name: "raw" | "log" | "logit";
  /** How far `value` is from the estimate on this scale, in the term's own units as they are at `value`. */
  distance(value: number): number;
  /** The value that is `step` from the estimate on this scale, in the term's units at the estimate. Stays in range. */
  move(step: number): number;
}

/** The log of the distance from `bound`, which may lie on either side. */
function logScale(estimate: number, bound: number): Scale {
  const room = estimate - bound;
  return {
    name: "log",
    distance: (value) => (value - bound) * Math.log((value - bound) / room),
    move: (step) => bound + room * Math.exp(step / room),
  };
}

/** For a correlation, this is Fisher's z. */
function logitScale(estimate: number, least: number, most: number): Scale {
  const [below, above, width] = [estimate - least, most - estimate, most - least];
  const odds = below / above;
  return {
    name: "logit",
    distance: (value) => (value - least) * ((most - value) / width) * Math.log((value - least) / (most - value) / odds),
    move: (step) => Math.min(most, least + width / (1 + Math.exp(-(step / below) * (width / above)) / odds)),
  };
}

/** The log scale for a range with one end, the logit for two, and the raw scale for none or an estimate on an end. */
export function scaleFor(estimate: number, range: Traits["range"]): Scale {
  const [least, most] = range ?? [-Infinity, Infinity];
  if (least < estimate && estimate < most) {
    if (Number.isFinite(least))
      return Number.isFinite(most) ? logitScale(estimate, least, most) : logScale(estimate, least);
    if (Number.isFinite(most)) return logScale(estimate, most);
  }
  return {
    name: "raw",
    distance: (value) => value - estimate,
    move: (step) => Math.max(least, Math.min(most, estimate + step)),
  };
}
