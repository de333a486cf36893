import { significant } from "../digits.js";
import type { Summary } from "../document.js";
import type { TestResult } from "../results.js";
import { flat, numbers, pValueOf } from "./terms.js";
import { some, weighed } from "./words.js";

/** The usual threshold: rounding must not carry a p-value across it. */
const ALPHA = 0.05;

/** A permutation test, which has p-values and no intervals. */
export function describeTest(test: TestResult): Summary {
  const { terms, paired, alternative, n, weight, resamples, seed, diagnostics } = test;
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
  ];
  const meaning = "A p-value is how often chance alone would give a difference as large, if the groups were alike.";
  return {
    title: `${paired ? "Paired permutation" : "Permutation"} test (${alternative})`,
    subtitle: `${weighed(some(n, "row"), weight)}, ${some(resamples, "permutation")}`,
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
