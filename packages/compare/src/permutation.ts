import {
  type AsyncOptions,
  checkBoolean,
  checkColumn,
  checkInteger,
  checkOptions,
  type Data,
  LIMITS,
  list,
  type PlainFunction,
  RedealError,
  type Statistic,
  type Steps,
  show,
  type Table,
  type Text,
} from "@redeal/core";
import {
  checkLevel,
  chooseSeed,
  droppedRows,
  findTerm,
  invalidOption,
  type Job,
  jobOf,
  Run,
  runAsync,
  runSync,
  splitAsync,
  stackTables,
  stepsInPlace,
} from "@redeal/core/engine";
import { OBSERVED } from "./arrangements.js";
import { DESIGN_OPTIONS, readDesign, rowsIn } from "./design.js";
import { type Reading, readingOf, type Side } from "./groups.js";
import { isOfGroups } from "./of-groups.js";
import type { PermutationOptions, PermutationResult } from "./permutation-types.js";
import { amongAll, differences, flipped, ofAll } from "./permute-groups.js";
import { openPermuted, type Permuted, permutedIn, rearranged, testOf } from "./permuted.js";
import type { Pooled } from "./relabel.js";
import { shuffleScheme } from "./shuffle.js";
import { shuffledPass } from "./shuffle-sums.js";

/** A test's arrangements, with the fields of the result that describe them. */
type Tested = [
  Permuted[],
  Pick<
    PermutationResult,
    "test" | "baseline" | "groups" | "column" | "centre" | "paired" | "studentized" | "n" | "dropped"
  >,
];

/** Refuses any of some options that the test asked for has no use for. */
function refuse(options: PermutationOptions, names: readonly string[], reason: Text): void {
  const unused = names.find((name) => ![undefined, false].includes(options[name as "omnibus"]));
  if (unused)
    throw new RedealError("INVALID_OPTION", [{ option: unused }, " has no effect ", reason, ". Leave it out."]);
}

function* ofColumn(data: Data, options: PermutationOptions, reading: Reading, resamples: number): Steps<Tested> {
  const { shuffle, flip, centre = 0 } = options;
  const option = { option: shuffle === undefined ? "flip" : "shuffle" };
  refuse(
    options,
    [...DESIGN_OPTIONS, "omnibus", "studentize", ...(shuffle === undefined ? [] : ["flip"])],
    ["with ", option],
  );
  if (!Number.isFinite(centre)) throw invalidOption({ option: "centre" }, "be a finite number", centre);
  const { job, dropped } = jobOf(data, reading.statistic, reading, reading.key);
  const { columns, statistic, table } = job;
  const lone = flip === true && columns.length === 1;
  const column = lone ? columns[0] : (shuffle ?? flip);
  if (typeof column !== "string" || !columns.includes(checkColumn(option, column)))
    throw invalidOption(option, `name one of the columns that ${statistic.name} reads: ${list(columns)}`, column);
  const fields = { column, paired: false, studentized: false, n: table.n, dropped };
  if (shuffle === undefined)
    return [yield* flipped(job, column, centre, resamples), { test: "signs", ...fields, centre }];
  if (new Set(columns).size < 2) {
    const remedy = ["Use a statistic of two columns, such as ", { plugin: "pearson" }, "."];
    throw new RedealError("INVALID_OPTION", [
      `${statistic.name} reads no column to shuffle ${show(column)} against. `,
      remedy,
    ]);
  }
  const shuffled = { ...job, statistic: rearranged(job), scheme: shuffleScheme(job, column, resamples) };
  const [run, listed] = yield* openPermuted(shuffled, resamples);
  return [permutedIn(run, yield* run.pass(shuffledPass()), listed), { test: "association", ...fields }];
}

