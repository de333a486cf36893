import { portable, Random, type Steps, type Sums, unitCount } from "@redeal/core";
import { type Pass, unitTotals } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import { OBSERVED, type Relabelling, relabellings } from "./relabel.js";

/** One stratum of picks, with the features that vary among its choices. The others always add the same amount. */
interface Layer {
  readonly start: number;
  readonly end: number;
  readonly varying: readonly { readonly slot: number; readonly values: Float64Array }[];
}

/** The strata, given each version's total of each feature. What does not vary is added to `constant`. */
function layersOf({ strata, choices }: Relabelling, columns: readonly Float64Array[], constant: Float64Array): Layer[] {
  return choices.map(([first, last], h) => {
    const [start, end] = [strata[h], strata[h + 1]];
    const varying = columns.flatMap((values, slot) => {
      if (values.subarray(first, last).some((value) => value !== values[first])) return [{ slot, values }];
      constant[slot] += (end - start) * values[first];
      return [];
    });
    return { start, end, varying };
  });
}

function addTotals({ start, end, varying }: Layer, picks: Int32Array, totals: Float64Array): void {
  for (const { slot, values } of varying) {
    let total = 0;
    for (let i = start; i < end; i++) total += values[picks[i]];
    totals[slot] += total;
  }
}

/** The delta-method standard error among the picked units, from one term's gradient. `influence` is scratch. */
function deltaError(
  layers: readonly Layer[],
  picks: Int32Array,
  slopes: Float64Array,
  influence: Float64Array,
): number {
  // Squares in the data's units could overflow or vanish.
  let scale = 0;
  for (let j = 0; j < slopes.length; j++) scale += Math.abs(slopes[j]);
  if (scale === 0) return 0;
  influence.fill(0);
  let variance = 0;
  for (const { start, end, varying } of layers) {
    for (const { slot, values } of varying) {
      for (let i = start, slope = slopes[slot] / scale; i < end; i++) influence[i] += slope * values[picks[i]];
    }
    let total = 0;
    let squares = 0;
    for (let i = start, origin = influence[start]; i < end; i++) {
      const distance = influence[i] - origin;
      total += distance;
      squares += distance * distance;
    }
    const m = end - start;
    variance += (Math.max(0, squares - (total * total) / m) * m) / (m - 1);
  }
  return scale * Math.sqrt(variance);
}

/**
 * For each relabelling, the terms of a sums statistic and then, if `studentize`, their standard errors. It costs
 * O(units) however many rows they hold.
 * @internal
 */
export function relabelledSums(studentize: boolean): Pass {
  return portable(ORIGIN, "relabelledSums", [studentize], {
    name: `permutations(${studentize})`,
    open({ sampler, evaluator, width, job }) {
      const labels = relabellings.get(sampler) as Relabelling;
      const form = evaluator.sums as Sums;
      const size = form.features.length + 1;
      const [totals, values, gradient] = [size, width, width * size].map((length) => new Float64Array(length));
      const [constant, influence] = [new Float64Array(size), new Float64Array(unitCount(sampler.sample))];
      const columns = [...form.features, undefined].map((feature) => unitTotals(labels.versions, feature));
      const layers = layersOf(labels, columns, constant);
      const sums = totals.subarray(0, -1);
      const slopes = Array.from(values, (_, t) => gradient.subarray(t * size, (t + 1) * size));
      const random = new Random(job.key);
      return {
        width: 2 * width,
        cost: influence.length,
        // biome-ignore lint/correctness/useYield: sums never wait
        *fill(start, end, out): Steps<void> {
          for (let index = start, at = 0; index < end; index++, at += 2 * width) {
            const picks = labels.pick(index < OBSERVED ? undefined : random.restart(index));
            totals.set(constant);
            for (const layer of layers) addTotals(layer, picks, totals);
            form.combine(sums, totals[size - 1], values);
            out.set(values, at);
            if (!studentize) continue;
            form.gradient?.(sums, totals[size - 1], gradient);
            for (let t = 0; t < width; t++) out[at + width + t] = deltaError(layers, picks, slopes[t], influence);
          }
        },
      };
    },
  });
}
