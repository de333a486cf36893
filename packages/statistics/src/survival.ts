import { type Evaluator, type Named, RedealError, type Statistic, show, type Table, type Term } from "@redeal/core";
import { baseWeights, rankedDraws } from "@redeal/core/engine";
import { betaProduct } from "@redeal/nonsmooth";
import { define, statistic } from "./define.js";
import { checkEventLabel, type FollowUp, followUpOf } from "./follow-up.js";
import { KaplanMeier } from "./kaplan-meier.js";
import { type Label, labelOption } from "./labels.js";
import { NON_NEGATIVE } from "./numerics.js";
import { oneOutEvaluator } from "./one-out.js";
import { suits } from "./rank-laws.js";

/** The options of {@link survival} and {@link survivalMedian}. */
export interface SurvivalOptions {
  /** The value that marks an event; any other is censored. Default: 1, `true` or "yes", beside 0, `false` or "no". */
  readonly positive?: Label;
}

const TAKES = { columns: { time: "number", event: "class" }, options: ["positive"] } as const;

/** Refuses what lies past the end of the follow-up, unless the curve has ended there at 0. */
function checkReached(table: Table, followUp: FollowUp, curve: KaplanMeier, at: number | undefined): void {
  const weights = baseWeights(table);
  const last = followUp.times[followUp.order.findLastIndex((row) => weights[row] > 0)];
  if (last === undefined || (at !== undefined && at <= last)) return;
  const totals = curve.totalsOf(weights);
  if (at === undefined ? curve.of(totals) < Infinity : curve.of(totals) === 0) return;
  const height = Number(new KaplanMeier(followUp, last).of(totals).toPrecision(4));
  const [problem, bound] =
    at === undefined
      ? ["The median survival is not reached", `its estimate is later than ${last}, though the true one may be earlier`]
      : [`The survival at ${at} is not known`, `its estimate is at most ${height}`];
  throw new RedealError("UNDEFINED_ESTIMATE", [
    `${problem}: follow-up ends at ${last} with the curve at ${height}, so ${bound}. For an interval, use `,
    [{ plugin: "survival" }, ` at a time up to ${last}.`],
  ]);
}

function defineSurvival(
  name: string,
  at: number | undefined,
  columns: (string | undefined)[],
  positive?: Label,
): Statistic {
  const traits: Term =
    at === undefined
      ? { name, smooth: false, range: NON_NEGATIVE }
      : { name: `${name}(${at})`, smooth: true, range: [0, 1] };
  const intervals = [betaProduct()];
  return define(name, columns, (data, context) => {
    const on = (table: Table): Evaluator => {
      const followUp = followUpOf(name, table, context.columns, positive);
      const curve = new KaplanMeier(followUp, at);
      if (table === data) {
        if (positive !== undefined) checkEventLabel(positive, followUp.events, context);
        checkReached(table, followUp, curve, at);
      }
      const oneOut = {
        compute: (weights: Float64Array): number => curve.of(curve.totalsOf(weights)),
        without: (weights: Float64Array): ((row: number) => number) => curve.without(curve.totalsOf(weights)),
      };
      return {
        ...oneOutEvaluator({ ...traits, intervals, survival: { ...followUp, at } }, oneOut, context),
        on,
        alike: () => curve.kinds(),
        directCost: table.n,
        direct(sample) {
          if (!suits(sample, 2 * curve.steps + 1)) return undefined;
          const draw = rankedDraws(table.n, new Int32Array(0));
          return (random, out) => {
            const kernels = draw(random);
            kernels.accumulate(table.n);
            out[0] = curve.of(kernels.totals);
          };
        },
      };
    };
    return on(data);
  });
}

/**
 * The Kaplan–Meier estimate of the share that has had no event by the time `at`, from times that may be censored.
 *
 * @remarks An event at that very time counts. A time past the last follow-up throws `UNDEFINED_ESTIMATE`, unless the curve
 * has fallen to 0. A resample whose follow-up ends sooner keeps its last height.
 */
export const survival = /* @__PURE__ */ statistic(
  { name: "survival", title: "Survival at a time", parameter: { example: 365 }, ...TAKES },
  <C extends string>(at: number, time?: C, event?: C, options: SurvivalOptions = {}): Statistic<Named<C>> => {
    if (typeof at === "number" && at >= 0 && at < Infinity)
      return defineSurvival("survival", at, [time, event], labelOption(options, "positive"));
    throw new RedealError("INVALID_OPTION", [
      `The time of survival must be a number from 0 up, in the units of the data, but was ${show(at)}.`,
      { forPrograms: ' It comes first, as in survival(365, "days", "died").' },
    ]);
  },
);

/**
 * The time at which the Kaplan–Meier curve falls to a half, as R's `survfit` prints it. Where the curve rests on a half,
 * it is midway to the next event.
 *
 * @remarks If the curve stays above a half, it throws `UNDEFINED_ESTIMATE` with the time that the estimate must exceed. In a
 * resample it is then infinite, and counts toward the upper end.
 */
export const survivalMedian = /* @__PURE__ */ statistic(
  { name: "survivalMedian", title: "Median survival", ...TAKES },
  <C extends string>(time?: C, event?: C, options: SurvivalOptions = {}): Statistic<Named<C>> =>
    defineSurvival("survivalMedian", undefined, [time, event], labelOption(options, "positive")),
);
