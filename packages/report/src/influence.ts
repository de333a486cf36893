import { Distribution, jackknife, RedealError, type RunTerm, type Steps, type Text, unitCount } from "@redeal/core";
import { type Behind, MOST_DELETIONS, ownTerm, rowCount, unitLabel, writeRows } from "@redeal/core/engine";

/** How many units are followed through the resamples. */
const MOST_UNITS = 10;
/** A replay visits every row, so it stops after this many visits, though not before so many resamples. */
const [MOST_VISITS, FEWEST_REPLAYS] = [2e8, 999];
/** With fewer replicates than this, their tails say nothing. */
const FEWEST_VALUES = 40;

/** What leads from a live result to its runs. A stored one has none. */
export const behindOf = (result: object): ((name: string) => Behind) | undefined =>
  (result as { behind?: (name: string) => Behind }).behind;

/** The replicates of the resamples that did not draw a unit. */
export interface Without {
  readonly label: Text;
  /** The unit's share of the jackknife variance. */
  readonly share: number;
  readonly replicates: Distribution;
}

/** The jackknife after the bootstrap, for the units that matter most. */
export interface Influence {
  readonly all: Distribution;
  readonly units: readonly Without[];
  /** How many resamples were replayed. */
  readonly replayed: number;
  /** The units without which the term is undefined, which cannot be ranked. */
  readonly undefinedWithout: number;
}

const refusal = (cause: Text): RedealError => new RedealError("NO_PLOT", ["There is no influence plot here: ", cause]);

/** Refuses a scheme whose resamples do not each hold a unit or leave it out. */
function checkDrawsUnits({ run: { design, resampler } }: RunTerm): void {
  const [scheme, remedy] = [`the ${resampler.job.scheme.name} scheme`, "It needs one that draws rows or clusters."];
  if (resampler.sampler.details?.buckets) throw refusal("a stream keeps no rows. Read the data whole.");
  if (design.generated) throw refusal(`${scheme} makes new data from a model, and leaves no row out. ${remedy}`);
  if (design.reweighted) throw refusal(`${scheme} reweights the rows, and does not draw them. ${remedy}`);
  if (design.serial) throw refusal(`${scheme} draws stretches of a series, which overlap. ${remedy}`);
}

/** The few positions with the largest sizes, largest first, in one pass. */
function largestOf(values: Float64Array, eligible: (at: number) => boolean): number[] {
  const top: number[] = [];
  for (let at = 0; at < values.length; at++) {
    const size = Math.abs(values[at]);
    if ((top.length === MOST_UNITS && size <= Math.abs(values[top[MOST_UNITS - 1]])) || !eligible(at)) continue;
    top.splice(top.findLastIndex((other) => Math.abs(values[other]) >= size) + 1, 0, at);
    top.length = Math.min(top.length, MOST_UNITS);
  }
  return top;
}

/**
 * The resamples that happen to lack a unit are a bootstrap of the data without it. The jackknife picks the units, and the
 * resamples are drawn again from the seed, one at a time, so memory does not grow with rows × resamples.
 *
 * @see Efron (1992), "Jackknife-after-bootstrap standard errors and influence functions", *JRSS B* 54, 83–127.
 */
export function* influenceOn({ term: given, base }: Behind): Steps<Influence> {
  const term = yield* ownTerm(given);
  checkDrawsUnits(term);
  const { run, index } = term;
  const { resampler } = run;
  const { sample } = resampler.sampler;
  const { influence, failed, standardError } = yield* jackknife(term);
  if (influence.length !== unitCount(sample)) {
    throw refusal(
      `this statistic must be computed afresh without each unit, which is done for up to ${MOST_DELETIONS} of them. Use fewer rows, or clusters.`,
    );
  }
  const units = largestOf(influence, (unit) => rowCount(sample, unit, unit + 1) > 0);
  const firstRows = units.map((unit) => {
    const rows = new Int32Array(rowCount(sample, unit, unit + 1));
    writeRows(sample, unit, unit + 1, rows);
    return rows[0];
  });

  const replayed = Math.min(run.resamples, Math.max(FEWEST_REPLAYS, Math.floor(MOST_VISITS / sample.table.n)));
  // Some replicates come straight from their law, or from each group's own run, and belong to no draw.
  const known = resampler.evaluator.apart || resampler.route?.apart ? undefined : yield* run.replicates(index);
  const [all, lacking] = [new Float64Array(replayed), units.map((): number[] => [])];
  for (let i = 0; i < replayed; i++) {
    const draw = resampler.draw(i);
    const weights = draw.weights();
    const absent = firstRows.map((row) => weights[row] === 0);
    const value = known ? known[i] : (yield* resampler.evaluate(draw.sample(), i))[index];
    all[i] = base ? base ** value : value;
    for (const [k, values] of lacking.entries()) if (absent[k]) values.push(all[i]);
  }

  const squares = influence.reduce((sum, value) => sum + (value / standardError) ** 2, 0);
  const followed = units.map((unit, k) => ({
    label: unitLabel(resampler.sampler, unit),
    share: (influence[unit] / standardError) ** 2 / squares || 0,
    replicates: new Distribution(Float64Array.from(lacking[k])),
  }));
  const enough = followed.filter(({ replicates }) => replicates.size >= FEWEST_VALUES);
  if (enough.length === 0)
    throw refusal(["too few resamples leave any one unit out. Raise ", { option: "resamples" }, "."]);
  return { all: new Distribution(all), units: enough, replayed, undefinedWithout: failed };
}
