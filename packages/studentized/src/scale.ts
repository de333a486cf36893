import type { Traits } from "@redeal/core";

/** A scale on which a term's range is the whole line, seen from its estimate. */
export interface Scale {
  /** Writes how far each value is from the estimate on this scale, in the term's own units as they are at that value. */
  distances(values: Float64Array, out: Float64Array): void;
  /** The value that is `step` from the estimate on this scale, in the term's units at the estimate. Stays in range. */
  move(step: number): number;
}

/** The log of the distance from `bound`, which may lie on either side. */
function logScale(estimate: number, bound: number): Scale {
  const room = estimate - bound;
  return {
    distances(values, out) {
      for (let i = 0; i < values.length; i++) out[i] = (values[i] - bound) * Math.log((values[i] - bound) / room);
    },
    move: (step) => bound + room * Math.exp(step / room),
  };
}

/** For a correlation, this is Fisher's z. */
function logitScale(estimate: number, least: number, most: number): Scale {
  const [below, above, width] = [estimate - least, most - estimate, most - least];
  const odds = below / above;
  return {
    distances(values, out) {
      for (let i = 0; i < values.length; i++) {
        const under = values[i] - least;
        const over = most - values[i];
        out[i] = under * (over / width) * Math.log(under / (over * odds));
      }
    },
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
    distances(values, out) {
      for (let i = 0; i < values.length; i++) out[i] = values[i] - estimate;
    },
    move: (step) => Math.max(least, Math.min(most, estimate + step)),
  };
}