function* ofLabels(data: Data, options: PermutationOptions, reading: Reading, resamples: number): Steps<Tested> {
  const { statistic, scheme, key } = reading;
  const design = readDesign(data, options, reading);
  if (design.items) {
    const remedy = "Average the samples of each item first, or compare without the test.";
    throw new RedealError(
      "UNSUPPORTED",
      `A permutation test exchanges pairs of rows, and these items have several. ${remedy}`,
    );
  }
  const { groups, paired, dropped, columns } = design;
  const jobOn = (table: Table): Job => ({ statistic, scheme, key, columns, table });
  const pool = (sides: readonly Side[]): Pooled => ({
    job: jobOn(stackTables(sides.map(({ table }) => table))),
    sizes: sides.map(({ table }) => table.n),
    paired,
    resamples,
  });
  const fields = {
    baseline: groups[0].name,
    groups: groups.map(({ name }) => name),
    paired,
    n: rowsIn(design),
    dropped,
  };
  if (isOfGroups(statistic)) {
    refuse(options, ["studentize", "omnibus"], "on a function of all the groups, which is tested as it is");
    return [yield* ofAll(pool(groups)), { test: "groups", ...fields, studentized: false }];
  }
  // Each group must have a value, and units enough for it to vary.
  for (const { name, table } of groups) yield* stepsInPlace(show(name), Run.open(jobOn(table), resamples));
  const { studentize = true } = options;
  if (options.omnibus) {
    const [terms, studentized] = yield* amongAll(pool(groups), groups, studentize);
    return [terms, { test: "omnibus", ...fields, studentized }];
  }
  const terms: Permuted[] = [];
  for (const other of groups.slice(1))
    terms.push(...(yield* differences(pool([groups[0], other]), [groups[0], other], studentize)));
  return [terms, { test: "difference", ...fields, studentized: studentize }];
}

const SHARED = ["scheme", "weight", "alternative", "resamples", "seed", "missing"];

function* permutationSteps(
  data: Data,
  given: Statistic | PlainFunction,
  options: PermutationOptions,
): Steps<PermutationResult> {
  const known = [...DESIGN_OPTIONS, ...SHARED, "studentize", "omnibus", "shuffle", "flip", "centre"];
  checkOptions("permutationTest", options, known);
  const { studentize = true, omnibus = false, shuffle, flip = false, weight } = options;
  checkBoolean("studentize", studentize);
  checkBoolean({ option: "omnibus" }, omnibus);
  if (flip === false) refuse(options, ["centre"], ["without ", { option: "flip" }]);
  if (omnibus && (options.alternative ?? "greater") !== "greater")
    refuse(options, ["alternative"], ["with ", { option: "omnibus" }, ", where only a large F is evidence"]);
  const most = checkInteger({ option: "resamples" }, options.resamples ?? 9999, 2, LIMITS.resamples);
  const [alternative, seed] = [
    omnibus ? "greater" : checkLevel(options).alternative,
    chooseSeed(options.seed),
  ] as const;
  const test = shuffle === undefined && flip === false ? ofLabels : ofColumn;
  const [permuted, fields] = yield* test(data, options, readingOf(given, options, seed), most);
  const terms = permuted.map((each) => ({
    term: each.term,
    ...(each.group !== undefined && { group: each.group }),
    estimate: each.values[0],
    ...testOf(each, alternative),
    ...(each.listed && { arrangements: each.listed }),
  }));
  const failures = terms
    .filter(({ failed }) => failed > 0)
    .map(({ term, failed, arrangements = most }) => ({
      code: "FAILED_REPLICATES",
      message: `${show(term)} was undefined in ${failed} of ${arrangements} permutations, and the p-value uses the rest.`,
      terms: [term],
    }));
  const result = {
    kind: "permutation",
    terms,
    exact: permuted.every(({ listed }) => listed),
    ...fields,
    alternative,
    resamples: permuted.reduce((count, { listed = most }) => Math.max(count, listed), 0),
    ...(weight !== undefined && { weight }),
    seed,
    diagnostics: [...droppedRows(fields.dropped), ...failures],
  } as const;
  const names = terms.map(({ term }) => term);
  const value: PermutationResult["replicates"] = (term) => permuted[findTerm(names, term)].values.slice(OBSERVED);
  // Not enumerable, so that a result prints, compares and clones as data.
  return Object.defineProperty(result, "replicates", { value }) as typeof result & { replicates: typeof value };
}

/**
 * Tests whether a statistic differs between groups, by exchanging their labels: among rows or clusters within strata,
 * or inside each pair or cluster that holds both groups. It takes the designs of `compare`. With `shuffle` it tests for
 * association, and with `flip` the centre of one sample. It is exact if there are no more arrangements than `resamples`.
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
