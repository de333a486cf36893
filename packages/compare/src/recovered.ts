import type { Limits } from "@redeal/core";
import type { Contrast } from "./contrasts.js";

/** A group's estimate, and the limits that it gets alone. */
export interface Alone {
  readonly estimate: number;
  readonly limits: Limits;
}

/** An estimate, and how far its limits lie below and above it. Exact limits are slow, so each is found on demand. */
interface Reach {
  readonly at: number;
  down(): number;
  up(): number;
}

const reachOf = ({ estimate, limits }: Alone, tail: number): Reach => ({
  at: estimate,
  down: () => Math.max(0, estimate - limits.limit(tail)),
  up: () => Math.max(0, limits.limit(1 - tail) - estimate),
});

const negated = ({ at, down, up }: Reach): Reach => ({ at: -at, down: up, up: down });

/** The lower limit of b − a. */
function lowerDifference(a: Reach, b: Reach, r: number): number {
  const [u, v] = [b.down(), a.up()];
  if (!Number.isFinite(u + v)) return Number.NEGATIVE_INFINITY;
  return b.at - a.at - Math.hypot(u - r * v, Math.sqrt(1 - r * r) * v);
}

/** The lower limit of b / a, for a positive estimate of a: the R at which that of b − R·a is zero, as Fieller's is. */
function lowerRatio(a: Reach, b: Reach, r: number): number {
  const [q, u, fall] = [b.at / a.at, b.down() / a.at, a.down() / a.at];
  // A baseline that may be negative allows ratios of any size and either sign.
  if (fall > 1) return Number.NEGATIVE_INFINITY;
  const v = q > u ? a.up() / a.at : fall;
  if (q === u || (q > u && !Number.isFinite(v))) return 0;
  if (q < u && (v === 1 || !Number.isFinite(u))) return Number.NEGATIVE_INFINITY;
  // The roots of (q − R)² = u² + R²v² − 2ruvR, each in the form that does not cancel.
  const middle = q - r * u * v;
  const spread = Math.sqrt(Math.max(0, (u - r * q * v) ** 2 + (1 - r * r) * v * v * (q - u) * (q + u)));
  return q > u ? ((q - u) * (q + u)) / (middle + spread) : (middle - spread) / (1 - v * v);
}

/**
 * Limits for a contrast, from those of its two groups and the correlation `r` of their estimates: the method of
 * variance estimates recovery (MOVER). It inherits what each group's interval knows, such as how far a proportion with
 * no events may be from zero, and is open where theirs are or where the baseline may be zero.
 *
 * @see Zou & Donner (2008), "Construction of confidence limits about effect measures: a general approach",
 * *Statistics in Medicine* 27, 1693–1702.
 */
export function recoveredLimit(contrast: Contrast, baseline: Alone, other: Alone, r: number): Limits["limit"] {
  const sign = contrast === "difference" ? 1 : Math.sign(baseline.estimate);
  // The ratio to a negative baseline is that of both groups negated. The lift negates only the baseline.
  const otherSign = contrast === "ratio" ? sign : 1;
  const correlation = r * sign * otherSign;
  return (p) => {
    const tail = Math.min(p, 1 - p);
    const [x, y] = [reachOf(baseline, tail), reachOf(other, tail)];
    const [a, b] = [sign < 0 ? negated(x) : x, otherSign < 0 ? negated(y) : y];
    if (contrast === "difference") {
      return p < 0.5 ? lowerDifference(a, b, correlation) : -lowerDifference(b, a, correlation);
    }
    const ratio = p < 0.5 ? lowerRatio(a, b, correlation) : 0 - lowerRatio(a, negated(b), -correlation);
    return contrast === "lift" ? ratio - sign : ratio;
  };
}
