import { isRedealError, show } from "@redeal/core";
import jsep from "jsep";
import { callOf } from "./functions.js";
import { BARE_NAME, type Binary, faultAt, type Name, type Node, type Span, TRUTHS } from "./syntax.js";

/** These keep every walk of the tree within the stack. */
const MOST_OPERANDS = 500;
const DEEPEST = 50;

/** R's binary operators, from the loosest. `^` binds tighter than a sign, so it is read with its operand. */
const LEVELS = [["="], ["~"], ["|"], ["&"], ["==", "!=", "<", "<=", ">", ">="], ["+", "-"], ["*", "/"], [":"]];
const PRECEDENCE = Object.fromEntries(LEVELS.flatMap((level, rank) => level.map((mark) => [mark, rank + 1])));

/** An operand that has been read, or what jsep makes of two. */
type Parsed = Node | { readonly operator: string; readonly left: Parsed; readonly right: Parsed; kind?: undefined };

/** The part of jsep's class that is used. Its own declarations leave the class out. */
interface Scanner {
  index: number;
  readonly expr: string;
  readonly char: string;
  gobbleSpaces(): void;
  gobbleToken(): Parsed | false;
  gobbleBinaryOp(): string | false;
  gobbleBinaryExpression(): Parsed | false;
  gobbleExpression(): Parsed | false;
  gobbleArguments(closer: number): Node[];
  gobbleNumericLiteral(): { value: number };
  gobbleStringLiteral(): { value: string };
}

const { Jsep } = jsep as unknown as {
  Jsep: (new (text: string) => Scanner) & { binary_ops: object; max_binop_len: number };
};

/** Quoted text is a column wherever text would mean nothing. */
const asColumn = (node: Node): Node =>
  node.kind === "literal" && typeof node.value === "string" ? { ...node, kind: "name", name: node.value } : node;

function treeOf(parsed: Parsed): Node {
  if (parsed.kind) return parsed;
  const { operator } = parsed;
  let [left, right] = [treeOf(parsed.left), treeOf(parsed.right)];
  const compares = operator === "==" || operator === "!=";
  if (!compares || right.kind === "literal") left = asColumn(left);
  if (operator !== "=" && (!compares || left.kind === "literal")) right = asColumn(right);
  return { kind: "binary", operator, left, right, source: left.source, start: left.start, end: right.end };
}

/** jsep, with R's operands in place of JavaScript's. */
class Parser extends Jsep {
  #operands = 0;
  #depth = 0;
  /** An operator that is no tighter than this ends the expression. */
  #floor = 0;

  /** From `start` to here, or the one character there. */
  span(start = this.index): Span {
    return { source: this.expr, start, end: Math.max(this.index, start + 1) };
  }

  override gobbleBinaryOp(): string | false {
    const operator = super.gobbleBinaryOp();
    if (!operator || PRECEDENCE[operator] > this.#floor) return operator;
    this.index -= operator.length;
    return false;
  }

  /** An expression that runs to a comma, a closing bracket or the end. */
  override gobbleExpression(): Node {
    const node = this.#above(0);
    if (",)".includes(this.char)) return node;
    const remedy = "Join terms with an operator such as +, and put a name that has spaces or signs in `backquotes`.";
    throw faultAt(this.span(), `${this.#next()} cannot follow what comes before it. ${remedy}`);
  }

  override gobbleToken(): Node {
    this.gobbleSpaces();
    if (++this.#operands > MOST_OPERANDS || ++this.#depth > DEEPEST) {
      const limits = `A formula may hold ${MOST_OPERANDS} names and numbers, nested ${DEEPEST} deep.`;
      throw faultAt(this.span(), `${limits} Write . for all other columns.`, "TOO_LARGE");
    }
    const node = /[-+!]/.test(this.char) ? this.#signed() : this.#power();
    this.#depth--;
    return node;
  }

  #next(): string {
    return show(String.fromCodePoint(this.expr.codePointAt(this.index) as number));
  }

