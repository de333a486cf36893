import { Distribution, jackknife, type Run, type RunTerm, replicates, type Steps, type Traits } from "@redeal/core";

/** A column this long shows a quantile's p to four digits, whichever rule interpolates it. */
const LONG = 10_001;

const near = (a: number, b: number): boolean => Math.abs(a - b) <= 1e-9 * Math.abs(b);

/** The values of a statistic that reads one column of numbers. */
function onlyColumn({ resampler: { job } }: Run): Float64Array | undefined {
  const column = job.columns.length === 1 ? job.table.columns.get(job.columns[0]) : undefined;
  return column instanceof Float64Array ? column : undefined;
}

/** The term on a made-up column, or NaN if the statistic will not take it. */
function* probe({ run, index }: RunTerm, name: string, column: () => Float64Array): Steps<number> {
  const values = yield* run.once(`probe ${name}`, function* () {
    const made = column();
    const table = { n: made.length, columns: new Map([[run.resampler.job.columns[0], made]]) };
    try {
      return yield* run.resampler.evaluate({ table });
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
  const values = onlyColumn(term.run);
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
  return p > 0 && p < 1 ? { quantile: { p, values } } : { extreme: { side: p > 0 ? "max" : "min", values } };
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
  const traits = { proportion: { successes: Math.round(estimate * trials), trials } };
  const values = onlyColumn(run);
  if (estimate === 0 || estimate === 1) {
    const flat = (yield* jackknife(term)).standardError === 0;
    return flat && values && run.design.strata === 1 && trials > 2 && (yield* countsRows(term, values))
      ? traits
      : undefined;
  }
  if (!run.design.iid) {
    const mean =
      values?.every((value) => value === 0 || value === 1) && near(values.reduce((a, b) => a + b) / trials, estimate);
    return mean ? traits : undefined;
  }
  const { standardError, influence } = yield* jackknife(term);
  const ratio = standardError / Math.sqrt((estimate * (1 - estimate)) / (trials - 1));
  // A grouped jackknife is only roughly right.
  const binomial = influence.length < trials ? Math.abs(ratio - 1) < 0.1 : near(ratio, 1);
  return binomial && (yield* replicates(term)).values.every(isShare) ? traits : undefined;
}

/** The quantile, extreme or proportion trait that a term's behaviour shows, for a statistic that declares none. */
export function* recognisedTraits(term: RunTerm): Steps<Traits | undefined> {
  return (yield* rankTraits(term)) ?? (term.run.design.kind === "model" ? undefined : yield* shareTraits(term));
}
