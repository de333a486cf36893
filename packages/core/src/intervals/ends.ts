import type { Limits } from "../contracts/limits.js";
import { checkChoice } from "../messages/checks.js";
import { RedealError, show } from "../messages/errors.js";

/** `"less"` gives only an upper bound, and `"greater"` only a lower one, as in SciPy. */
export type Alternative = "two-sided" | "less" | "greater";

/** Which interval to read from a method. */
export interface LevelOptions {
  /** Default: 0.95. */
  readonly level?: number;
  /** Default: `"two-sided"`. */
  readonly alternative?: Alternative;
}

/** A checked level and alternative. */
export type Level = Required<LevelOptions>;

/** Checks a level and alternative, and fills in the defaults. */
export function checkLevel({ level = 0.95, alternative = "two-sided" }: LevelOptions): Level {
  if (typeof level !== "number" || !(level > 0 && level < 1)) {
    const percent = typeof level === "number" && level > 1 && level < 100 ? level : 95;
    throw new RedealError("INVALID_LEVEL", [
      { option: "level" },
      ` must be a number strictly between 0 and 1, but was ${show(level)}. `,
      `For a ${percent}% interval, pass ${Number((percent / 100).toPrecision(12))}.`,
    ]);
  }
  return { level, alternative: checkChoice({ option: "alternative" }, alternative, ["two-sided", "less", "greater"]) };
}

/** The confidence at which each end is read; undefined for the open end of a one-sided interval. */
export function probabilities({ level, alternative }: Level): [number | undefined, number | undefined] {
  const tail = alternative === "two-sided" ? (1 - level) / 2 : 1 - level;
  const below1 = Math.min(1 - tail, 1 - Number.EPSILON / 2);
  return [alternative === "less" ? undefined : tail, alternative === "greater" ? undefined : below1];
}

/** The two ends of an interval. A method that gives NaN or an inverted pair is reported, not passed on. */
export function endsOf(limits: Limits, level: Level, method: string): { lower: number; upper: number } {
  const [low, high] = probabilities(level);
  const lower = low === undefined ? Number.NEGATIVE_INFINITY : limits.limit(low);
  const upper = high === undefined ? Number.POSITIVE_INFINITY : limits.limit(high);
  if (typeof lower === "number" && typeof upper === "number" && lower <= upper) return { lower, upper };
  throw new RedealError(
    "INTERVAL_FAILED",
    `The ${method} interval gave [${show(lower)}, ${show(upper)}] at level ${level.level}. Its limit(p) must return a ` +
      "number that never falls as p rises. Use another interval for this data.",
  );
}

/**
 * How far `limit(p)` would move with another seed, as a standard deviation. The share of replicates below a quantile
 * is binomial, so this is half the gap between the limits one binomial standard error to either side.
 */
export function monteCarloError(limits: Limits, p: number, replicates: number): number {
  if (limits.error) return limits.error(p);
  const { reads = (same: number): number => same } = limits;
  const tail = Math.min(p, 1 - p);
  const q = reads(p);
  const slope = Math.abs(reads(p + tail / 100) - reads(p - tail / 100)) / (tail / 50);
  const step = slope > 0 ? Math.sqrt((q * (1 - q)) / replicates) / slope : tail;
  const [low, middle, high] = [Math.max(p - step, p / 100), p, Math.min(p + step, 1 - (1 - p) / 100)].map((at) =>
    limits.limit(at),
  );
  if (!Number.isFinite(middle)) return 0;
  const gaps = [middle - low, high - middle].filter(Number.isFinite);
  return gaps.reduce((sum, gap) => sum + gap / gaps.length, 0);
}

/** On this scale a limit moves nearly in a straight line, as it does with the normal score. */
const depthOf = (tail: number): number => Math.sqrt(-Math.log(tail));

/**
 * The smallest tail probability from `least` to `most` at which `excess` is positive, or 1. A limit can cost several fits, so
 * this is false position, with a bisection wherever that stalls.
 *
 * @see Dowell & Jarratt (1971), "A modified regula falsi method for computing the root of an equation", *BIT* 11, 168–174.
 */
function tailAt(excess: (tail: number) => number, least: number, most: number): number {
  let outside = { tail: most, excess: excess(most) };
  if (!(outside.excess > 0)) return 1;
  let inside = { tail: least, excess: excess(least) };
  if (inside.excess > 0) return least;
  for (let step = 0, last = 0; outside.tail - inside.tail > 1e-9 * outside.tail; step++) {
    const secant = outside.excess / (outside.excess - inside.excess);
    const share = secant > 0 && secant < 1 && (step < 12 || step % 2 === 1) ? secant : 0.5;
    const depth = depthOf(outside.tail) + share * (depthOf(inside.tail) - depthOf(outside.tail));
    // A point just past the root closes the bracket.
    const tail = Math.max(inside.tail * (1 + 4e-10), Math.min(outside.tail * (1 - 4e-10), Math.exp(-depth * depth)));
    const found = { tail, excess: excess(tail) };
    const side = found.excess > 0 ? 1 : -1;
    if (side === last) (side > 0 ? inside : outside).excess /= 2;
    if (side > 0) outside = found;
    else inside = found;
    last = side;
  }
  return outside.tail;
}

/** One minus the level at which the interval just reaches `value`. Never under what the replicates can resolve. */
export function pValueOf(limits: Limits, value: number, alternative: Alternative, replicates: number): number {
  const least = 1 / (replicates + 1);
  const most = alternative === "two-sided" ? 0.5 : 1 - least;
  const above = (): number => tailAt((tail) => limits.limit(tail) - value, least, most);
  const below = (): number => tailAt((tail) => value - limits.limit(1 - tail), least, most);
  if (alternative === "two-sided") return Math.min(1, 2 * Math.min(above(), below()));
  return alternative === "greater" ? above() : below();
}
