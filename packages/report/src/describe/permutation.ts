import { count, significant } from "../digits.js";
import type { Summary } from "../document.js";
import type { TestResult } from "../results.js";
import { flat, numbers, pValueOf } from "./terms.js";
import { capital, some, weighed } from "./words.js";

/** The usual threshold: rounding must not carry a p-value across it. */
const ALPHA = 0.05;

/** What a test is of, for its title, and what its p-value counts. */
function wordsOf({ test = "difference", groups = [], column, centre }: TestResult): [of: string, meaning: string] {
  const all = ` of ${some(groups.length, "group")}`;
  const words: Record<typeof test, [string, string]> = {
    difference: ["", "a difference as large, if the groups were alike"],
    omnibus: [all, "groups as far apart, if they were all alike"],
    groups: [all, "a value as extreme, if the groups were alike"],
    association: [" of association", `a value as extreme, if ${column} were unrelated to the rest`],
    signs: [" of signs", `a value as extreme, if the values were symmetric about ${centre}`],
  };
  return words[test];
}

/** A permutation test, which has p-values and no intervals. */
export function describeTest(test: TestResult): Summary {
  const { terms, exact = false, paired, alternative, n, weight, resamples, seed, diagnostics } = test;
  const columns = [
    { title: "term", cells: terms.map(({ term }) => term) },
    ...numbers(
      "estimate",
      terms.map(({ estimate }) => significant(estimate, 4)),
    ),
    ...numbers(
      "p-value",
      terms.map(({ pValue }) => pValueOf(pValue, ALPHA)),
    ),
    ...(!exact && terms.some(({ arrangements }) => arrangements)
      ? [
          {
            title: "permutations",
            cells: terms.map(({ arrangements: all }) => (all ? `all ${count(all)}` : count(resamples))),
          },
        ]
      : []),
  ];
  const [of, counted] = wordsOf(test);
  const meaning = `A p-value is how often chance alone would give ${counted}.`;
  const kind = [exact && "exact", paired && "paired", "permutation test"].filter(Boolean).join(" ");
  const alike = terms.every(({ arrangements }) => arrangements === resamples);
  const used = exact
    ? `all ${alike ? some(resamples, "arrangement") : "arrangements"}`
    : some(resamples, "permutation");
  return {
    title: `${capital(kind)}${of}${test.test === "omnibus" ? "" : ` (${alternative})`}`,
    subtitle: `${weighed(some(n, "row"), weight)}, ${used}`,
    seed: String(seed),
    blocks: [
      { kind: "table", columns },
      { kind: "sentence", text: meaning },
      { kind: "notes", notes: diagnostics },
    ],
    plots: [],
    records: terms.map((term) => ({ ...flat(term), n, weight, alternative, resamples, seed })),
  };
}
