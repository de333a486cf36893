import { errorMethods, type Limits, type Run, type RunTerm, type Steps, standardErrors } from "@redeal/core";
import { expandedBca } from "./expanded.js";
import { guardedT } from "./guarded.js";
import { type Shape, shapeOf } from "./shape.js";

/** From this many units a stratum, with this many degrees of freedom in the tails, BCa covers as well as the bootstrap-t. */
const LARGE = { units: 50, tailDf: 50, df: 30 };
/** A jackknife of every resample is affordable for this few units, or for that many if they hold few rows. */
const JACKKNIFE = { always: 20, units: 100, rows: 1000 };

function affordsJackknife({ design, resampler }: Run): boolean {
  const { evaluator, job } = resampler;
  if (evaluator.tally) return false;
  if (design.units <= JACKKNIFE.always) return true;
  return !evaluator.sums && design.units <= JACKKNIFE.units && job.table.n <= JACKKNIFE.rows;
}

/** Why the bootstrap-t is not used, if it is not. */
function obstacle({ run, classes }: RunTerm, shape: Shape): string | undefined {
  const [method] = errorMethods(run.resampler);
  if (!method) return "the scheme's resamples have no standard errors";
  if (shape.standardError === 0) return "no single unit moves it";
  const { units, strata } = run.design;
  // A resample of two units has a standard error of 0 just when it has moved, which spoils the pivot.
  if (strata > 3 && units < 3 * strata) return "the strata are too small for standard errors within them";
  // However many rows there are, one small group or class can carry the variance.
  const spread = (strata === 1 && !classes) || shape.df >= LARGE.df;
  if (units >= LARGE.units * strata && shape.tailDf >= LARGE.tailDf && spread)
    return "the sample is large for its tails";
  if (method === "jackknife" && !affordsJackknife(run)) return "a standard error for each resample would be slow";
  return undefined;
}

/** The interval for a term that changes smoothly with each unit's weight. `because` says how that is known. */
export function* smoothLimits(term: RunTerm, because: string): Steps<Limits> {
  const shape = yield* shapeOf(term);
  let why = obstacle(term, shape);
  if (why === undefined) {
    const errors = yield* standardErrors()(term);
    if (errors.ofEstimate > 0 && errors.ofEstimate < Infinity) {
      const reason = `${because}, so this is a bootstrap-t with ${errors.method} standard errors, guarded for small samples.`;
      return { ...guardedT(term, errors, shape), reason };
    }
    why = `its ${errors.method} standard error is 0 or undefined`;
  }
  return {
    ...(yield* expandedBca(term, shape)),
    reason: `${because} and ${why}, so this is BCa, widened as Student's t is.`,
  };
}
