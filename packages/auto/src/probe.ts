import { columnOf, Distribution, jackknife, type RunTerm, replicates, type Steps, type Traits } from "@redeal/core";
import {
  correlationTraits,
  meanOf,
  ownTerm,
  type Prepared,
  proportionTraits,
  Resampler,
  spreadTraits,
} from "@redeal/core/engine";
import { checkEnoughUnits, checkResemblance, looksRough } from "./behaviour.js";
import { provenanceOf } from "./parents.js";

/** A column this long shows a quantile's p to four digits, whichever rule interpolates it. */
const LONG = 10_001;

const near = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.abs(b);

/** The statistic that a term belongs to, if it is part of a larger one, and its place there. */
const ownerOf = ({ alone, run, index }: RunTerm): { part: Prepared; index: number } =>
  alone ?? { part: run.resampler, index };

/** The columns that a term's statistic reads, if they all hold numbers and there are `count` of them. */
function columnsOf(term: RunTerm, count: number): Float64Array[] {
  const { table, columns } = ownerOf(term).part.job;
  const found = columns.map((name) => columnOf(table, name));
  return found.length === count && found.every((column) => column instanceof Float64Array) ? found : [];
}

/** The term on made-up columns, or NaN if the statistic will not take them. */
function* probe(term: RunTerm, name: string, make: () => Float64Array | Float64Array[]): Steps<number> {
  const { part, index } = ownerOf(term);
  const values = yield* term.run.once(`probe ${name} from ${term.index - index}`, function* () {
    const made = [make()].flat();
    const table = { n: made[0].length, columns: new Map(made.map((column, j) => [part.job.columns[j], column])) };
    try {
      return yield* Resampler.open(part).evaluate({ table });
    } catch {
      // It worked on the data, so it only is not what the probe looks for.
      return undefined;
    }
  });
  return values?.[index] ?? NaN;
}

const ranks = (n: number): Float64Array => new Float64Array(n).map((_, i) => i + 1);

/** Recognises a quantile or an extreme: it picks the same rank from any column, in any order. */
function* rankTraits(term: RunTerm): Steps<Traits | undefined> {
  const [values] = columnsOf(term, 1);
  if (!values || values.length < 3) return undefined;
  if (!values.some((value) => value <= term.estimate) || !values.some((value) => value >= term.estimate))
    return undefined;
  const n = values.length;
  const rank = yield* probe(term, "ranks", () => ranks(n));
  if (!(rank >= 1 && rank <= n)) return undefined;
  const whole = Math.floor(rank);
  const squared = yield* probe(term, "squares", () => ranks(n).map((i) => (n + 1 - i) ** 2));
  if (!near(squared, whole ** 2 + (rank - whole) * (2 * whole + 1))) return undefined;
  const data = new Distribution(values);
  const seen = (rank - 1) / (n - 1);
  if (Math.abs(data.quantile(seen) - term.estimate) > 4 * data.tolerance(term.estimate)) return undefined;
  const finer = n < LONG ? ((yield* probe(term, "long", () => ranks(LONG))) - 1) / (LONG - 1) : seen;
  const p = finer > 0 && finer < 1 && Math.abs(finer - seen) * (n - 1) <= 1.01 ? finer : seen;
  return {
    smooth: false,
    ...(p > 0 && p < 1 ? { quantile: { p, values } } : { extreme: { side: p > 0 ? "max" : "min", values } }),
  };
}

/** Whether changing two rows moves a term of 0 or 1 by two rows' worth. */
function* countsRows(term: RunTerm, values: Float64Array): Steps<boolean> {
  const far = 1000 * (values.reduce((most, value) => Math.max(most, Math.abs(value)), 0) || 1);
  for (const other of [1, 0, far, -far]) {
    const moved = yield* probe(term, `two of ${other}`, () => values.slice().fill(other, 0, 2));
    if (near(Math.abs(moved - term.estimate), 2 / values.length)) return true;
  }
  return false;
}

