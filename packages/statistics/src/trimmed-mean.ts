import { type Deleter, type Evaluator, type Named, RedealError, type Statistic, show } from "@redeal/core";
import { scaleOf } from "@redeal/core/engine";
import { define, statistic, VALUE } from "./define.js";
import { Lineup } from "./lineup.js";
import { centreLike, squaresAbout, totalOf, weightAmong } from "./numerics.js";
import { type Ordered, orderOf } from "./order.js";
import { trimmedLaw } from "./rank-laws.js";

/** The weight cut from each end. Fractional weights add up to a whole number only within rounding. */
export const cutOf = (share: number, total: number): number => Math.floor(share * Math.round(total));

/** Places whose weight is added up at once, on the way to a cut. */
const STRIDE = 16;

/** The sum of the values at the places from `start` up to `end`, each times its weight. */
function weighedSum({ order, sorted }: Ordered, weights: Float64Array, start: number, end: number): number {
  let total = 0;
  let i = start;
  for (; i + 3 < end; i += 4) {
    const early = weights[order[i]] * sorted[i] + weights[order[i + 1]] * sorted[i + 1];
    total += early + (weights[order[i + 2]] * sorted[i + 2] + weights[order[i + 3]] * sorted[i + 3]);
  }
  for (; i < end; i++) total += weights[order[i]] * sorted[i];
  return total;
}

function deleterOf(lineup: Lineup, share: number, origin: number, scale: number): Deleter {
  const { values } = lineup;
  // Running sums from the middle outward, so that an outlier spoils none but its own.
  const middle = values.length >> 1;
  const running = new Float64Array(values.length + 1);
  for (let i = middle; i < values.length; i++) running[i + 1] = running[i] + values[i];
  for (let i = middle - 1; i >= 0; i--) running[i] = running[i + 1] - values[i];
  return (rows, count, out) => {
    const left = lineup.without(rows, count);
    const cut = cutOf(share, left);
    const [first, last] = [lineup.place(cut), lineup.place(left - cut - 1)];
    let sum = running[last + 1] - running[first];
    for (let i = 0, { gaps } = lineup; i < count; i++) if (gaps[i] > first && gaps[i] < last) sum -= values[gaps[i]];
    out[0] = origin + scale * (sum / (left - 2 * cut));
  };
}

/** The trimmed mean of a column in order. */
export function trimmedEvaluator(
  { order, sorted: raw }: Ordered,
  share: number,
): Evaluator & Required<Pick<Evaluator, "leaveOut">> {
  const n = order.length;
  const origin = raw[n >> 1];
  const scale = scaleOf(Math.max(raw[n - 1] - origin, origin - raw[0]));
  const ordered = { order, sorted: centreLike({ origin, scale }, raw) };
  const { sorted } = ordered;
  // Left by the last evaluation: the places of the ends that are kept, and the total weight, the cut and the sum.
  const [ends, totals] = [new Int32Array(2), new Float64Array(3)];
  return {
    terms: [{ name: "trimmedMean", smooth: true }],
    evaluate(draw, out) {
      const weights = draw.weights();
      const total = totalOf(weights);
      const cut = cutOf(share, total);
      let first = 0;
      let last = n - 1;
      let below = cut;
      let above = cut;
      for (let next = 0; first + STRIDE < last; first += STRIDE, below -= next) {
        next = weightAmong(order, weights, first, first + STRIDE);
        if (next > below) break;
      }
      for (; first < last && weights[order[first]] <= below; first++) below -= weights[order[first]];
      for (let next = 0; last - STRIDE > first; last -= STRIDE, above -= next) {
        next = weightAmong(order, weights, last - STRIDE + 1, last + 1);
        if (next > above) break;
      }
      for (; last > first && weights[order[last]] <= above; last--) above -= weights[order[last]];
      const kept = total - 2 * cut;
      const edges = (weights[order[first]] - below) * sorted[first] + (weights[order[last]] - above) * sorted[last];
      const sum = first === last ? kept * sorted[first] : edges + weighedSum(ordered, weights, first + 1, last);
      out[0] = kept > 0 ? origin + scale * (sum / kept) : Number.NaN;
      ends[0] = first;
      ends[1] = last;
      totals[0] = total;
      totals[1] = cut;
      totals[2] = sum;
    },
    direct: (sample) => trimmedLaw(sample, sorted, cutOf(share, n), origin, scale),
    leaveOut: (draw) => deleterOf(new Lineup(ordered, draw.weights()), share, origin, scale),
    standardErrors(draw, out) {
      const [weights, low, high] = [draw.weights(), sorted[ends[0]], sorted[ends[1]]];
      const { 0: total, 1: cut, 2: sum } = totals;
      let squares = 0;
      for (let i = 0; i < n; i++) squares += weights[order[i]] * Math.max(low, Math.min(high, sorted[i])) ** 2;
      const [kept, winsorised] = [total - 2 * cut, squaresAbout(sum + cut * (low + high), squares, total)];
      out[0] = winsorised === 0 ? 0 : scale * Math.sqrt(winsorised / (kept * (kept - 1)));
    },
  };
}

/** Throws unless the statistic `name` can treat this share of each end as it `does`. */
export function checkShare(name: string, does: string, share: unknown): void {
  if (typeof share === "number" && share >= 0 && share < 0.5) return;
  throw new RedealError(
    "INVALID_OPTION",
    `${name} ${does} each end, at least 0 and below 0.5, but was given ${show(share)}. ` +
      `It comes first, as in ${name}(0.1, "price").`,
  );
}

/**
 * The mean without the lowest and the highest `share` of the rows, each rounded down as in `scipy.stats.trim_mean`.
 *
 * @see Yuen (1974), *Biometrika* 61, for the standard error.
 */
export const trimmedMean = /* @__PURE__ */ statistic(
  { name: "trimmedMean", title: "Trimmed mean", columns: VALUE, parameter: { example: 0.1 } },
  <C extends string>(share: number, column?: C): Statistic<Named<C>> => {
    checkShare("trimmedMean", "cuts a share from", share);
    return define("trimmedMean", [column], (table, { columns }) => trimmedEvaluator(orderOf(table, columns[0]), share));
  },
);
