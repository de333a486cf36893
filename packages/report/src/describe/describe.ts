import { RedealError, show } from "@redeal/core";
import type { Summary } from "../document.js";
import type { DescribeOptions, Reportable } from "../results.js";
import { describeBootstrap } from "./bootstrap.js";
import { describeComparison } from "./comparison.js";
import { describeStudy } from "./coverage.js";
import { describeModels } from "./models.js";
import { describeTest } from "./permutation.js";
import { describeRegression } from "./regression.js";

/** The options that every output takes. */
export const DESCRIBE_OPTIONS = ["title", "source", "decision", "band", "alongside"];

function byKind(result: Reportable, options: DescribeOptions): Summary {
  if (typeof result === "object" && result !== null) {
    if ("rows" in result && "trials" in result) return describeStudy(result);
    if ("studentized" in result) return describeTest(result);
    if ("models" in result) return describeModels(result);
    if ("failures" in result) return describeRegression(result, options);
    if ("contrast" in result && "groups" in result) return describeComparison(result, options);
    if ("terms" in result) return describeBootstrap(result, options);
  }
  throw new RedealError(
    "INVALID_RESULT",
    `A report needs the result of a call such as bootstrap, compare, regress or coverage, but was given ${show(result)}. ` +
      "If it is a promise, await it.",
  );
}

/** Says what there is to say about a result, in no format. */
export function describe(result: Reportable, options: DescribeOptions): Summary {
  const summary = byKind(result, options);
  const { title = summary.title, source } = options;
  return { ...summary, title, subtitle: source ? `${source}: ${summary.subtitle}` : summary.subtitle };
}
