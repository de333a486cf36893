import type { Random } from "@redeal/core";
import { Reusable, rescaleInto } from "@redeal/core/engine";
import { fromPartials, generate } from "./autoregression.js";

/** The AIC drops lags that a short series cannot show, so this many are always left uncertain. */
const LEAST_ORDER = 2;
/** The factor on each standard error, for having chosen the order. Set by simulation, on autoregressions of 50 rows. */
const CHOSEN = 1.2;

/** What a series shows of its autoregression. */
export interface Evidence {
  readonly n: number;
  readonly mean: number;
  readonly partials: readonly number[];
  readonly order: number;
  readonly innovations: Float64Array;
}

/**
 * A partial autocorrelation, corrected for its bias toward negative values and toward 0.
 *
 * @see Kendall (1954), "Note on bias in the estimation of autocorrelation", *Biometrika* 41, 403–404, for lag 1.
 */
const unbiased = (partial: number, lag: number, n: number): number => partial + (2 - (lag % 2) + 3 * partial) / n;

/**
 * Generates from autoregressions that the series may have come from. Each draws its partial autocorrelations about the
 * unbiased ones, on the arcsine scale, where their variance is 1 / n, and then its innovations' variance.
 */
export function plausibleSeries({
  n,
  mean,
  partials,
  order,
  innovations,
}: Evidence): (random: Random, rows: number) => Float64Array {
  const edge = 1 - 1 / n;
  const inside = (partial: number): number => Math.max(-edge, Math.min(edge, partial));
  const used = Math.max(LEAST_ORDER, order);
  const angles = partials.slice(0, used).map((partial, j) => Math.asin(inside(unbiased(partial, j + 1, n))));
  const [normals, pool] = [new Float64Array(angles.length + 1), innovations.slice()];
  const made = new Reusable<Float64Array>(Float64Array);
  const degrees = n - order - 1;
  return (random, rows) => {
    random.fill(normals, "normals");
    const drawn = angles.map((angle, j) => {
      const moved = angle + (CHOSEN * normals[j + 1]) / Math.sqrt(n);
      return inside(Math.sin(Math.max(-Math.PI / 2, Math.min(Math.PI / 2, moved))));
    });
    const factor = Math.sqrt(n / degrees) * Math.exp(normals[0] / Math.sqrt(2 * degrees));
    return generate(fromPartials(drawn), rescaleInto(innovations, factor, 0, pool), mean, random, made.sized(rows));
  };
}
