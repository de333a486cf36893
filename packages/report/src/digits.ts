import { largest } from "./text.js";

/** An estimate and two ends. An open end is infinite. */
export interface Span {
  readonly estimate: number;
  readonly lower: number;
  readonly upper: number;
  readonly monteCarloError?: { readonly lower: number; readonly upper: number };
}

/** A span as text. */
export interface Rounded {
  readonly estimate: string;
  readonly lower: string;
  readonly upper: string;
  readonly width: string;
}

/** Numbers outside this range are written with an exponent. */
const [SMALL, LARGE] = [1e-5, 1e15];

/** The power of ten of a number's first digit. */
export const exponentOf = (value: number): number => Number(value.toExponential().split("e")[1]);

/** Rounds to a multiple of 10 ** `place`. The notation suits `scale`, so that neighbours can share one. */
export function atPlace(value: number, place: number, scale = Math.abs(value)): string {
  if (Number.isNaN(value)) return "n/a";
  if (!Number.isFinite(value)) return value < 0 ? "-∞" : "∞";
  if (value === 0 && (place >= 0 || scale < SMALL || scale >= LARGE)) return "0";
  const decimals = exponentOf(value) - place;
  const scientific = value.toExponential(Math.min(16, Math.max(0, decimals)));
  if ((scale < SMALL && scale > 0) || scale >= LARGE || place < -24) return scientific;
  if (place > 0) return String(Math.round(value / 10 ** place) * 10 ** place);
  return value.toFixed(-Math.max(place, exponentOf(value) - 16)).replace(/^-(?=[0.]*$)/, "");
}

/** Rounds to `digits` significant digits. */
export function significant(value: number, digits = 3): string {
  if (!Number.isFinite(value) || value === 0) return atPlace(value, 0);
  return atPlace(value, exponentOf(Number(value.toPrecision(digits))) - digits + 1);
}

/** A number with no error to go by: six digits, more under a large offset, and no trailing zeros. */
export function exact(value: number): string {
  if (!Number.isFinite(value) || value === 0) return atPlace(value, 0);
  const digits = Math.abs(value) < LARGE ? Math.min(15, Math.max(6, exponentOf(value) + 5)) : 6;
  return String(Number(value.toPrecision(digits)));
}

/** The last digit worth showing at each end: the first of twice its Monte Carlo error, within 2 to 4 of `spread`. */
function placesOf({ monteCarloError, lower, upper }: Span, spread: number): number[] {
  const first = exponentOf(spread);
  const errors = [monteCarloError?.lower ?? 0, monteCarloError?.upper ?? 0];
  const worst = Math.max(...errors);
  const supported = worst > 0 ? Math.floor(Math.log10(2 * worst)) : first - 2;
  // Under a thousand, rounding to tens would save nothing and look exact.
  const shared = Math.min(first < 3 ? 0 : first, first - 1, Math.max(first - 3, supported));
  // The near end of a very skewed interval can be far better known than the other.
  return [lower, upper].map((end, side) => {
    const error = errors[side];
    if (Number.isFinite(end) && Math.abs(end) > 10 * error) return Math.min(shared, exponentOf(end) - 1);
    return error > 0 && 10 * error < worst ? Math.min(shared, Math.floor(Math.log10(2 * error))) : shared;
  });
}

/**
 * Rounds a span to what its Monte Carlo error supports, and then adds digits where rounding would mislead: no end
 * seems to reach `reference` or the other end unless it does, and the estimate stays on its side of each end.
 */
export function round(span: Span, reference = 0): Rounded {
  const { estimate, lower, upper } = span;
  const finite = [estimate, lower, upper].filter(Number.isFinite);
  const width = upper - lower;
  const spread = Math.min(Math.max(...finite) - Math.min(...finite), Number.MAX_VALUE);
  if (!(spread > 0))
    return { estimate: exact(estimate), lower: exact(lower), upper: exact(upper), width: exact(width) };

  // A mean of wild scores can lie so far from their band that the two share no digits.
  if (width > 0 && spread > 1000 * width)
    return { ...round({ ...span, estimate: lower }, reference), estimate: significant(estimate) };

  const scale = Math.max(...finite.map(Math.abs));
  const places = placesOf(span, width > 0 && width < spread ? width : spread);
  const coarser = Math.max(...places);
  const refine = (value: number, from: number, honest: (shown: number) => boolean): string => {
    if (value === 0) return "0";
    for (let place = from; place > from - 4; place--) {
      const text = atPlace(value, place, scale);
      if (!Number.isFinite(value) || honest(Number(text))) return text;
    }
    let digits = 2;
    while (digits < 17 && !honest(Number(significant(value, digits)))) digits++;
    return significant(value, digits);
  };
  const sameSide = (shown: number, value: number): boolean =>
    Math.sign(shown - reference) === Math.sign(value - reference);
  const straddles = lower < reference && upper > reference;
  // The estimate has no Monte Carlo error, so it gets one more digit, and keeps its whole part.
  const finer = Math.min(coarser - 1, ...places, scale < LARGE ? 0 : Infinity);
  const middle = refine(estimate, finer, (shown) => straddles || sameSide(shown, estimate));
  const [low, high] = [lower, upper].map((end, side) => {
    const outside = (shown: number): boolean => (shown - Number(middle)) * Math.sign(end - estimate) >= 0;
    // An end can be so near the estimate that the estimate's rounding has passed it.
    if (end === estimate || (!outside(end) && sameSide(Number(middle), end))) return middle;
    return refine(end, places[side], (shown) => sameSide(shown, end) && outside(shown));
  });
  return { estimate: middle, lower: low, upper: high, width: atPlace(width, coarser, scale < LARGE ? scale : width) };
}

/** A whole number with its thousands marked. `toLocaleString` would take longer to start than a report takes. */
export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** A share as a percentage with `decimals` places. */
export const percent = (share: number, decimals = 1): string => `${atPlace(100 * share, -decimals, 1)}%`;

/** A confidence level as a percentage, with all of its digits. */
export const levelOf = (level: number): string => `${Number((100 * level).toPrecision(13))}%`;

/** Pads numbers on the right so that their decimal points line up, with spaces as wide as a digit and a point. */
export function alignPoints(cells: readonly string[], digit = " ", point = " "): string[] {
  const tails = cells.map((cell) => /[.e].*$|%$|$/.exec(cell)?.[0].length ?? 0);
  const longest = largest(tails);
  const padding = (tail: number): string => (tail === 0 ? point : digit) + digit.repeat(longest - tail - 1);
  return cells.map((cell, i) => (tails[i] < longest ? cell + padding(tails[i]) : cell));
}
