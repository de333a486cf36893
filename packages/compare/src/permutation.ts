import {
  type Alternative,
  type AsyncOptions,
  type BootstrapOptions,
  checkBoolean,
  checkInteger,
  checkOptions,
  type Data,
  type Diagnostic,
  Distribution,
  LIMITS,
  type PlainFunction,
  RedealError,
  type Seed,
  type Statistic,
  type Steps,
  show,
  type Table,
} from "@redeal/core";
import {
  checkLevel,
  chooseSeed,
  droppedRows,
  errorMethods,
  errorPass,
  type Job,
  Run,
  replicatePass,
  runAsync,
  runSync,
  splitAsync,
  stackTables,
  stepsInPlace,
} from "@redeal/core/engine";
import { DESIGN_OPTIONS, type DesignOptions, readDesign, rowsIn } from "./design.js";
import { readingOf, type Side } from "./groups.js";
import { OBSERVED, relabelledDifference, relabelScheme } from "./relabel.js";
import { relabelledSums } from "./relabel-sums.js";
import { GROUP, stack } from "./tables.js";

/** The options of {@link permutationTest}. `resamples` counts the permutations, and `scheme` says what is exchanged. */
export interface PermutationOptions
  extends DesignOptions,
    Pick<BootstrapOptions, "scheme" | "weight" | "alternative" | "resamples" | "seed" | "missing"> {
  /**
   * Whether each difference is divided by its standard error. Default: true. Without that the test is quicker, but
   * holds its level only if the groups have the same distribution, and not just the same value of the statistic.
   */
  readonly studentize?: boolean;
}

/** The test of one group against the baseline, on one term of the statistic. */
export interface PermutationTerm {
  /** Named like `B - A`. */
  readonly term: string;
  /** The group that is set against the baseline. */
  readonly group: string;
  /** The group's value less the baseline's. */
  readonly estimate: number;
  /** The data counts as one of the permutations, so it is never 0. */
  readonly pValue: number;
  /** The permutations in which the term was undefined. The p-value uses the rest. */
  readonly failed: number;
}

/** What {@link permutationTest} returns. */
export interface PermutationResult {
  readonly kind: "permutation";
  readonly terms: readonly PermutationTerm[];
  readonly baseline: string;
  readonly paired: boolean;
  /** Whether each difference was divided by its standard error. */
  readonly studentized: boolean;
  readonly alternative: Alternative;
  /** Rows used; if `paired`, pairs. */
  readonly n: number;
  /** Rows left out for a missing value. */
  readonly dropped: number;
  /** The column of sampling weights, if there was one. */
  readonly weight?: string;
  /** The permutations drawn for each group. */
  readonly resamples: number;
  /** Pass it again to get the same bits. */
  readonly seed: Seed;
  readonly diagnostics: readonly Diagnostic[];
}

type Settings = Pick<PermutationResult, "paired" | "studentized" | "alternative" | "resamples">;

/** Resamples behind each standard error, for a statistic with no formula and no reliable jackknife. */
const INNER = 50;

/** Each term's values and then, if `studentized`, each term's standard errors. */
function relabelled(run: Run, studentized: boolean): Steps<readonly Float64Array[]> {
  const { sums, leaveOut } = run.resampler.evaluator;
  if (sums && (sums.gradient || !studentized)) return run.pass(relabelledSums(studentized));
  if (!studentized) return run.pass(replicatePass());
  if (errorMethods(run.resampler).includes("supplied")) return run.pass(errorPass("supplied", 0));
  const quick = leaveOut && run.terms.every(({ smooth }) => smooth);
  return run.pass(errorPass(quick ? "jackknife" : "nested", INNER));
}

function testOf(
  values: Float64Array,
  errors: Float64Array | undefined,
  alternative: Alternative,
): Pick<PermutationTerm, "pValue" | "failed"> {
  // The angle orders permutations as t does, and is still defined where the standard error is 0.
  const scores = values
    .subarray(OBSERVED)
    .map((value, i) => (errors ? Math.atan2(value, errors[OBSERVED + i]) : value));
  const permuted = new Distribution(scores);
  // Averaged, so that the noise of inner resamples does not move the p-value from seed to seed.
  const observed = errors ? Math.atan2(values[0], new Distribution(errors.subarray(0, OBSERVED)).mean) : values[0];
  if (Number.isNaN(observed)) {
    const remedy = ["Pass ", { option: "studentize", value: false }, ", or use more rows."];
    throw new RedealError("REPLICATES_FAILED", ["The difference has no standard error on the data. ", remedy]);
  }
  const { size, failed } = permuted;
  const { below, equal } = size > 1 ? permuted.count(observed) : { below: 0, equal: size };
  const [less, greater] = [(below + equal + 1) / (size + 1), (size - below + 1) / (size + 1)];
  return { pValue: { less, greater, "two-sided": Math.min(1, 2 * Math.min(less, greater)) }[alternative], failed };
}

