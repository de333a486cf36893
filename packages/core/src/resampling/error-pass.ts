import { CORE, portable } from "../contracts/recipe.js";
import type { Steps } from "../contracts/steps.js";
import type { Sample } from "../data/sample.js";
import { RedealError } from "../messages/errors.js";
import { Distribution } from "../numbers/distribution.js";
import { DeltaPath } from "./delta.js";
import { generatedErrors } from "./generated-errors.js";
import { GeneratedSums } from "./generated-sums.js";
import { Deletions, toInfluence } from "./jackknife.js";
import { costOf, type Pass, type PassTask } from "./pass.js";
import { Pool } from "./pool.js";
import { type Resampler, statisticFailed } from "./resampler.js";
import { SumsPath } from "./sums-path.js";

/**
 * Where a resample's standard error comes from: the sums form, the statistic's own formula, a jackknife of the
 * resample, or a bootstrap of it.
 */
export type ErrorMethod = "delta" | "supplied" | "jackknife" | "nested";

/** The methods that work for this statistic and scheme, cheapest first. */
export function errorMethods({ evaluator, sampler, sumsPath, route }: Resampler): ErrorMethod[] {
  if (sampler.kind === "weights") return [];
  const methods: ErrorMethod[] = ["jackknife", "nested"];
  if (sumsPath ? DeltaPath.suits(sumsPath) : route instanceof GeneratedSums && route.form.gradient)
    methods.unshift("delta");
  // A supplied formula knows nothing of clusters or blocks.
  if (evaluator.standardErrors && !sampler.sample.units) methods.unshift("supplied");
  return methods;
}

/** Writes each term's standard error in resample `index`, or in the data if that is -1. */
type ErrorWriter = (index: number, out: Float64Array) => Steps<void>;

/** Entry `t` of each of the rows in `rows`. */
function columnOf(rows: Float64Array, width: number, t: number): Float64Array {
  if (width === 1) return rows;
  const column = new Float64Array(rows.length / width);
  for (let i = 0; i < column.length; i++) column[i] = rows[i * width + t];
  return column;
}

function errorWriter(resampler: Resampler, method: ErrorMethod, size: number): ErrorWriter {
  const { width, sampler, evaluator } = resampler;
  const sampleOf = (index: number): Sample => (index < 0 ? sampler.sample : resampler.draw(index).sample());
  if (method === "nested") {
    const rows = new Float64Array(size * width);
    return function* (index, out) {
      yield* (index < 0 ? resampler.under(sampler, -1) : resampler.within(index)).fill(0, size, rows);
      for (let i = 0; i < rows.length; i++) if (!Number.isFinite(rows[i])) rows[i] = Number.NaN;
      for (let t = 0; t < width; t++) out[t] = new Distribution(columnOf(rows, width, t)).sd;
    };
  }
  if (method === "jackknife") {
    const deletions = new Deletions(resampler, size);
    let rows = new Float64Array(0);
    return function* (index, out) {
      const { count, strata } = deletions.of(sampleOf(index), index);
      if (rows.length !== count * width) rows = new Float64Array(count * width);
      yield* deletions.fill(0, count, rows);
      for (let t = 0; t < width; t++) out[t] = toInfluence(columnOf(rows, width, t), strata);
    };
  }
  const own = resampler.newDraw();
  return function* (index, out) {
    const draw = index < 0 ? own.set(sampler.sample, -1, undefined) : resampler.draw(index);
    const reader = !sampler.draw ? evaluator : resampler.evaluatorFor(draw.sample());
    // Replicates that are evaluated one by one have only just been.
    const fresh = index >= 0 && resampler.route === undefined;
    const pending = fresh ? undefined : reader.evaluate(draw, new Float64Array(resampler.rowWidth));
    if (pending) yield pending;
    reader.standardErrors?.(draw, out);
  };
}

/** The standard errors of the estimate, by the method that its resamples use, as a pivot requires. */
export function* errorsOfData(resampler: Resampler, method: ErrorMethod, size: number): Steps<Float64Array> {
  const { width, evaluator, sampler, job } = resampler;
  const out = new Float64Array(2 * width);
  if (method === "delta" && evaluator.sums) {
    const path = sampler.pool ? undefined : resampler.sumsPath;
    const ofSample = path ?? new SumsPath(evaluator.sums, new Pool({ sample: sampler.sample }, job.key), width);
    new DeltaPath(ofSample).fill(0, 1, out, true);
  } else {
    yield* errorWriter(resampler, method, size)(-1, out.subarray(width));
  }
  return out.subarray(width);
}

function openErrors(resampler: Resampler, method: ErrorMethod, size: number): PassTask {
  const { width, rowWidth, sumsPath, evaluator } = resampler;
  const apart = resampler.route?.apart === true;
  const cost = costOf(resampler);
  if (method === "delta" && sumsPath) {
    const delta = new DeltaPath(sumsPath);
    // biome-ignore lint/correctness/useYield: the SIMD path never waits
    const fill = function* (start: number, end: number, out: Float64Array): Steps<void> {
      delta.fill(start, end, out);
    };
    return { width: 2 * width, cost, replicates: true, fill };
  }
  if (method === "delta" && resampler.route instanceof GeneratedSums) return generatedErrors(resampler.route, width);
  const write = errorWriter(resampler, method, size);
  const row = new Float64Array(rowWidth);
  const errors = new Float64Array(width);
  const evaluations = method === "supplied" || (method === "jackknife" && evaluator.leaveOut) ? 2 : size;
  return {
    width: width + rowWidth,
    cost: cost * evaluations,
    replicates: !apart,
    *fill(start, end, out) {
      const drawn = new Float64Array(sumsPath ? (end - start) * width : 0);
      sumsPath?.fill(start, end, drawn);
      for (let index = start; index < end; index++) {
        const at = (index - start) * (width + rowWidth);
        try {
          if (sumsPath) row.set(drawn.subarray((index - start) * width, (index - start + 1) * width));
          else if (apart) row.set(yield* resampler.evaluate(resampler.draw(index).sample(), index));
          else yield* resampler.fill(index, index + 1, row);
          yield* write(index, errors);
        } catch (error) {
          throw statisticFailed(resampler.job.statistic, `on part of resample ${index}`, error);
        }
        out.set(row, at + width);
        out.copyWithin(at, at + width, at + 2 * width);
        out.set(errors, at + width);
      }
    },
  };
}

/** Each resample's terms, then their standard errors, then any tally. @internal */
export function errorPass(method: ErrorMethod, size: number): Pass {
  return portable(CORE, "errorPass", [method, size], {
    name: `standard errors(${method}, ${size})`,
    open(resampler) {
      const methods = errorMethods(resampler);
      if (methods.includes(method)) return openErrors(resampler, method, size);
      const { statistic, scheme } = resampler.job;
      throw new RedealError(
        "UNSUPPORTED",
        `${statistic.name} has no ${method} standard error under the ${scheme.name} scheme. Choose from ${methods.join(", ")}.`,
      );
    },
  });
}
