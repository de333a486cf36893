import { portable, type Steps, type Table } from "@redeal/core";
import { childKey, type Pass, PIECES, Random, type Resampler, sumOf } from "@redeal/core/engine";
import { ORIGIN } from "./origin.js";

/** The child of a job's key for these draws. Core's own are the first few. */
const PURPOSE = 16;

function stretchOf({ columns }: Table, start: number, n: number): Table {
  const cut = [...columns].map(
    ([name, column]) => [name, (column as Float64Array).subarray(start, start + n)] as const,
  );
  return { n, columns: new Map(cut) };
}

/** Writes the terms on each piece of `whole`, and then on all of it. */
function writerOf(resampler: Resampler): (whole: Table, index: number, out: Float64Array) => Steps<void> {
  const { width, evaluator, job } = resampler;
  const [{ n }, { sums }] = [job.table, evaluator];
  const [totals, part, row] = [sums?.features.length ?? 0, sums?.features.length ?? 0, width].map(
    (length) => new Float64Array(length),
  );
  return function* (whole, index, out) {
    const features = sums?.featuresOf?.(whole);
    if (sums && features) {
      totals.fill(0);
      for (let k = 0; k <= PIECES; k++) {
        for (let j = 0; k < PIECES && j < part.length; j++) {
          part[j] = sumOf(features[j], k * n, (k + 1) * n);
          totals[j] += part[j];
        }
        sums.combine(k < PIECES ? part : totals, k < PIECES ? n : whole.n, row);
        out.set(row, k * width);
      }
      return;
    }
    for (let k = 0; k < PIECES; k++)
      out.set(yield* resampler.evaluate({ table: stretchOf(whole, k * n, n) }, index * PIECES + k), k * width);
    try {
      out.set(yield* resampler.evaluate({ table: whole }, index), PIECES * width);
    } catch {
      // It worked on every piece, so it only needs the data's own length.
      out.fill(Number.NaN, PIECES * width);
    }
  };
}

/** For each of so many plausible models, the terms on each of its resamples and then on them all. @internal */
export function modelPass(models: number): Pass {
  return portable(ORIGIN, "modelPass", [models], {
    name: `plausible models(${models})`,
    open(resampler) {
      const { job, sampler } = resampler;
      const [width, write] = [(PIECES + 1) * resampler.width, writerOf(resampler)];
      const random = new Random(childKey(job.key, PURPOSE));
      return {
        width,
        rows: models,
        cost: 2 * PIECES * job.table.n,
        *fill(start, end, out) {
          for (let index = start, at = 0; index < end; index++, at += width) {
            const whole = sampler.plausible?.(random.restart(index), PIECES * job.table.n) as Table;
            try {
              yield* write(whole, index, out.subarray(at, at + width));
            } catch {
              // It worked under the fitted model, so this one only strays from its domain.
              out.fill(Number.NaN, at, at + width);
            }
          }
        },
      };
    },
  });
}
