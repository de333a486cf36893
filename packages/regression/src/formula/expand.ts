// The algebra of Wilkinson & Rogers (1973), "Symbolic description of factorial models for analysis of variance",
// *Applied Statistics* 22, 392–399, with R's order of terms.
import { type Binary, type Call, faultAt, type Node, print } from "./syntax.js";

/** The most columns that a model may have, and so the most terms. */
export const MOST_PREDICTORS = 2000;
/** The most pairs of terms that one formula may multiply. */
const MOST_PRODUCTS = 1_000_000;

/** The right side of a formula, multiplied out. */
export interface Expansion {
  /** Each is the variables that it multiplies. Main effects come first, then pairs, and so on. */
  readonly terms: readonly (readonly Node[])[];
  readonly intercept: boolean;
  readonly offsets: readonly Call[];
}

/** Terms in order, each with a bit set for each of its variables. */
type Terms = Set<bigint>;

class Expander {
  intercept = true;
  readonly offsets = new Map<string, Call>();
  readonly variables: Node[] = [];
  readonly #bits = new Map<string, bigint>();
  #products = 0;

  constructor(private readonly others: readonly string[]) {}

  /** `adding` is false under a minus, and `crossed` is set within an interaction. */
  termsOf(node: Node, adding: boolean, crossed: boolean): Terms {
    if (node.kind === "binary") return this.#limited(node, this.#combined(node, adding, crossed));
    if (node.kind === "unary") {
      if (node.operator === "!") throw faultAt(node, "Put a condition inside I().");
      const inner = this.termsOf(node.operand, adding !== (node.operator === "-"), crossed);
      return node.operator === "-" ? new Set() : inner;
    }
    if (node.kind === "literal") {
      if (node.value !== 0 && node.value !== 1)
        throw faultAt(node, "Outside I(), a number is 1 for an intercept or 0 for none. Put arithmetic inside I().");
      this.intercept = (node.value === 1) === adding;
      return new Set();
    }
    if (node.kind === "dot") {
      this.#limited(node, { size: this.others.length });
      return new Set(this.others.map((name) => this.#bitOf({ ...node, kind: "name", name })));
    }
    if (node.kind === "name" || node.name !== "offset") return new Set([this.#bitOf(node)]);
    if (crossed || !adding) throw faultAt(node, "An offset can only be added to the other terms, with +.");
    this.offsets.set(print(node), node);
    return new Set();
  }

  #bitOf(node: Node): bigint {
    const key = print(node);
    if (!this.#bits.has(key)) this.#bits.set(key, 1n << BigInt(this.variables.push(node) - 1));
    return this.#bits.get(key) as bigint;
  }

  #limited<T extends { size: number }>(node: Node, terms: T): T {
    if (terms.size <= MOST_PREDICTORS && this.#products <= MOST_PRODUCTS) return terms;
    const limits = `A formula may make ${MOST_PREDICTORS} terms, from a million products.`;
    throw faultAt(node, `This multiplies out to too much. ${limits} Use fewer interactions.`, "TOO_LARGE");
  }

  /** Adds to `out` each of `left` times each of `right`. */
  #cross(node: Node, left: Terms, right: Terms, out: Terms): Terms {
    for (const a of left) {
      for (const b of right) out.add(a | b);
      this.#products += right.size;
      this.#limited(node, out);
    }
    return out;
  }

  #factor(node: Node, adding: boolean): Terms {
    const terms = this.termsOf(node, adding, true);
    if (terms.size > 0) return terms;
    throw faultAt(node, "This holds no column to make an interaction of. Put arithmetic inside I().");
  }

  #power(node: Binary, adding: boolean): Terms {
    const { left, right } = node;
    if (right.kind !== "literal" || !Number.isInteger(right.value) || Number(right.value) < 1)
      throw faultAt(right, "Outside I(), ^ takes a whole number: the highest order of the interactions.");
    const base = this.#factor(left, adding);
    // R reads x^2 as x, which is never what was meant.
    if (base.size === 1 && left.kind !== "dot")
      throw faultAt(node, `Outside I(), ^ makes interactions of several terms. For a power, write I(${print(node)}).`);
    let terms = base;
    for (let order = 1; order < Math.min(Number(right.value), base.size); order++)
      terms = this.#cross(node, base, terms, new Set());
    return terms;
  }

  #combined(node: Binary, adding: boolean, crossed: boolean): Terms {
    const { operator } = node;
    if (operator === "^") return this.#power(node, adding);
    if (operator === "+" || operator === "-") {
      const terms = this.termsOf(node.left, adding, crossed);
      for (const term of this.termsOf(node.right, adding === (operator === "+"), crossed))
        terms[operator === "+" ? "add" : "delete"](term);
      return terms;
    }
    if (!"*:/".includes(operator)) {
      const span = { ...node, start: node.source.indexOf(operator, node.left.end), end: node.right.start };
      const remedy = operator === "|" ? " There are no random effects: resample clusters instead." : "";
      throw faultAt(span, `${operator} does not join terms. Put a condition inside I().${remedy}`);
    }
    const [left, right] = [node.left, node.right].map((side) => this.#factor(side, adding));
    if (operator === ":") return this.#cross(node, left, right, new Set());
    if (operator === "*") return this.#cross(node, left, right, new Set([...left, ...right]));
    return this.#cross(node, new Set([[...left].reduce((all, term) => all | term)]), right, left);
  }
}

/** Multiplies out the right side of a formula. `others` are the columns that `.` stands for. */
export function expand(right: Node, others: readonly string[]): Expansion {
  const expander = new Expander(others);
  const terms = Array.from(expander.termsOf(right, true, false), (term) => {
    const bits = term.toString(2);
    return expander.variables.filter((_, j) => bits[bits.length - 1 - j] === "1");
  });
  const { intercept, offsets } = expander;
  if (terms.length === 0 && !intercept) throw faultAt(right, "This leaves no coefficient to estimate.");
  return { terms: terms.sort((a, b) => a.length - b.length), intercept, offsets: [...offsets.values()] };
}
