/** Greenwood's intervals on the log-log scale, as from R's `survfit(conf.type = "log-log")`. Times are x, and events y. */
import type { Columns } from "../populations.js";
import { type Bounds, Z } from "./basics.js";

/** The interval of the curve at each event. The times are taken to differ, unless they are censored. */
function bands({ x, y }: Columns): { time: number; bounds: Bounds }[] {
  const order = [...x.keys()].sort((a, b) => x[a] - x[b]);
  let [height, variance] = [1, 0];
  return order.flatMap((row, i) => {
    if (y[row] === 0) return [];
    const atRisk = order.length - i;
    height *= 1 - 1 / atRisk;
    variance += 1 / (atRisk * (atRisk - 1));
    const power = Math.exp((Z * Math.sqrt(variance)) / -Math.log(height));
    return { time: x[row], bounds: height > 0 ? [height ** power, height ** (1 / power)] : [0, Number.NaN] };
  });
}

export function greenwood(data: Columns, at: number): Bounds {
  const [lower, upper] = bands(data).findLast(({ time }) => time <= at)?.bounds ?? [1, 1];
  return [lower, upper || 0];
}

/** Brookmeyer and Crowley (1982): where those bands fall to a half. */
export function greenwoodMedian(data: Columns): Bounds {
  const all = bands(data);
  const [lower, upper] = [0, 1].map((end) => all.find(({ bounds }) => bounds[end] <= 0.5)?.time);
  return [lower ?? 0, upper ?? Infinity];
}
