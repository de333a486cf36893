import {
  checkOptions,
  type Data,
  Distribution,
  iid,
  isRedealError,
  numbersOf,
  type PlainFunction,
  type Statistic,
  type Steps,
} from "@redeal/core";
import { type Job, jobOf, Resampler, Run, replicatePass, takeRows, toStatistic } from "@redeal/core/engine";
import { commonLaws, copyOf, KEY, outcomes } from "./common.js";
import { madeTable, repeats, someCounts } from "./data.js";
import { fastForms, roundingOf } from "./fast-forms.js";
import { largeOffsets } from "./offset.js";
import { type CheckOptions, demand, demandEqual, judge, type Report } from "./report.js";

/** The options of {@link checkStatistic}. */
export interface StatisticCheck extends CheckOptions {
  /** A few dozen rows. Default: positive numbers in whichever columns the statistic reads. */
  readonly data?: Data;
  /** The statistic written as plainly as you can. It gets the numeric columns that the statistic reads, in order. */
  readonly reference?: (...columns: Float64Array[]) => number | ArrayLike<number>;
}

/** The columns that a statistic reads, when offered one, two or three. */
function wantedBy(statistic: Statistic, offered = ["x"]): readonly string[] {
  try {
    return statistic.columns?.(offered) ?? offered;
  } catch (error) {
    if (!isRedealError(error) || offered.length === 3) throw error;
    return wantedBy(statistic, ["x", "y", "z"].slice(0, offered.length + 1));
  }
}

function* drawUntouched(job: Job): Steps<undefined> {
  const resampler = Resampler.open(job);
  const draw = resampler.draw(0);
  const [rows, weights] = [draw.rows().slice(), draw.weights().slice()];
  const pending = resampler.evaluator.evaluate(draw, new Float64Array(resampler.rowWidth));
  if (pending) yield pending;
  demandEqual(draw.rows(), rows, "It changed the rows of its draw, which others read too.");
  demandEqual(draw.weights(), weights, "It changed the weights of its draw, which others read too.");
  return undefined;
}

function* weightsAreRepeats(job: Job): Steps<undefined> {
  const resampler = Resampler.open(job);
  for (let index = 0; index < 3; index++) {
    const weights = someCounts(job.table.n, index);
    const table = takeRows(job.table, repeats(weights));
    const found = yield* resampler.evaluate({ table: job.table, weights });
    const expected = yield* resampler.evaluate({ table });
    demandEqual(found, expected, "Weighted rows give another value than those rows repeated.", roundingOf(expected));
  }
  return undefined;
}

function* traitsHold(job: Job): Steps<string | undefined> {
  const run = yield* Run.open(job, 50);
  const columns = yield* run.pass(replicatePass());
  for (const { name, index, estimate, range, quantile, extreme, proportion } of run.terms) {
    const rounding = roundingOf([estimate]);
    const outside = range && [estimate, ...columns[index]].find((value) => value < range[0] || value > range[1]);
    demand(outside === undefined, `${name} declares the range [${range}], but was ${outside}.`);
    const values = (quantile ?? extreme)?.values;
    if (values) {
      // Any definition of a quantile lies within one rank of any other.
      const position = (quantile?.p ?? Number(extreme?.side === "max")) * (values.length - 1);
      const [order, reach] = [new Distribution(values), quantile ? 1 : 0];
      const [low, high] = [-reach, reach].map((by) => order.quantile((position + by) / (values.length - 1)));
      const holds = estimate >= low - rounding() && estimate <= high + rounding();
      demand(holds, `${name} is ${estimate}, which is not the quantile or extreme of the values that it declares.`);
    }
    if (proportion) {
      demandEqual(
        [estimate],
        [proportion.successes / proportion.trials],
        `${name} is not the proportion it declares.`,
        rounding,
      );
    }
  }
  const declared = run.terms.some((term) => term.range ?? term.quantile ?? term.extreme ?? term.proportion);
  return declared ? undefined : "It declares none that can be checked.";
}

function* matchesReference(job: Job, reference: StatisticCheck["reference"]): Steps<string | undefined> {
  if (!reference) return "No reference was given.";
  const resampler = Resampler.open(job);
  for (let index = 0; index < 5; index++) {
    const weights = index === 0 ? new Float64Array(job.table.n).fill(1) : someCounts(job.table.n, index);
    const table = takeRows(job.table, repeats(weights));
    const given = reference(...job.columns.map((name) => numbersOf(table, name)));
    const expected = typeof given === "number" ? [given] : given;
    const found = yield* resampler.evaluate({ table: job.table, weights });
    demandEqual(found, expected, "It differs from the reference.", roundingOf(expected));
  }
  return undefined;
}

/**
 * Checks a statistic against its contract. Rejects with a {@link ConformanceError} that names each law it breaks.
 *
 * @example
 * ```ts
 * test("gini conforms", () => checkStatistic(gini()));
 * ```
 */
export async function checkStatistic(plugin: Statistic | PlainFunction, options: StatisticCheck = {}): Promise<Report> {
  checkOptions("checkStatistic", options, ["data", "reference", "waive"]);
  const statistic = toStatistic(plugin);
  const { job } = jobOf(options.data ?? madeTable(wantedBy(statistic)), statistic, { scheme: iid() }, KEY);
  const fresh = (): Job => ({ ...job, table: copyOf(job.table) });
  const laws = {
    ...commonLaws(statistic, job.table, (each, table) => outcomes({ ...job, statistic: each, table }, 20), {
      untouched: () => drawUntouched(fresh()),
    }),
    "weights-are-repeats": () => weightsAreRepeats(fresh()),
    "fast-form": () => fastForms(fresh()),
    reference: () => matchesReference(fresh(), options.reference),
    traits: () => traitsHold(fresh()),
    "large-offset": () => largeOffsets(job),
  };
  return judge(statistic.name, laws, options);
}
