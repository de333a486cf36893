import { type Deleter, type Evaluator, type Named, RedealError, type Statistic, show } from "@redeal/core";
import { scaleOf } from "@redeal/core/engine";
import { define, statistic, VALUE } from "./define.js";
import { Lineup } from "./lineup.js";
import { centreLike, squaresAbout } from "./numerics.js";
import { type Ordered, orderOf } from "./order.js";

/** The weight cut from each end. Fractional weights add up to a whole number only within rounding. */
const cutOf = (share: number, total: number): number => Math.floor(share * Math.round(total));

/** Writes the weights in the order of the values, and returns their total. */
function weightsInOrder({ order }: Ordered, weights: Float64Array, out: Float64Array): number {
  let total = 0;
  for (let i = 0; i < order.length; i++) {
    const weight = weights[order[i]];
    out[i] = weight;
    total += weight;
  }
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

function trimmedEvaluator({ order, sorted: raw }: Ordered, share: number): Evaluator {
  const n = order.length;
  const origin = raw[n >> 1];
  const scale = scaleOf(Math.max(raw[n - 1] - origin, origin - raw[0]));
  const ordered = { order, sorted: centreLike({ origin, scale }, raw) };
  const { sorted } = ordered;
  const weights = new Float64Array(n);
  const error = new Float64Array(1);
  return {
    terms: [{ name: "trimmedMean", smooth: true }],
    evaluate(draw, out) {
      const total = weightsInOrder(ordered, draw.weights(), weights);
      const cut = cutOf(share, total);
      let [first, last, below, above] = [0, n - 1, cut, cut];
      for (; first < last && weights[first] <= below; first++) below -= weights[first];
      for (; last > first && weights[last] <= above; last--) above -= weights[last];
      weights[first] -= below;
      weights[last] -= above;
      let sum = 0;
      let squares = 0;
      for (let i = first; i <= last; i++) {
        const weighted = weights[i] * sorted[i];
        sum += weighted;
        squares += weighted * sorted[i];
      }
      const kept = total - 2 * cut;
      out[0] = kept > 0 ? origin + scale * (sum / kept) : Number.NaN;
      const [low, high] = [sorted[first], sorted[last]];
      const winsorised = squaresAbout(sum + cut * (low + high), squares + cut * (low * low + high * high), total);
      error[0] = winsorised === 0 ? 0 : scale * Math.sqrt(winsorised / (kept * (kept - 1)));
    },
    leaveOut: (draw) => deleterOf(new Lineup(ordered, draw.weights()), share, origin, scale),
    standardErrors(_draw, out) {
      out[0] = error[0];
    },
  };
}

/**
 * The mean without the lowest and the highest `share` of the rows, each rounded down as in `scipy.stats.trim_mean`.
 *
 * @see Yuen (1974), *Biometrika* 61, for the standard error.
 */
export const trimmedMean = /* @__PURE__ */ statistic(
  { name: "trimmedMean", title: "Trimmed mean", columns: VALUE, parameter: { example: 0.1 } },
  <C extends string>(share: number, column?: C): Statistic<Named<C>> => {
    if (!(typeof share === "number" && share >= 0 && share < 0.5)) {
      throw new RedealError(
        "INVALID_OPTION",
        `trimmedMean cuts a share from each end, at least 0 and below 0.5, but was given ${show(share)}. ` +
          'It comes first, as in trimmedMean(0.1, "price").',
      );
    }
    return define("trimmedMean", [column], (table, { columns }) => trimmedEvaluator(orderOf(table, columns[0]), share));
  },
);
