import { LEAST_FOR_TWO_VALUES } from "@redeal/core/engine";
import { normalCdf, tQuantile } from "@redeal/distributions";
import { midP } from "@redeal/nonsmooth";
import { shapeOf } from "./shape.js";
import { leastTail, unseenReach } from "./unseen.js";

/** How far a class's mean may lie to one side, with probability `tail` beyond. */
type Reach = (side: number, tail: number) => number;

/** The binomial reach of a class whose influence takes two values. */
function asProportion(influence: Float64Array): Reach | undefined {
  const size = influence.length;
  const [least, most] = [Math.min, Math.max].map((pick) => influence.reduce((a, b) => pick(a, b)));
  const isAt =
    (end: number) =>
    (value: number): boolean =>
      Math.abs(value - end) <= 1e-9 * (most - least);
  const [low, high] = [least, most].map((end) => influence.filter(isAt(end)).length);
  if (size < LEAST_FOR_TWO_VALUES || low + high !== size) return undefined;
  return (side, tail) => {
    const count = side > 0 ? low : high;
    return (most - least) * (count - size * midP(count, size, tail));
  };
}

/**
 * For a contrast of two classes of which one shows no spread, or only two values: its limit at each normal score, as `mover`
 * finds it for two such groups. So a dummy in a regression agrees with a comparison.
 */
export function asGroups(
  estimate: number,
  classes: readonly Float64Array[],
  scale: number,
): ((z: number) => number) | undefined {
  const shapes = classes.map((part) => shapeOf([part], scale, false));
  const flat = shapes.map(({ standardError }) => standardError <= 1e-9 * Math.max(scale, Math.abs(estimate)));
  const shares = classes.map((part, k) => (k < 2 && !flat[k] ? asProportion(part) : undefined));
  if (!(flat[0] || flat[1] || shares.some(Boolean))) return undefined;
  // The baseline class counts against the contrast.
  const spreads = [0, 1].map((k) => ({
    estimate: k * estimate,
    units: classes[k].length,
    influence: k ? classes[k] : classes[k].map((value) => -value),
    flat: flat[k],
  }));
  return (z) => {
    const [side, tail] = [Math.sign(z), normalCdf(-Math.abs(z))];
    const reaches = shapes.map(({ standardError, degrees, step }, k) =>
      flat[k]
        ? Number(k < 2 && (unseenReach(spreads[k], spreads[1 - k], k ? side : -side, tail) ?? 0))
        : (shares[k]?.(side, tail) ?? standardError * step(-side * tQuantile(tail, degrees))),
    );
    const end = estimate + side * Math.hypot(...reaches);
    return (flat[0] || flat[1]) && tail < leastTail(spreads) ? side * Math.max(side * end, 0) : end;
  };
}
