// An interval that measures each replicate's error needs the truth that the resamples were drawn from. For resamples of the
// data that is the estimate. A fitted model has its own: the exponential's standard deviation is the data's mean.

import { CORE, portable } from "../contracts/recipe.js";
import { derivedAt } from "../contracts/statistic.js";
import type { Steps } from "../contracts/steps.js";
import { inRange } from "../contracts/traits.js";
import { rowsOf } from "../data/sample.js";
import { stackTables } from "../data/stack.js";
import { takeRows } from "../data/table.js";
import { Distribution } from "../numbers/distribution.js";
import type { Pass } from "../resampling/pass.js";
import type { RunTerm } from "../resampling/run.js";
import { replicates } from "./needs.js";

/** So many resamples, joined, are one sample that is long enough to show a model's truth. */
export const PIECES = 16;
/** Each long sample is set against its own pieces, which cancels their luck, so few are needed. */
const LONG_SAMPLES = 24;
/** The estimate stands unless the model's value is this many of its Monte Carlo errors away. */
const DISTINCT = 4;

/** Whether resamples come from a model that is not the statistic's own. */
export const isModelled = ({ run }: RunTerm): boolean => run.design.generated && !run.resampler.job.statistic.model;

/** Whether pieces have `missed` their wholes by so much of their `spread` that the term depends on the length, as a total does. */
export const goesByLength = (missed: Distribution, spread: number): boolean =>
  !(missed.size > 1 && Math.hypot(missed.mean, missed.sd) < 2 * spread);

/** The terms on each of the first `count` runs of resamples, joined. @internal */
export function joinedPass(count: number): Pass {
  return portable(CORE, "joinedPass", [count], {
    name: `joined resamples(${count})`,
    open: (resampler) => ({
      width: resampler.width,
      rows: count,
      cost: PIECES * resampler.job.table.n,
      *fill(start, end, out) {
        for (let row = start; row < end; row++) {
          const pieces = Array.from({ length: PIECES }, (_, k) => {
            const sample = resampler.draw(row * PIECES + k).sample();
            return takeRows(sample.table, rowsOf(sample));
          });
          const at = (row - start) * resampler.width;
          try {
            out.set(yield* resampler.evaluate({ table: stackTables(pieces) }, row), at);
          } catch {
            // It worked on every piece, so it only needs the data's own length.
            out.fill(Number.NaN, at, at + resampler.width);
          }
        }
      },
    }),
  } satisfies Pass);
}

/** How far a term's replicates centre from its truth, and the Monte Carlo error of that. */
function* biasOf(term: RunTerm, { values, sd }: Distribution): Steps<[bias: number, error: number]> {
  const count = Math.min(LONG_SAMPLES, Math.floor(values.length / PIECES));
  if (term.mean || count < 2) return [0, 0];
  const wholes = (yield* term.run.pass(joinedPass(count)))[term.index];
  const missed = new Distribution(
    wholes.map((whole, row) => new Distribution(values.subarray(row * PIECES, (row + 1) * PIECES)).mean - whole),
  );
  // Bias falls as 1 / n, so a long sample keeps one part of it.
  const whole = PIECES / (PIECES - 1);
  return goesByLength(missed, sd) ? [0, 0] : [whole * missed.mean, (whole * missed.sd) / Math.sqrt(missed.size)];
}

/**
 * The term's true value where its resamples come from: the estimate, or its value under a scheme's fitted model.
 *
 * @see Davison & Hinkley (1997), *Bootstrap Methods and Their Application*, §2.2.
 */
export function* resampledTruth(term: RunTerm): Steps<number> {
  if (!isModelled(term)) return term.estimate;
  const { run, derived, estimate } = term;
  if (term.alone) return yield* resampledTruth(yield* run.alone(term));
  if (derived) {
    const { from, output } = derived;
    const truths = new Float64Array(from.parents.length);
    for (const [j, parent] of from.parents.entries()) truths[j] = yield* resampledTruth(run.all[parent]);
    const truth = derivedAt(from, truths, new Float64Array(from.outputs))[output];
    return Number.isFinite(truth) ? truth : estimate;
  }
  const distribution = yield* replicates(term);
  const [bias, error] = yield* biasOf(term, distribution);
  const truth = inRange(term, distribution.mean - bias);
  const noise = Math.hypot(error, distribution.sd / Math.sqrt(distribution.size));
  return Math.abs(truth - estimate) > DISTINCT * noise + distribution.tolerance(estimate) ? truth : estimate;
}
