import { namesOf, type Part } from "./coding.js";
import { columnsIn, isCall, labelOf, type Node } from "./syntax.js";

/** What a term measures: a step along a variable, or one of its levels `against` another. */
export interface Meaning {
  /** The name of the coefficient or the effect. */
  readonly term: string;
  /** The column or expression that moves. */
  readonly variable: string;
  /** For categories: the term's own. */
  readonly level?: string;
  /** For categories: the reference level. */
  readonly against?: string;
}

/**
 * The coefficients that can be read alone, given each term's parts and expressions. One whose column is also in another,
 * as in an interaction or a polynomial, cannot: its variable never moves while the rest stay fixed.
 */
export function meaningsOf(terms: readonly (readonly Part[])[], nodes: readonly (readonly Node[])[]): Meaning[] {
  const columns = nodes.map((term) => [...new Set(columnsIn(...term))]);
  const uses = new Map<string, number>();
  for (const column of columns.flat()) uses.set(column, (uses.get(column) ?? 0) + 1);
  return terms.flatMap((parts, t): Meaning[] => {
    if (parts.length > 1 || columns[t].some((column) => uses.get(column) !== 1)) return [];
    const [[{ variable: own, first }], names] = [parts, namesOf(parts)];
    const [node] = nodes[t];
    const variable = node.kind === "call" && isCall(node, "factor", "as.factor") ? labelOf(node.operand) : own.label;
    if (!("levels" in own)) return names.length === 1 ? [{ term: names[0], variable }] : [];
    if (first === 0) return [];
    return names.map((term, k) => ({ term, variable, level: own.levels[k + 1], against: own.levels[0] }));
  });
}
