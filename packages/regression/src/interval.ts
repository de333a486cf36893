import {
  type Diagnostic,
  defineInterval,
  type Interval,
  jackknife,
  LIMITS,
  type Limits,
  portable,
  type RunTerm,
  replicates,
  type Sample,
  type Steps,
  scaleOf,
  unitTotals,
} from "@redeal/core";
import { normalCdf, normalQuantile, tQuantile } from "@redeal/distributions";
import type { LeastSquares } from "./least-squares.js";
import { largest } from "./normal-equations.js";
import { ORIGIN } from "./origin.js";

/** With more degrees of freedom than this, the jackknife agrees with the bootstrap and is not computed. */
const AMPLE_DEGREES = 1000;
/** The jackknife already errs high where a few units have leverage. This much credit for it was measured to be best. */
const CREDIT = 1.5;
const FEW_EFFECTIVE = 3;

/**
 * About how many units an estimate rests on, given how much it moves with each row's target: Satterthwaite's degrees
 * of freedom for a sum of squares, one from each unit. `length` is its standard error if each error has variance 1.
 *
 * @see Bell & McCaffrey (2002), *Survey Methodology* 28, 169–181.
 */
function effectiveUnits(sample: Sample, sensitivity: Float64Array): { effective: number; length: number } {
  const scale = scaleOf(largest(sensitivity));
  for (let i = 0; i < sensitivity.length; i++) sensitivity[i] = (sensitivity[i] / scale) ** 2;
  const shares = unitTotals(sample, sensitivity);
  let [total, squares] = [0, 0];
  for (let unit = 0; unit < shares.length; unit++) {
    total += shares[unit];
    squares += shares[unit] * shares[unit];
  }
  return { effective: squares > 0 ? (total * total) / squares : shares.length, length: scale * Math.sqrt(total) };
}

function fewUnits(effective: number): Diagnostic[] {
  const message =
    "The estimate rests on about three units or fewer, as with a rare level or an outlying predictor. Take the level as approximate.";
  return effective < FEW_EFFECTIVE ? [{ code: "HIGH_LEVERAGE", message }] : [];
}

/**
 * The percentile interval, with its ends moved out until it is as wide as a t interval on the jackknife (HC3 or
 * CR3) standard error. It is never narrower than the percentile interval, and costs nothing for each resample.
 */
export function expanded(solver: LeastSquares, contrast: Float64Array): Interval {
  function* fit(term: RunTerm): Steps<Limits> {
    const { design, resampler } = term.run;
    const { sample, details } = resampler.sampler;
    // The residual scheme pools every row's error, and has already allowed for leverage.
    const pooled = details?.residualDegrees as number | undefined;
    const { effective, length } = effectiveUnits(sample, solver.sensitivity(contrast));
    const most = Math.min(design.units - design.strata, solver.degrees);
    const degrees = Math.max(1, pooled ?? Math.min(most, CREDIT * effective));
    const affordable = design.units * resampler.width <= LIMITS.storedValues / 5;
    const deletions = !pooled && degrees <= AMPLE_DEGREES && affordable ? yield* jackknife(term) : undefined;
    const distribution = yield* replicates(term);
    // From quantiles, since a few nearly singular resamples can make the standard deviation anything.
    const sd = (distribution.quantile(0.975) - distribution.quantile(0.025)) / (2 * normalQuantile(0.975));
    // A unit that alone identifies a coefficient is fitted exactly, which hides its error: borrow that of the others.
    const borrowed = deletions?.failed ? length * solver.residualSd : 0;
    const error = Math.max(deletions?.standardError ?? sd, borrowed);
    // The two ends share each margin, as t quantiles are slow.
    const margins = new Map<number, number>();
    return {
      reason: `widened to a t interval with ${Number(degrees.toPrecision(3))} degrees of freedom`,
      limit(p) {
        const tail = Number(Math.min(p, 1 - p).toPrecision(12));
        const margin = margins.get(tail) ?? Math.max(0, sd * normalQuantile(tail) - error * tQuantile(tail, degrees));
        margins.set(tail, margin);
        return distribution.quantile(p) + (p < 0.5 ? -margin : margin);
      },
      diagnose: () => fewUnits(pooled ?? effective),
    };
  }
  return { name: "expanded percentile", fit };
}

/**
 * Quantiles of the replicates, moved for their median bias and widened to a t interval's level. Maximum likelihood
 * overstates log odds ratios in small samples, and the percentile interval would count that bias twice.
 *
 * @see Efron (1981), *Canadian Journal of Statistics* 9, 139–158; Hesterberg (2015), *The American Statistician* 69, 371–386.
 */
export function biasCorrected(): Interval {
  function* fit(term: RunTerm): Steps<Limits> {
    const { units, strata } = term.run.design;
    const distribution = yield* replicates(term);
    const { below, equal } = distribution.count(term.estimate);
    const { size } = distribution;
    const bias = normalQuantile(Math.min(size - 0.5, Math.max(0.5, below + equal / 2)) / size);
    const degrees = units - strata;
    const reads = (p: number): number => normalCdf(2 * bias + Math.sqrt(units / degrees) * tQuantile(p, degrees));
    return { limit: (p) => distribution.quantile(reads(p)), reads };
  }
  return { name: "expanded BC", fit };
}

/** The quantiles of the replicates. Under the name `"spread"` they claim no confidence. */
export function quantiles(name: "percentile" | "spread"): Interval {
  return defineInterval({ name, needs: { replicates }, limit: (p, { replicates }) => replicates.quantile(p) });
}

/** The default of `regress`: the interval that the model prefers, or else the percentile interval. */
export function coefficientInterval(): Interval {
  return portable(ORIGIN, "coefficientInterval", [], {
    name: "default",
    *fit(term) {
      const interval = term.preferred ?? quantiles("percentile");
      return { method: interval.name, ...(yield* interval.fit(term)) };
    },
  });
}