function* testPair(baseline: Side, other: Side, pooled: Job, settings: Settings): Steps<PermutationTerm[]> {
  const names = [baseline.name, other.name];
  const job = {
    key: pooled.key,
    table: stack(names.map((name) => ({ name, table: pooled.table }))),
    columns: [...pooled.columns, GROUP],
    statistic: relabelledDifference(pooled, names),
    scheme: relabelScheme(pooled, baseline.table.n, settings.paired),
  };
  const run = yield* Run.open(job, OBSERVED + settings.resamples);
  const columns = yield* relabelled(run, settings.studentized);
  return run.terms.map(({ name, index }) => {
    const errors = settings.studentized ? columns[run.terms.length + index] : undefined;
    const test = testOf(columns[index], errors, settings.alternative);
    return { term: name, group: other.name, estimate: columns[index][0], ...test };
  });
}

function* permutationSteps(
  data: Data,
  given: Statistic | PlainFunction,
  options: PermutationOptions,
): Steps<PermutationResult> {
  const known = [...DESIGN_OPTIONS, "scheme", "weight", "alternative", "resamples", "seed", "missing", "studentize"];
  checkOptions("permutationTest", options, known);
  const { studentize: studentized = true } = options;
  checkBoolean("studentize", studentized);
  const resamples = checkInteger({ option: "resamples" }, options.resamples ?? 9999, 2, LIMITS.resamples);
  const [{ alternative }, seed] = [checkLevel(options), chooseSeed(options.seed)];
  const reading = readingOf(given, options, seed);
  const design = readDesign(data, options, reading);
  if (design.items) {
    const remedy = "Average the samples of each item first, or compare without the test.";
    throw new RedealError(
      "UNSUPPORTED",
      `A permutation test exchanges pairs of rows, and these items have several. ${remedy}`,
    );
  }
  const { groups, paired, dropped } = design;
  // Each group must have a value, and units enough for it to vary.
  const jobOn = (table: Table): Job => ({
    statistic: reading.statistic,
    scheme: reading.scheme,
    key: reading.key,
    columns: design.columns,
    table,
  });
  for (const { name, table } of groups) yield* stepsInPlace(show(name), Run.open(jobOn(table), resamples));
  const settings = { paired, studentized, alternative, resamples };
  const terms: PermutationTerm[] = [];
  for (const other of groups.slice(1))
    terms.push(...(yield* testPair(groups[0], other, jobOn(stackTables([groups[0].table, other.table])), settings)));
  const failures = terms
    .filter(({ failed }) => failed > 0)
    .map(({ term, failed }) => ({
      code: "FAILED_REPLICATES",
      message: `${show(term)} was undefined in ${failed} of ${resamples} permutations, and the p-value uses the rest.`,
      terms: [term],
    }));
  const diagnostics = [...droppedRows(dropped), ...failures];
  return {
    kind: "permutation",
    terms,
    baseline: groups[0].name,
    ...settings,
    n: rowsIn(design),
    dropped,
    ...(options.weight !== undefined && { weight: options.weight }),
    seed,
    diagnostics,
  };
}

/**
 * Tests whether a statistic differs between groups, by exchanging their labels: among rows or clusters within strata,
 * or inside each pair or cluster that holds both groups. It takes the designs of `compare`.
 *
 * @see Chung & Romano (2013), "Exact and asymptotically robust permutation tests", *Annals of Statistics* 41, 484–507.
 */
export function permutationTest(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: PermutationOptions = {},
): PermutationResult {
  return runSync(permutationSteps(data, statistic, options));
}

/** {@link permutationTest} with progress, stopping, executors and asynchronous statistics. It gives the same bits. */
export async function permutationTestAsync(
  data: Data,
  statistic: Statistic | PlainFunction,
  options: PermutationOptions & AsyncOptions = {},
): Promise<PermutationResult> {
  const [rest, control] = splitAsync<PermutationOptions>(options);
  return runAsync(permutationSteps(data, statistic, rest), control);
}
