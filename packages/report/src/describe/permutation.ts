import { count, significant } from "../digits.js";
import type { Summary } from "../document.js";
import type { TestResult } from "../results.js";
import { MOST_TOLD } from "./findings.js";
import { flat, numbers, pValueOf } from "./terms.js";
import { briefs, capital, gloss, some, weighed } from "./words.js";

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

/** What a small p-value for a term is evidence of. */
function claimOf({ test = "difference", alternative, groups, column, centre }: TestResult, term: string): string {
  const side = { "two-sided": "differs from", less: "is below", greater: "is above" }[alternative];
  const chance = `${term} ${side} what chance gives`;
  const claims: Record<typeof test, string> = {
    difference: `the difference ${term} ${alternative === "two-sided" ? "is more than chance" : `${side} zero`}`,
    omnibus: `the ${groups?.length} groups are not all alike, going by ${term}`,
    groups: `the groups are not all alike: ${chance}`,
    association: `${column} is related to the other columns: ${chance}`,
    signs: `the values are not symmetric about ${centre}: ${chance}`,
  };
  return claims[test];
}

/** What the smallest p-values show. */
function findingOn(test: TestResult): string {
  const terms = test.terms.toSorted((a, b) => a.pValue - b.pValue);
  const told = terms.slice(0, MOST_TOLD);
  const sentences = briefs(told.map(({ term }) => gloss(term))).map((name, i) => {
    const { pValue, estimate } = told[i];
    const figures = `observed ${significant(estimate, 4)}, p = ${pValueOf(pValue, ALPHA)}`;
    return `The data ${pValue < ALPHA ? "is evidence" : "does not show"} that ${claimOf(test, name)} (${figures}).`;
  });
  const small = terms.filter(({ pValue }) => pValue < ALPHA).length;
  const tally = `Of the ${terms.length} tests, ${small} ${small === 1 ? "has" : "have"} p under ${ALPHA}; more tests give chance more tries.`;
  return [...sentences, ...(terms.length > 1 ? [tally] : [])].join(" ");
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
  const meaning = `A p-value is how often chance alone would give ${counted}; under ${ALPHA} is taken as evidence.`;
  const kind = [exact && "exact", paired && "paired", "permutation test"].filter(Boolean).join(" ");
  const alike = terms.every(({ arrangements }) => arrangements === resamples);
  const used = exact
    ? `all ${alike ? some(resamples, "arrangement") : "arrangements"}`
    : some(resamples, "permutation");
  return {
    title: `${capital(kind)}${of}${test.test === "omnibus" ? "" : ` (${alternative})`}`,
    subtitle: `${weighed(some(n, "row"), weight)}, ${used}`,
    findings: [findingOn(test)],
    meaning,
    seed: String(seed),
    blocks: [
      { kind: "table", columns },
      { kind: "notes", notes: diagnostics },
    ],
    plots: [],
    records: terms.map((term) => ({ ...flat(term), n, weight, alternative, resamples, seed })),
  };
}