  #above(floor: number): Node {
    const outer = this.#floor;
    this.#floor = floor;
    const node = treeOf(this.gobbleBinaryExpression() as Parsed);
    this.#floor = outer;
    return node;
  }

  #signed(): Node {
    const [operator, span] = [this.char, this.span()];
    this.index++;
    const operand = asColumn(operator === "!" ? this.#above(PRECEDENCE["&"]) : this.gobbleToken());
    return { ...span, end: operand.end, kind: "unary", operator, operand };
  }

  #power(): Node {
    const left = this.#operand();
    this.gobbleSpaces();
    const mark = ["^", "**"].find((each) => this.expr.startsWith(each, this.index));
    if (!mark) return left;
    this.index += mark.length;
    return treeOf({ operator: "^", left, right: this.gobbleToken() });
  }

  /** What the brackets that open here hold. */
  #bracketed(): Node[] {
    const opening = this.span();
    this.index++;
    try {
      return this.gobbleArguments(")".charCodeAt(0));
    } catch (error) {
      if (isRedealError(error)) throw error;
      if (this.char === "" && !this.expr.endsWith(",)")) throw faultAt(opening, "This bracket is never closed.");
      throw faultAt(this.span(this.index - 1), "An argument is missing here.");
    }
  }

  /** What jsep reads here, or else `fault`. */
  #literal<T>(read: () => { value: T }, fault: string): Span & { value: T } {
    const start = this.index;
    try {
      return { value: read().value, ...this.span(start) };
    } catch {
      throw faultAt(this.span(start), fault);
    }
  }

  #operand(): Node {
    const start = this.index;
    if (this.char === "(") {
      const [inner, ...others] = this.#bracketed();
      if (!inner || others.length > 0) throw faultAt(this.span(start), "Brackets must hold one expression.");
      return { ...this.span(start), kind: "unary", operator: "(", operand: asColumn(inner) };
    }
    if (/^\.?\d/.test(this.expr.slice(start, start + 2))) {
      const fault = "This is not a number. Put a name that starts with a digit in `backquotes`.";
      return { ...this.#literal(() => this.gobbleNumericLiteral(), fault), kind: "literal" };
    }
    if (/[`"']/.test(this.char)) {
      const quoted = this.#literal(() => this.gobbleStringLiteral(), "This quote is never closed.");
      return this.expr[start] === "`"
        ? { ...quoted, kind: "name", name: quoted.value }
        : { ...quoted, kind: "literal" };
    }
    BARE_NAME.lastIndex = start;
    const name = BARE_NAME.exec(this.expr)?.[0];
    if (name === undefined) {
      const found = this.char === "" ? "the formula ends" : `there is ${this.#next()}`;
      const remedy = this.char === "~" ? " What is predicted goes before the ~." : "";
      throw faultAt(this.span(), `A column or a number should come next, but ${found}.${remedy}`);
    }
    this.index += name.length;
    const column: Name = { ...this.span(start), kind: "name", name };
    if (name === ".") return { ...column, kind: "dot" };
    if (TRUTHS.includes(name)) return { ...column, kind: "literal", value: name === TRUTHS[1] };
    this.gobbleSpaces();
    if (this.char !== "(") return column;
    const written = this.#bracketed().map((node, k) => (k === 0 ? asColumn(node) : node));
    return callOf(column, written, this.index);
  }
}

/** The two sides of a formula. Nothing in the text is ever run. */
export function parse(text: string): Binary {
  // jsep's operators are global, so any other user of it gets its own back.
  const { binary_ops, max_binop_len } = Jsep;
  Object.assign(Jsep, { binary_ops: PRECEDENCE, max_binop_len: 2 });
  try {
    const parser = new Parser(text);
    const tree = parser.gobbleExpression();
    if (parser.char !== "") throw faultAt(parser.span(), `This ${show(parser.char)} is outside any brackets.`);
    if (tree.kind !== "binary" || tree.operator !== "~")
      throw faultAt(tree, "A formula is what to predict, then ~, then the predictors, as in y ~ a + b.");
    const { left, right } = tree;
    if (left.kind !== "binary" || left.operator !== "~") return tree;
    throw faultAt({ ...right, start: text.lastIndexOf("~", right.start) }, "A formula has only one ~.");
  } finally {
    Object.assign(Jsep, { binary_ops, max_binop_len });
  }
}
