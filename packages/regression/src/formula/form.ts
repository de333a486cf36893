import { list, type ModelSpec, RedealError, show, suggest } from "@redeal/core";
import { type Expansion, expand } from "./expand.js";
import { parse } from "./parse.js";
import { columnsIn, faultAt, labelOf, type Node, named, print, within } from "./syntax.js";

/** What a model predicts and from what, whether a formula says so or a target and predictors do. @internal */
export interface Form extends Expansion {
  readonly response: Node;
  /** What a result calls the response. */
  readonly target: string;
  /** Every column that is read, the response's first. As in R, that includes one that the formula takes away. */
  readonly columns: readonly string[];
  /** The columns that a prediction needs. */
  readonly inputs: readonly string[];
}

function plainForm(target: string, predictors: readonly string[]): Form {
  const columns = [target, ...predictors];
  const seen = new Set<string>();
  const twice = columns.filter((name) => seen.size === seen.add(name).size);
  if (twice.length > 0) {
    const message = `${list(twice)} appears twice among the target and the predictors. Name it once.`;
    throw new RedealError("INVALID_OPTION", message);
  }
  const terms = predictors.map((name) => [named(name)]);
  return { response: named(target), target, terms, intercept: true, offsets: [], columns, inputs: predictors };
}

function writtenForm(formula: string, available: readonly string[]): Form {
  const { left: response, right } = parse(formula);
  const own = columnsIn(response);
  if (own.length === 0) throw faultAt(response, "The left side must name the column to predict.");
  const expansion = expand(
    right,
    available.filter((name) => !own.includes(name)),
  );
  const variables = [...new Set(expansion.terms.flat())];
  const again = variables.find((node) => print(node) === print(response));
  if (again) throw faultAt(again, `${show(labelOf(again))} is what is predicted, so it cannot also be a predictor.`);
  const inputs = columnsIn(...variables, ...expansion.offsets);
  return {
    ...expansion,
    response,
    target: labelOf(response),
    inputs,
    columns: [...new Set([...own, ...inputs, ...columnsIn(right)])],
  };
}

/** The form of a model on the `available` columns, of which the first is the target if nothing says otherwise. @internal */
export function formOf(
  { formula, target, predictors }: ModelSpec & { readonly predictors?: readonly string[] },
  available: readonly string[],
): Form {
  if (formula !== undefined) return writtenForm(formula, available);
  const predicted = target ?? available[0];
  return plainForm(predicted, predictors ?? available.filter((name) => name !== predicted));
}

/** Checks a formula against `all` the columns of the data, of which the scheme and the weights leave those `available`. */
export function checkFormula(formula: string, available: readonly string[], all: readonly string[]): void {
  const nodes = within(parse(formula));
  for (const node of nodes) {
    if (node.kind === "name" && !all.includes(node.name))
      throw faultAt(node, `The data has no column ${show(node.name)}. ${suggest(node.name, all)}`, "UNKNOWN_COLUMN");
  }
  const dot = nodes.find(({ kind }) => kind === "dot");
  if (!dot) return;
  // The fit sees only the columns that are read, and must find the same terms in them.
  const first = writtenForm(formula, available);
  const extra = first.columns.filter((name) => !available.includes(name));
  if (writtenForm(formula, first.columns).terms.length === first.terms.length) return;
  const found = `The formula names ${list(extra)}, which the design also uses, so it is unclear whether . includes it.`;
  throw faultAt(dot, `${found} Write out the predictors.`);
}
