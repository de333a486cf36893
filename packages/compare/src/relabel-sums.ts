import { type Pass, portable, Random, type Sampler, type Steps, type Sums, unitCount, unitTotals } from "@redeal/core";
import { ORIGIN } from "./origin.js";
import { OBSERVED, type Relabelling } from "./relabel.js";

/** For each version of each unit in turn: its total of each feature, and then its number of rows. */
function byVersion({ versions }: Relabelling, { features }: Sums): Float64Array {
  const size = features.length + 1;
  const matrix = new Float64Array(unitCount(versions) * size);
  for (let j = 0; j < size; j++) {
    const totals = unitTotals(versions, features[j]);
    for (let u = 0; u < totals.length; u++) matrix[u * size + j] = totals[u];
  }
  return matrix;
}

/** The delta-method standard error among the picked units, for one term's gradient, which it rescales. */
function deltaError(matrix: Float64Array, picks: Int32Array, strata: Int32Array, slopes: Float64Array): number {
  const size = slopes.length;
  // Squares in the data's units could overflow or vanish.
  let scale = 0;
  for (let j = 0; j < size; j++) scale += Math.abs(slopes[j]);
  if (scale === 0) return 0;
  for (let j = 0; j < size; j++) slopes[j] /= scale;
  let variance = 0;
  for (let h = 0; h + 1 < strata.length; h++) {
    const m = strata[h + 1] - strata[h];
    let total = 0;
    let squares = 0;
    let origin = 0;
    for (let i = strata[h]; i < strata[h + 1]; i++) {
      let influence = 0;
      for (let j = 0, at = picks[i] * size; j < size; j++) influence += slopes[j] * matrix[at + j];
      if (i === strata[h]) origin = influence;
      total += influence - origin;
      squares += (influence - origin) * (influence - origin);
    }
    if (m > 1) variance += (Math.max(0, squares - (total * total) / m) * m) / (m - 1);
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
      const { labels } = sampler as Sampler & { labels: Relabelling };
      const form = evaluator.sums as Sums;
      const matrix = byVersion(labels, form);
      const size = form.features.length + 1;
      const [totals, values, gradient] = [size, width, width * size].map((length) => new Float64Array(length));
      const sums = totals.subarray(0, -1);
      const slopes = Array.from(values, (_, t) => gradient.subarray(t * size, (t + 1) * size));
      const random = new Random(job.key);
      return {
        width: 2 * width,
        cost: unitCount(sampler.sample),
        // biome-ignore lint/correctness/useYield: sums never wait
        *fill(start, end, out): Steps<void> {
          for (let index = start, at = 0; index < end; index++, at += 2 * width) {
            const picks = labels.pick(index < OBSERVED ? undefined : random.restart(index));
            for (let j = 0; j < size; j++) {
              let total = 0;
              for (let i = 0; i < picks.length; i++) total += matrix[picks[i] * size + j];
              totals[j] = total;
            }
            form.combine(sums, totals[size - 1], values);
            out.set(values, at);
            if (!studentize) continue;
            form.gradient?.(sums, totals[size - 1], gradient);
            for (let t = 0; t < width; t++) out[at + width + t] = deltaError(matrix, picks, labels.strata, slopes[t]);
          }
        },
      };
    },
  });
}