/** Recognises a share of the rows: a whole number of them, that varies as a count does. */
function* shareTraits(term: RunTerm): Steps<Traits | undefined> {
  const { estimate, run } = term;
  const trials = run.resampler.job.table.n;
  const isShare = (value: number): boolean =>
    value >= 0 && value <= 1 && near(Math.round(value * trials), value * trials);
  if (!isShare(estimate)) return undefined;
  const traits = { range: [0, 1] as const, proportion: { successes: Math.round(estimate * trials), trials } };
  const [values] = columnsOf(term, 1);
  if (estimate === 0 || estimate === 1) {
    const flat = (yield* jackknife(term)).standardError === 0;
    return flat && values && run.design.strata === 1 && trials > 2 && (yield* countsRows(term, values))
      ? traits
      : undefined;
  }
  if (!run.design.iid) return undefined;
  const { standardError, influence } = yield* jackknife(term);
  const ratio = standardError / Math.sqrt((estimate * (1 - estimate)) / (trials - 1));
  // A grouped jackknife is only roughly right.
  const binomial = influence.length < trials ? Math.abs(ratio - 1) < 0.1 : near(ratio, 1);
  return binomial && (yield* replicates(term)).values.every(isShare) ? traits : undefined;
}

/** Recognises the mean of a column with two values. */
function* meanTraits(term: RunTerm): Steps<Traits | undefined> {
  const [values] = columnsOf(term, 1);
  const traits = values && proportionTraits(values);
  if (!traits || !near(meanOf(values), term.estimate)) return undefined;
  const squares = (): Float64Array => ranks(values.length).map((i) => (values.length + 1 - i) ** 2);
  return near(yield* probe(term, "squares", squares), meanOf(squares())) ? traits : undefined;
}

/** Recognises a measure of spread, which follows the scale of a column but not its origin or sign, and a correlation. */
function* textbookTraits(term: RunTerm): Steps<Traits | undefined> {
  const { estimate } = term;
  const [values] = columnsOf(term, 1);
  if (values && estimate > 0) {
    const moved = yield* probe(term, "moved", () =>
      values.map((value) => 2 * (values[0] - value) + (values[1] - values[0])),
    );
    const power = [1, 2].find((each) => Math.abs(moved / estimate / 2 ** each - 1) < 1e-6);
    return power && (yield* replicates(term)).quantile(0) >= 0 ? spreadTraits(power, values) : undefined;
  }
  const [x] = columnsOf(term, 2);
  if (!x || Math.abs(estimate) > 1 || !near(yield* probe(term, "doubled", () => [x, x.map((value) => 2 * value)]), 1))
    return undefined;
  return near(yield* probe(term, "opposed", () => [x, x.map((value) => -value)]), -1) ? correlationTraits() : undefined;
}

function* behaviourOf(term: RunTerm): Steps<Traits> {
  const ranked = yield* rankTraits(term);
  if (ranked) return ranked;
  const share = term.run.design.generated ? undefined : ((yield* meanTraits(term)) ?? (yield* shareTraits(term)));
  if (share) return { ...share, smooth: true };
  yield* checkEnoughUnits(term);
  yield* checkResemblance(term);
  return (yield* looksRough(term)) ? { smooth: false } : { ...(yield* textbookTraits(term)), smooth: true };
}

function* traitsOf(term: RunTerm): Steps<Traits> {
  const parents = provenanceOf(term)?.parents;
  if (!parents) return yield* behaviourOf(term);
  let smooth = true;
  for (const parent of parents) smooth &&= (yield* examined(yield* ownTerm(parent))).smooth === true;
  return { smooth };
}

/** A term with the traits that its behaviour shows, if it does not say whether it is smooth. */
export function* examined(term: RunTerm): Steps<RunTerm> {
  if (term.preferred ?? term.proportion ?? term.quantile ?? term.extreme ?? term.survival) return term;
  if (term.smooth === undefined)
    return {
      ...term,
      ...(yield* term.run.once(`traits ${term.index}`, () => traitsOf(term))),
      ...(term.range && { range: term.range }),
    };
  if (!term.derived) yield* checkEnoughUnits(term);
  return term;
}
