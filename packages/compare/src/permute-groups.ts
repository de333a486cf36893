// Tests that exchange the labels of groups, or the signs of one sample.

import { byGroup, contrastsOf, mapEvaluator } from "@redeal/compose";
import { LIMITS, numbersOf, portable, type Statistic, type Steps, withColumn } from "@redeal/core";
import {
  checkLimit,
  errorMethods,
  errorPass,
  type Job,
  prepare,
  type Run,
  replicatePass,
  stackTables,
} from "@redeal/core/engine";
import type { Side } from "./groups.js";
import { betweenGroups, welchF } from "./omnibus.js";
import { ORIGIN } from "./origin.js";
import { openPermuted, type Permuted, permutedIn, rearranged } from "./permuted.js";
import { type Pooled, type Relabeller, relabelScheme } from "./relabel.js";
import { relabelledSums } from "./relabel-sums.js";
import { GROUP, stack } from "./tables.js";

/** Resamples behind each standard error, for a statistic with no formula and no reliable jackknife. */
const INNER = 50;

/** Each term's values and then, if `studentized`, each term's standard errors. */
function relabelled(run: Run, studentized: boolean, listed?: number): Steps<readonly Float64Array[]> {
  const { sums, leaveOut } = run.resampler.evaluator;
  if (sums && (sums.gradient || !studentized)) return run.pass(relabelledSums(studentized, false));
  if (!studentized) return run.pass(replicatePass());
  if (errorMethods(run.resampler).includes("supplied")) return run.pass(errorPass("supplied", 0));
  // An exact test holds its level with any standard error, and the jackknife's has no noise.
  const jackknifes = run.terms.every(({ smooth }) => (listed ? smooth !== false : smooth && leaveOut));
  return run.pass(errorPass(jackknifes ? "jackknife" : "nested", INNER));
}

/** A statistic in two groups, as the second's difference from the first. @internal */
export function relabelledDifference(groups: Statistic, names: readonly string[]): Statistic {
  return portable<Statistic>(ORIGIN, "relabelledDifference", [groups, names], {
    ...groups,
    prepare(table, context) {
      const both = groups.prepare(table, context);
      const mapped = contrastsOf(both, names, "difference");
      return mapEvaluator(both, { ...mapped, terms: mapped.terms.map(({ derived, ...term }) => term) });
    },
  });
}

/** The job on a copy of the pooled rows for each group. */
function stackedJob(pooled: Pooled, names: readonly string[]): Job {
  const { statistic, scheme, table, columns, key } = pooled.job;
  checkLimit("rows × groups", table.n * names.length, LIMITS.rows, "Test fewer groups, or a statistic of sums.");
  return {
    key,
    table: stack(names.map((name) => ({ name, table }))),
    columns: [...columns, GROUP],
    statistic: rearranged({ statistic: byGroup(GROUP, statistic), scheme }),
    scheme: relabelScheme(pooled),
  };
}

/** The job on the pooled rows themselves, whose resamples have the groups as their strata. */
const plainJob = (pooled: Pooled): Job => ({
  ...pooled.job,
  statistic: rearranged(pooled.job),
  scheme: relabelScheme(pooled),
});

/** The second of two groups less the first. */
export function* differences(pooled: Pooled, sides: readonly Side[], studentized: boolean): Steps<Permuted[]> {
  const names = sides.map(({ name }) => name);
  const job = stackedJob({ ...pooled, swaps: true }, names);
  const statistic = relabelledDifference(job.statistic, names);
  const [run, listed] = yield* openPermuted({ ...job, statistic }, pooled.resamples);
  const columns = yield* relabelled(run, studentized, listed);
  return permutedIn(run, columns, listed).map((each, t) => ({
    ...each,
    group: names[1],
    errors: studentized ? columns[run.resampler.width + run.terms[t].index] : undefined,
  }));
}

/** How far all the groups are from one another, and whether that is in standard errors. */
export function* amongAll(pooled: Pooled, sides: readonly Side[], asked: boolean): Steps<[Permuted[], boolean]> {
  const plain = plainJob(pooled);
  const { sampler, evaluator } = prepare(plain);
  const { linked, strata } = (sampler as Relabeller).labels;
  // Each group's own standard error says nothing of differences within units.
  const studentized = asked && !linked;
  const quick = evaluator.sums && (evaluator.sums.gradient || !studentized);
  const names = sides.map(({ name }) => name);
  const [run, listed] = yield* openPermuted(quick ? plain : stackedJob(pooled, names), pooled.resamples);
  const columns = yield* quick ? run.pass(relabelledSums(studentized, true)) : relabelled(run, studentized, listed);
  const [{ length: width }, units] = [evaluator.terms, sides.map((_, g) => strata[g + 1] - strata[g])];
  const across = (at: number): Float64Array[] => sides.map((_, g) => columns[at + g * width]);
  const terms = evaluator.terms.flatMap(({ name, auxiliary }, t) => {
    if (auxiliary) return [];
    return studentized
      ? { term: `F(${name})`, values: welchF(across(t), across(sides.length * width + t), units), listed }
      : { term: `between(${name})`, values: betweenGroups(across(t), units), listed };
  });
  return [terms, studentized];
}

/** A statistic of all the groups at once. */
export function* ofAll(pooled: Pooled): Steps<Permuted[]> {
  const [run, listed] = yield* openPermuted(plainJob(pooled), pooled.resamples);
  return permutedIn(run, yield* run.pass(replicatePass()), listed);
}

/** A statistic of one sample, whose units are each reflected about `centre` in one column, or not. */
export function* flipped(job: Job, column: string, centre: number, resamples: number): Steps<Permuted[]> {
  const { table } = job;
  const mirror = withColumn(
    table,
    column,
    numbersOf(table, column).map((value) => centre - (value - centre)),
  );
  const signs = plainJob({ job, sizes: [table.n], paired: false, resamples, swaps: true });
  const [run, listed] = yield* openPermuted({ ...signs, table: stackTables([table, mirror]) }, resamples);
  return permutedIn(run, yield* relabelled(run, false), listed);
}
