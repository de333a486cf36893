import type { Text } from "@redeal/core";
import { checkTypes, type ModelOptions } from "../options.js";
import { FACTORS } from "./functions.js";
import { parse } from "./parse.js";
import { isCall, type Node, named, pointAt, within } from "./syntax.js";

/** What a model asks of data that is not yet read. @internal */
export interface Mentions {
  /** Each column that it names, with words that point at it. `text` is set if it is taken as categories. */
  readonly columns: readonly { readonly name: string; readonly place: Text; readonly text: boolean }[];
  /** Whether it also reads all the others. */
  readonly rest: boolean;
  /** The column that it predicts, unless that is transformed. */
  readonly target: string | undefined;
}

const isText = (node: Node): boolean => node.kind === "literal" && typeof node.value === "string";

/** What an expression takes as categories. */
function categoriesIn(node: Node): Node[] {
  if (node.kind === "binary") return isText(node.left) ? [node.right] : isText(node.right) ? [node.left] : [];
  return node.kind === "call" && isCall(node, ...FACTORS) ? [node.operand] : [];
}

/** Checks a model's options, and says which columns to read for it. @internal */
export function mentionsOf(options: ModelOptions): Mentions {
  checkTypes(options);
  const { formula, target, predictors, reference = {} } = options;
  const tree = formula === undefined ? undefined : parse(formula);
  const given = tree ? within(tree) : [target as string, ...(predictors ?? [])].map(named);
  const rest = tree ? given.some(({ kind }) => kind === "dot") : !predictors;
  const referred = Object.keys(reference).map(named);
  const labels = [...given.flatMap(categoriesIn), ...referred].flatMap((node) =>
    node.kind === "name" ? node.name : [],
  );
  return {
    columns: [...given, ...(rest ? referred : [])].flatMap((node) =>
      node.kind === "name" ? { name: node.name, place: pointAt(node), text: labels.includes(node.name) } : [],
    ),
    rest,
    target: tree?.left.kind === "name" ? tree.left.name : target,
  };
}
