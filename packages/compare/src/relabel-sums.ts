import { portable, Random, type Steps, type Sums, unitCount } from "@redeal/core";
import { type Pass, unitTotals } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";
import type { Relabeller, Relabelling } from "./relabel.js";

/** One stratum of picks, with the features that vary among its choices. The others always add the same amount. */
interface Layer {
  readonly start: number;
  readonly end: number;
  readonly varying: readonly { readonly slot: number; readonly values: Float64Array }[];
  readonly constant: Float64Array;
}

/** The strata, given each version's total of each feature. */
function layersOf({ strata, choices }: Relabelling, columns: readonly Float64Array[]): Layer[] {
  return choices.map(([first, last], h) => {
    const [start, end, constant] = [strata[h], strata[h + 1], new Float64Array(columns.length)];
    const varying = columns.flatMap((column, slot) => {
      const values = column.subarray(first, last);
      if (values.some((value) => value !== values[0])) return [{ slot, values }];
      constant[slot] = (end - start) * values[0];
      return [];
    });
    return { start, end, varying, constant };
  });
}

function addTotals({ start, end, varying, constant }: Layer, picks: Int32Array, totals: Float64Array): void {
  for (let slot = 0; slot < totals.length; slot++) totals[slot] += constant[slot];
  for (let k = 0; k < varying.length; k++) {
    const { slot, values } = varying[k];
    let total = 0;
    for (let i = start; i < end; i++) total += values[picks[i]];
    totals[slot] += total;
  }
}

/** The sum of squares about their mean of the `values` at some picks. */
function squaresAt(values: Float64Array, picks: Int32Array, start: number, end: number): number {
  let total = 0;
  let squares = 0;
  for (let i = start, origin = values[picks[start]]; i < end; i++) {
    const distance = values[picks[i]] - origin;
    total += distance;
    squares += distance * distance;
  }
  return Math.max(0, squares - (total * total) / (end - start));
}

/** The delta-method standard error among the picked units, from one term's gradient. `influence`, by version, is scratch. */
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
  let variance = 0;
  for (let h = 0; h < layers.length; h++) {
    const { start, end, varying } = layers[h];
    let squares = 0;
    if (varying.length === 1) {
      squares = (slopes[varying[0].slot] / scale) ** 2 * squaresAt(varying[0].values, picks, start, end);
    } else if (varying.length > 1) {
      for (let i = start; i < end; i++) influence[picks[i]] = 0;
      for (const { slot, values } of varying) {
        for (let i = start, slope = slopes[slot] / scale; i < end; i++) influence[picks[i]] += slope * values[picks[i]];
      }
      squares = squaresAt(influence, picks, start, end);
    }
    variance += (squares * (end - start)) / (end - start - 1);
  }
  return scale * Math.sqrt(variance);
}

/**
 * For each relabelling, the terms of a sums statistic and then, if `studentize`, their standard errors. With `each`, it
 * is computed on each group in turn, and not on all the picks. It costs O(units) however many rows they hold.
 * @internal
 */
export function relabelledSums(studentize: boolean, each: boolean): Pass {
  return portable(ORIGIN, "relabelledSums", [studentize, each], {
    name: `permutations(${studentize}, ${each})`,
    open({ sampler, evaluator, width, job }) {
      const { labels } = sampler as Relabeller;
      const form = evaluator.sums as Sums;
      const size = form.features.length + 1;
      const [totals, values, gradient] = [size, width, width * size].map((length) => new Float64Array(length));
      const columns = [...form.features, undefined].map((feature) => unitTotals(labels.versions, feature));
      const [layers, influence] = [layersOf(labels, columns), new Float64Array(columns[0].length)];
      const sets = each ? layers.map((layer) => [layer]) : [layers];
      const [sums, all] = [totals.subarray(0, -1), sets.length * width];
      const slopes = Array.from(values, (_, t) => gradient.subarray(t * size, (t + 1) * size));
      const [random, stride] = [new Random(job.key), studentize ? 2 * all : all];
      const write = (own: readonly Layer[], picks: Int32Array, out: Float64Array, at: number): void => {
        for (let slot = 0; slot < size; slot++) totals[slot] = 0;
        for (let h = 0; h < own.length; h++) addTotals(own[h], picks, totals);
        form.combine(sums, totals[size - 1], values);
        for (let t = 0; t < width; t++) out[at + t] = values[t];
        if (!studentize) return;
        form.gradient?.(sums, totals[size - 1], gradient);
        for (let t = 0; t < width; t++) out[at + all + t] = deltaError(own, picks, slopes[t], influence);
      };
      return {
        width: stride,
        cost: unitCount(sampler.sample),
        // biome-ignore lint/correctness/useYield: sums never wait
        *fill(start, end, out): Steps<void> {
          for (let index = start, at = 0; index < end; index++, at += stride) {
            const picks = labels.pick(index, random.restart(index));
            for (let g = 0; g < sets.length; g++) write(sets[g], picks, out, at + g * width);
          }
        },
      };
    },
  });
}
