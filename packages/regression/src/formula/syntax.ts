import { RedealError, type Text } from "@redeal/core";

/** Where something stands in a formula. A column that an option names has no `source`. */
export interface Span {
  readonly source: string;
  readonly start: number;
  readonly end: number;
}

/** A number, `TRUE` or `FALSE`, or quoted text. */
export type Literal = number | boolean | string;

/** A function of one expression. Its other arguments are literals, by their names. */
export interface Call extends Span {
  readonly kind: "call";
  readonly name: string;
  readonly operand: Node;
  readonly options: ReadonlyMap<string, Literal>;
  /** Its arguments as they were written. */
  readonly written: readonly Node[];
}

/** An operator between two expressions. */
export interface Binary extends Span {
  readonly kind: "binary";
  readonly operator: string;
  readonly left: Node;
  readonly right: Node;
}

/** A column, by its name. */
export interface Name extends Span {
  readonly kind: "name";
  readonly name: string;
}

/** A piece of a formula. Brackets are a unary operator, `(`. */
export type Node =
  | Call
  | Binary
  | Name
  | (Span & { readonly kind: "literal"; readonly value: Literal })
  | (Span & { readonly kind: "dot" })
  | (Span & { readonly kind: "unary"; readonly operator: string; readonly operand: Node });

/** A column that an option names. */
export const named = (name: string): Name => ({ kind: "name", name, source: "", start: 0, end: 0 });

/** The end of a message about a piece of a formula: its position, and the formula with a caret under it. */
export function pointAt({ source, start, end }: Span): Text {
  if (!source) return "";
  return [` See character ${[...source.slice(0, start)].length + 1} of the formula.`, { source, start, end }];
}

/** An error at a place in a formula. */
export function faultAt(span: Span, message: Text, code = "INVALID_FORMULA"): RedealError {
  return new RedealError(code, [message, pointAt(span)]);
}

/** How R spells false and true. */
export const TRUTHS = [false, true].map((value) => String(value).toUpperCase());

/** A name that needs no quotes. */
export const BARE_NAME = /[\p{L}_.][\p{L}\p{M}\p{N}_.]*/uy;

function isBare(name: string): boolean {
  BARE_NAME.lastIndex = 0;
  return BARE_NAME.exec(name)?.[0] === name && !/^(\.$|\.\d|TRUE$|FALSE$)/.test(name);
}

/** An expression in one spelling, as R prints it. Two expressions are the same variable if they print alike. */
export function print(node: Node): string {
  switch (node.kind) {
    case "name":
      return isBare(node.name) ? node.name : `\`${node.name.replace(/[`\\]/g, "\\$&")}\``;
    case "literal":
      return typeof node.value === "boolean" ? TRUTHS[Number(node.value)] : JSON.stringify(node.value);
    case "dot":
      return ".";
    case "unary":
      return node.operator + print(node.operand) + (node.operator === "(" ? ")" : "");
    case "binary":
      return [print(node.left), node.operator, print(node.right)].join("^/:".includes(node.operator) ? "" : " ");
    case "call":
      return `${node.name}(${node.written.map(print).join(", ")})`;
  }
}

/** What a result calls a variable. A column keeps its own name, without quotes. */
export const labelOf = (node: Node): string => (node.kind === "name" ? node.name : print(node));

/** Some expressions and all that is in them, from left to right. */
export function within(...nodes: readonly Node[]): Node[] {
  const [found, waiting]: Node[][] = [[], nodes.toReversed()];
  for (let node = waiting.pop(); node; node = waiting.pop()) {
    found.push(node);
    if (node.kind === "binary") waiting.push(node.right, node.left);
    else if ("operand" in node) waiting.push(node.operand);
  }
  return found;
}

/** The columns that some expressions read, each once. */
export function columnsIn(...nodes: readonly Node[]): string[] {
  return [...new Set(within(...nodes).flatMap((node) => (node.kind === "name" ? node.name : [])))];
}

/** Whether an expression is a call of one of these functions. */
export const isCall = (node: Node, ...names: string[]): boolean => node.kind === "call" && names.includes(node.name);
