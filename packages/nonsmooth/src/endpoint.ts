import {
  type Diagnostic,
  factory,
  type Interval,
  type Limits,
  type RunTerm,
  type Steps,
  unitCount,
} from "@redeal/core";
import { eachRow, inRange } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { because, traitOf } from "./requirements.js";

/** How the data thins out at its edge. */
export interface Spacing {
  /** The estimate less the next value in from it: positive at a maximum, negative at a minimum. */
  readonly gap: number;
  /** The units that reach the estimate. */
  readonly ties: number;
}

const ASSUMED: Diagnostic = {
  code: "ENDPOINT_ASSUMED",
  message:
    "The interval is for the point where the population ends, and assumes that it does end. If its tail is " +
    "unbounded, ask for a quantile instead.",
};

/** The limits of {@link endpoint} from a spacing, for an estimate that can only fall short of the truth. */
export function spacingLimits(term: RunTerm, { gap, ties }: Spacing): Limits {
  const { estimate } = term;
  return {
    limit(p) {
      const tail = gap > 0 ? 1 - p : p;
      if (tail >= 0.5) return estimate;
      return inRange(term, estimate + gap * (tail ** (-1 / ties) - 1));
    },
    error: () => 0,
    diagnose: () => [ASSUMED],
  };
}

/**
 * The interval for where a population ends: from the sample's extreme, outward by a multiple of the gap to the next
 * unit's extreme.
 *
 * @remarks The gap takes the place of a rate of convergence. A two-sided 95% interval covers 97.5% where the density
 * ends in a step, 95% where it falls linearly to 0, and less where it flattens out.
 * @see Robson & Whitlock (1964), "Estimation of a truncation point", *Biometrika* 51, 33–39.
 */
export const endpoint = /* @__PURE__ */ factory(
  ORIGIN,
  { kind: "interval", name: "endpoint" },
  (): Interval => ({
    name: "endpoint",
    suits: (term) =>
      because(term, "extreme", "an extreme, which no resample can pass, so this extends the last gap in the data"),
    *fit(term): Steps<Limits> {
      const { side, values } = traitOf(term, "extreme", "endpoint");
      const { sample } = term.run.resampler.sampler;
      const sign = side === "max" ? 1 : -1;
      const tops = new Float64Array(unitCount(sample)).fill(-Infinity);
      eachRow(sample, (row, unit) => {
        if (sample.table.weights?.[row] !== 0) tops[unit] = Math.max(tops[unit], sign * values[row]);
      });
      const top = sign * term.estimate;
      const next = tops.reduce((best, value) => (value < top && value > best ? value : best), -Infinity);
      const ties = tops.reduce((count, value) => count + Number(value >= top), 0);
      return spacingLimits(term, { gap: next > -Infinity ? sign * (top - next) : 0, ties: Math.max(1, ties) });
    },
  }),
);
