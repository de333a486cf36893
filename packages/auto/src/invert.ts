/** A null this many standard errors away stands for infinity. Farther out, rounding would break ties. */
const FAR = 2 ** 16;
/** Squared statistics this close count as equal. */
const TIE = 1e-9;

/** A polynomial of degree 4 or less, from its constant up. */
type Quartic = readonly [number, number, number, number, number];

const heightOf = (c: Quartic, t: number): number => c[0] + t * (c[1] + t * (c[2] + t * (c[3] + t * c[4])));

/** Where a polynomial passes between negative and not, in order. It does so at most once between two of its turns. */
function crossings(c: Quartic, degree: number): number[] {
  const turns = degree > 1 ? crossings([c[1], 2 * c[2], 3 * c[3], 4 * c[4], 0], degree - 1) : [];
  const found: number[] = [];
  for (let k = 0; k <= turns.length; k++) {
    let low = k > 0 ? turns[k - 1] : -FAR;
    let high = k < turns.length ? turns[k] : FAR;
    const negative = heightOf(c, low) < 0;
    if (negative === heightOf(c, high) < 0) continue;
    for (let step = 0; step < 54; step++) {
      const middle = (low + high) / 2;
      if (heightOf(c, middle) < 0 === negative) low = middle;
      else high = middle;
    }
    found.push(low);
  }
  return found;
}

/** For each count k from 0, the largest point that more than k of some intervals hold; 0 if none is larger. */
function farthest(starts: Float64Array, ends: Float64Array): number[] {
  starts.sort();
  ends.sort();
  const reached: number[] = [];
  for (let end = ends.length - 1, start = end; end >= 0 && ends[end] > 0; end--) {
    while (start >= 0 && starts[start] > ends[end]) start--;
    if (start - end + 1 > reached.length) reached.push(ends[end] < FAR ? ends[end] : Infinity);
  }
  return reached;
}

/**
 * Inverts a symmetric bootstrap-t test. At a null that is `s` below the estimate, the data's statistic is s / `error` and a
 * resample's is (n₀ + n₁ s) / √(a + 2 b s + c s²), so a quartic says where that is as large. The p-value need not fall
 * steadily with distance: the result gives the farthest shift to one side whose p-value is over `alpha`.
 */
export function invert(
  [n0, n1, a, b, c]: readonly Float64Array[],
  error: number,
  exact: boolean,
): (side: number, alpha: number) => number {
  const [starts, ends]: number[][] = [[], []];
  for (let r = 0, keep = TIE - 1; r < n0.length; r++) {
    const [level, slope] = [n0[r] / error, n1[r]];
    const excess: Quartic = [
      level * level,
      2 * level * slope,
      slope * slope + (keep * a[r]) / error / error,
      (2 * keep * b[r]) / error,
      keep * c[r],
    ];
    const edges = crossings(excess, 4);
    if (heightOf(excess, -FAR) >= 0) edges.unshift(-FAR);
    for (let k = 0; k < edges.length; k += 2) {
      starts.push(edges[k]);
      ends.push(edges[k + 1] ?? FAR);
    }
  }
  const mirrored = (points: number[]): Float64Array => Float64Array.from(points, (t) => -t);
  const [down, up] = [
    farthest(mirrored(ends), mirrored(starts)),
    farthest(Float64Array.from(starts), Float64Array.from(ends)),
  ];
  // The data counts as one of the resamples, and is the first of all the patterns.
  const own = Number(!exact);
  return (side, alpha) => {
    // A tail such as 1 − 0.975 is not exact.
    const allowed = Math.floor(alpha * (1 + TIE) * (n0.length + own));
    return allowed < 1 ? Infinity : error * ((side > 0 ? up : down)[allowed - own] ?? 0);
  };
}
