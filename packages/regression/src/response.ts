import { list, numbersOf, RedealError, show, type Table } from "@redeal/core";
import { columnsIn, labelOf, type Node } from "./formula/syntax.js";
import type { Values } from "./formula/values.js";
import { factorOf, type References } from "./formula/variables.js";

/** What a model predicts. @internal */
export interface Response {
  /** Where a scheme writes a target that it generates. An expression cannot be undone, so it gets a column of its own. */
  readonly column: string;
  /** What a result says of it. */
  readonly details: { readonly target: string; readonly transforms?: readonly string[]; readonly positive?: string };
  /** The numbers that a model is fitted to. */
  of(table: Table): Float64Array;
}

/** The left side of a model. For a classifier, the second of its two values, in alphabetical or numeric order, is 1. */
export function responseOf(
  node: Node,
  values: Values,
  classify: boolean,
  reference: References,
  weighted: boolean,
): Response {
  const target = labelOf(node);
  const column = node.kind === "name" ? target : `\0${target}`;
  if (!classify) {
    return {
      column,
      details: { target, ...(column !== target && { transforms: columnsIn(node) }) },
      of: (table) =>
        column !== target && table.columns.has(column) ? numbersOf(table, column) : values.numbers(node, table),
    };
  }
  const { levels, codesOf } = factorOf(node, values, reference);
  const isShare = (level: string): boolean => Number(level) >= 0 && Number(level) <= 1;
  const shares = levels.every(isShare) && levels.some((level) => !Number.isInteger(Number(level)));
  if (shares && (weighted || levels.length > 2)) {
    throw new RedealError("NOT_BINARY", [
      [
        `A classifier needs a target with two classes, but ${show(target)} holds proportions, and a `,
        { option: "weight" },
      ],
      " is not a number of trials. Write a row for each trial or, for ratios of the proportions, use ",
      [{ plugin: "poissonRegression" }, "."],
    ]);
  }
  if (levels.length !== 2) {
    const found = `A classifier needs a target with two values, but ${show(target)} has ${levels.length}: ${list(levels)}.`;
    throw new RedealError("NOT_BINARY", `${found} Recode it, or use a regression model.`);
  }
  return {
    column,
    details: { target, positive: levels[1] },
    of: (table) => Float64Array.from(codesOf(table)),
  };
}
