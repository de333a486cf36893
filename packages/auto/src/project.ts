/** Where some estimates may lie together: each reaches so far down and up, and they are correlated. */
export interface Region {
  readonly centre: readonly number[];
  readonly down: readonly number[];
  readonly up: readonly number[];
  /** By row. Absent if they are independent. */
  readonly correlations?: Float64Array;
}

/** A function of a point, in units of each estimate's reach. */
type Objective = (point: readonly number[]) => number;

const GRID = 16;
const ZOOMS = 12;

/** The largest value on the way out to `end`. It is infinite if it keeps growing as the search closes in, as at a pole. */
function scan(gain: Objective, end: readonly number[]): number {
  const at = (share: number): number => gain(end.map((reach) => reach * share));
  const [half, whole] = [at(0.5), at(1)];
  // A function that is this near to straight has no turn or pole to look for.
  if (Math.abs(whole - 2 * half) < 0.02 * Math.abs(whole)) return Math.max(0, whole);
  const bests: number[] = [];
  for (let [from, to] = [0, 1]; bests.length < ZOOMS; ) {
    const step = (to - from) / GRID;
    const values = Array.from({ length: GRID + 1 }, (_, i) => at(from + i * step));
    const best = values.reduce(
      (found, value, i) => (value > values[found] || Number.isNaN(values[found]) ? i : found),
      0,
    );
    const monotone = [1, -1].some((side) =>
      values.every((value, i) => i === 0 || side * value >= side * values[i - 1]),
    );
    if (bests.push(values[best]) === 1 && monotone) return values[best];
    [from, to] = [from + Math.max(0, best - 1) * step, from + Math.min(GRID, best + 1) * step];
  }
  const last = bests[ZOOMS - 1];
  return last - bests[ZOOMS / 2] > last / 100 ? Infinity : last;
}

/** The largest value on the rim of the region, by following the gradient round it from `slopes`. */
function climb(gain: Objective, toRim: (slopes: readonly number[]) => number[], first: readonly number[]): number {
  const unit = (vector: readonly number[]): number[] => vector.map((entry) => entry / Math.hypot(...vector));
  let slopes = unit(first);
  let best = gain(toRim(slopes));
  for (let round = 0, share = 1; round < 60 && share > 1e-3 && Number.isFinite(best); round++) {
    const point = toRim(slopes);
    const local = unit(point.map((reach, j) => gain(point.with(j, reach + 1e-4)) - gain(point.with(j, reach - 1e-4))));
    const tried = unit(slopes.map((slope, j) => slope + share * (local[j] - slope)));
    const found = gain(toRim(tried));
    if (!(Math.abs(found - best) > 1e-13 * best)) break;
    if (found > best) [best, slopes] = [found, tried];
    else share /= 2;
  }
  return best;
}

/**
 * The least (`side` −1) or greatest (1) value of a function over a region. For a difference that is the root of the
 * summed squares of the reaches, and for a ratio it is Fieller's limit.
 */
export function project(
  value: (values: Float64Array) => number,
  { centre, down, up, correlations }: Region,
  side: number,
): number {
  const k = centre.length;
  const values = Float64Array.from(centre);
  const base = value(values);
  const gainWith =
    (reachOf: (reach: number) => number): Objective =>
    (point) => {
      for (let j = 0; j < k; j++)
        values[j] = centre[j] + (point[j] && point[j] * reachOf(point[j] > 0 ? up[j] : down[j]));
      return side * (value(values) - base);
    };
  // An open end is looked at by itself: at infinity, or near it if the function is undefined there.
  const gain = gainWith((reach) => (reach < Infinity ? reach : 0));
  const [open, far] = [gainWith((reach) => reach), gainWith((reach) => Math.min(reach, 1e150))];
  const toRim = (slopes: readonly number[]): number[] => {
    const moved = correlations
      ? slopes.map((_, a) => slopes.reduce((sum, slope, b) => sum + slope * correlations[a * k + b], 0))
      : slopes;
    const length = Math.sqrt(moved.reduce((sum, move, j) => sum + move * slopes[j], 0));
    return moved.map((move) => move / length || 0);
  };
  let best = 0;
  const slopes = centre.map((_, j) => {
    const [fall, rise] = [-1, 1].map((sign) => {
      const axis = centre.map((_, other) => sign * Number(other === j));
      const beyond = (sign > 0 ? up : down)[j] < Infinity ? 0 : open(axis) || far(axis) || 0;
      best = Math.max(best, beyond, scan(gain, toRim(axis)));
      return Math.max(0, gain(axis) || 0);
    });
    return rise > fall ? rise : -fall;
  });
  if (k > 1 && best < Infinity && slopes.some(Boolean)) best = Math.max(best, climb(gain, toRim, slopes) || 0);
  return base + side * best;
}
