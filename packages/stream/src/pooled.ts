import { type Evaluator, RedealError, type Sums } from "@redeal/core";
import { scaleOf } from "@redeal/core/engine";

/**
 * A sums form over rows as one over buckets, whose `totals` end with their numbers of rows. With `rows`, every
 * resample is scaled to that many: how many rows a bucket got is chance, and must not make a total look uncertain.
 */
export function overBuckets(form: Sums, totals: readonly Float64Array[], terms: number, rows?: number): Sums {
  const count = form.features.length;
  // The first part set the features' scale, and may have been nothing like the rest.
  const scales = totals.map((total) => scaleOf(total.reduce((most, value) => Math.max(most, Math.abs(value)), 0)));
  const inner = new Float64Array(count);
  const slopes = new Float64Array(terms * (count + 1));
  /** Fills `inner`, and returns its weight. */
  const unpack = (sums: Float64Array): number => {
    const drawn = sums[count] * scales[count];
    const weight = rows ?? drawn;
    for (let j = 0; j < count; j++) inner[j] = sums[j] * scales[j] * (weight / drawn);
    return weight;
  };
  const gradient: Sums["gradient"] = (sums, _buckets, out) => {
    const weight = unpack(sums);
    const factor = weight / (sums[count] * scales[count]);
    form.gradient?.(inner, weight, slopes);
    for (let t = 0, from = 0, at = 0; t < terms; t++, from += count + 1, at += count + 2) {
      let growth = 0;
      for (let j = 0; j < count; j++) {
        out[at + j] = slopes[from + j] * scales[j] * factor;
        growth += slopes[from + j] * inner[j];
      }
      out[at + count] = rows === undefined ? slopes[from + count] * scales[count] : -growth / sums[count];
      out[at + count + 1] = 0;
    }
  };
  return {
    features: totals.map((total, j) => total.map((value) => value / scales[j])),
    combine: (sums, _buckets, out) => form.combine(inner, unpack(sums), out),
    gradient: form.gradient && gradient,
  };
}

/**
 * An evaluator whose replicates were added up as the stream went by: `totals[j][b]` is feature `j` in replicate `b`,
 * and the last is the weight. The estimate and the jackknife still come from the buckets.
 */
export function withReplicates(buckets: Evaluator, form: Sums, totals: readonly Float64Array[]): Evaluator {
  const sums = new Float64Array(form.features.length);
  const weights = totals[sums.length];
  return {
    ...buckets,
    sums: undefined,
    evaluate(draw, out) {
      const { replicate } = draw;
      if (replicate === undefined) return buckets.evaluate(draw, out);
      if (replicate >= weights.length) {
        const remedy = "Read the stream again with more resamples, or use the default weights.";
        throw new RedealError("UNSUPPORTED", `Poisson weights are drawn as the rows go by. ${remedy}`);
      }
      for (let j = 0; j < sums.length; j++) sums[j] = totals[j][replicate];
      form.combine(sums, weights[replicate], out);
    },
  };
}
