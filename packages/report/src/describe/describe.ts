import { parseResult } from "@redeal/core";
import type { Block, Summary } from "../document.js";
import { numbered } from "../labels.js";
import { withMethods } from "../methods.js";
import type { ComparisonResult, DescribeOptions, RankingResult, RegressionResult, Reportable } from "../results.js";
import { describeBootstrap } from "./bootstrap.js";
import { describeComparison } from "./comparison.js";
import { describeStudy } from "./coverage.js";
import { describeModels } from "./models.js";
import { describeTest } from "./permutation.js";
import { describePower } from "./power.js";
import { describeRanking } from "./ranking.js";
import { describeRegression } from "./regression.js";

/** The options that every output takes. */
export const DESCRIBE_OPTIONS = ["title", "source", "decision", "band", "alongside"];

/** A result, live or stored, with the other methods and the decision that go with it. */
export function resultOf(given: Reportable, { alongside = [], decision }: DescribeOptions): Reportable {
  const result = parseResult<Reportable>(given) as Reportable;
  if (result.kind === "coverage" || result.kind === "permutation" || result.kind === "models") return result;
  if (result.kind === "power") return result;
  const all = withMethods(result, alongside);
  return decision ? { ...all, replicates: all.replicates, ...decision } : all;
}

function byKind(result: Reportable, { band }: DescribeOptions): Summary {
  switch (result.kind) {
    case "bootstrap":
      return describeBootstrap(result);
    case "comparison":
      return describeComparison(result as ComparisonResult);
    case "regression":
      return describeRegression(result as RegressionResult, band);
    case "ranking":
      return describeRanking(result as RankingResult);
    case "permutation":
      return describeTest(result);
    case "models":
      return describeModels(result);
    case "power":
      return describePower(result);
    case "coverage":
      return describeStudy(result);
  }
}

/** A table in which no two rows look to have one name. */
function withDistinctRows(block: Block): Block {
  if (block.kind !== "table" || block.columns[0].numeric) return block;
  const [names, ...others] = block.columns;
  const cells = numbered(
    names.cells,
    others.flatMap(({ naming, cells }) => (naming ? [cells] : [])),
  );
  return { ...block, columns: [{ ...names, cells }, ...others] };
}

/** Says what there is to say about a result, in no format. */
export function describe(result: Reportable, options: DescribeOptions): Summary {
  const summary = byKind(resultOf(result, options), options);
  const { title = summary.title, source } = options;
  const blocks = summary.blocks.map(withDistinctRows);
  return { ...summary, blocks, title, subtitle: source ? `${source}: ${summary.subtitle}` : summary.subtitle };
}
