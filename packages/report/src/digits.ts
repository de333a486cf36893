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

/** The power of ten of a number's first digit. */
export const exponentOf = (value: number): number => Number(value.toExponential().split("e")[1]);

/** Rounds to a multiple of 10 ** `place`. The notation suits `scale`, so that neighbours can share one. */
export function atPlace(value: number, place: number, scale = Math.abs(value)): string {
  if (Number.isNaN(value)) return "n/a";
  if (!Number.isFinite(value)) return value < 0 ? "-∞" : "∞";
  if (value === 0 && (place >= 0 || scale < 1e-5 || scale >= 1e15)) return "0";
  const decimals = exponentOf(value) - place;
  const scientific = value.toExponential(Math.min(16, Math.max(0, decimals)));
  if ((scale < 1e-5 && scale > 0) || scale >= 1e15 || place > 6 || place < -24) return scientific;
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
  const digits = Math.abs(value) < 1e15 ? Math.min(15, Math.max(6, exponentOf(value) + 5)) : 6;
  return String(Number(value.toPrecision(digits)));
}

/** The last digit worth showing at each end: the one nearest its Monte Carlo error, for 2 to 4 digits of `spread`. */
function placesOf({ monteCarloError, lower, upper }: Span, spread: number): [number, number] {
  const first = exponentOf(spread);
  const [low, high] = [monteCarloError?.lower ?? 0, monteCarloError?.upper ?? 0].map((error) =>
    error > 0 && Number.isFinite(error) ? Math.min(first - 1, Math.round(Math.log10(error))) : undefined,
  );
  const shared = Math.max(first - 3, Math.max(low ?? high ?? first - 2, high ?? low ?? first - 2));
  // The near end of a very skewed interval is far better known than the width suggests.
  const own = (place: number | undefined, end: number): number =>
    end !== 0 && Number.isFinite(end) && exponentOf(end) <= shared && Math.abs(end) > 10 ** ((place ?? -400) + 1)
      ? Math.min(shared, exponentOf(end) - 1)
      : shared;
  return [own(low, lower), own(high, upper)];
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

  const scale = Math.max(...finite.map(Math.abs));
  const places = placesOf(span, width > 0 && width < spread ? width : spread);
  const coarser = Math.max(...places);
  // The estimate has no Monte Carlo error, so it keeps its whole part, and two digits if they are not far down.
  const whole = coarser > 6 || scale >= 1e15 ? coarser : Math.min(0, coarser);
  const small = estimate !== 0 && Number.isFinite(estimate) && exponentOf(estimate) <= whole;
  const middle = atPlace(estimate, small ? whole - 1 : whole, scale);
  const [low, high] = [lower, upper].map((end, side) => {
    if (end === estimate) return middle;
    const honest = (text: string): boolean =>
      Math.sign(Number(text) - reference) === Math.sign(end - reference) &&
      (Number(text) - Number(middle)) * Math.sign(end - estimate) >= 0;
    let place = places[side];
    while (Number.isFinite(end) && place > places[side] - 6 && !honest(atPlace(end, place, scale))) place--;
    const text = atPlace(end, place, scale);
    return Number(text) === reference && end !== reference ? significant(end, reference === 0 ? 1 : 17) : text;
  });
  return { estimate: middle, lower: low, upper: high, width: atPlace(width, coarser, scale < 1e15 ? scale : width) };
}

/** A whole number with its thousands marked. `toLocaleString` would take longer to start than a report takes. */
export const count = (value: number): string => String(value).replace(/\B(?=(\d{3})+$)/g, ",");

/** A share as a percentage with `decimals` places. */
export const percent = (share: number, decimals = 1): string => `${atPlace(100 * share, -decimals, 1)}%`;

/** A confidence level as a percentage, with all of its digits. */
export const levelOf = (level: number): string => `${Number((100 * level).toPrecision(13))}%`;
