import { type Column, columnOf, type Labels, labelsOf, numbersOf, show, suggest, type Table } from "@redeal/core";
import { meanOf, rowIn, surveyOf } from "@redeal/core/engine";
import { baseOf, ELEMENTARY, FACTORS } from "./functions.js";
import { type Binary, type Call, columnsIn, faultAt, isCall, labelOf, type Node, print, TRUTHS } from "./syntax.js";

type Operation = (a: number, b: number) => number;

const ARITHMETIC = new Map<string, Operation>([
  ["+", (a, b) => a + b],
  ["-", (a, b) => a - b],
  ["*", (a, b) => a * b],
  ["/", (a, b) => a / b],
  ["^", (a, b) => a ** b],
]);

const CONDITIONS = new Map<string, Operation>([
  ["==", (a, b) => Number(a === b)],
  ["!=", (a, b) => Number(a !== b)],
  ["<", (a, b) => Number(a < b)],
  ["<=", (a, b) => Number(a <= b)],
  [">", (a, b) => Number(a > b)],
  [">=", (a, b) => Number(a >= b)],
  ["&", (a, b) => Number(a !== 0 && b !== 0)],
  ["|", (a, b) => Number(a !== 0 || b !== 0)],
]);

/** Whether an expression is true or false of each row. Its values are then 1 and 0. */
export function isCondition(node: Node): boolean {
  if (node.kind === "binary") return CONDITIONS.has(node.operator);
  if (node.kind === "unary") return node.operator === "!" || (node.operator === "(" && isCondition(node.operand));
  return node.kind === "call" && node.name === "I" && isCondition(node.operand);
}

/** The error for a level that a variable lacks. */
export function unknownLevel(variable: Node, level: string, levels: readonly string[], at = variable): Error {
  return faultAt(
    at,
    `${show(labelOf(variable))} has no level ${show(level)}. ${suggest(level, levels)}`,
    "UNKNOWN_LEVEL",
  );
}

/** Labels with `level` first. */
export function withFirst({ codes, levels }: Labels, level: string, variable: Node): Labels {
  const first = levels.indexOf(level);
  if (first < 0) throw unknownLevel(variable, level, levels);
  return {
    codes: codes.map((code) => (code === first ? 0 : code < first ? code + 1 : code)),
    levels: [level, ...levels.toSpliced(first, 1)],
  };
}

/** Works out expressions on tables. What depends on the data, such as the mean in `scale(x)`, is fixed on `data`. */
export class Values {
  readonly #moments = new Map<Node, readonly [number, number]>();

  constructor(readonly data: Table) {}

  of(node: Node, table: Table): Column {
    if (node.kind === "name") return columnOf(table, node.name);
    if (node.kind === "dot") throw faultAt(node, "A . stands for all other columns, so it cannot be computed with.");
    if (node.kind === "literal") return this.#checked(node, table, new Float64Array(table.n).fill(Number(node.value)));
    if (node.kind === "binary") return this.#checked(node, table, this.#binary(node, table));
    if (node.kind === "call") return this.#call(node, table);
    if (node.operator === "(") return this.of(node.operand, table);
    const values = this.numbers(node.operand, table);
    if (node.operator === "+") return values;
    return values.map(node.operator === "-" ? (value) => -value : (value) => Number(value === 0));
  }

  numbers(node: Node, table: Table): Float64Array {
    if (node.kind === "name" && !node.source) return numbersOf(table, node.name);
    const values = this.of(node, table);
    if (values instanceof Float64Array) return values;
    const found = `${show(labelOf(node))} must hold numbers, but holds categories such as ${show(values.levels[0])}.`;
    throw faultAt(node, found, "NOT_NUMERIC");
  }

  labels(node: Node, table: Table): Labels {
    const values = this.of(node, table);
    if (!(values instanceof Float64Array)) return values;
    if (isCondition(node)) return { codes: Int32Array.from(values), levels: TRUTHS };
    return labelsOf({ n: table.n, columns: new Map([["", values]]) }, "");
  }

  /** Returns `values` if they are finite, and otherwise names the first row that is not, with its cells. */
  #checked(node: Node, table: Table, values: Float64Array): Float64Array {
    if (surveyOf(values).finite) return values;
    const row = values.findIndex((value) => !Number.isFinite(value));
    if (row < 0) return values;
    const cells = columnsIn(node).map((name) => {
      const column = columnOf(table, name);
      return `column ${show(name)} is ${show("codes" in column ? column.levels[column.codes[row]] : column[row])}`;
    });
    const found = [`${print(node)} is ${Number.isNaN(values[row]) ? "undefined" : values[row]} at `, rowIn(table, row)];
    const remedy = `Leave out such rows, or use another function${isCall(node, "log") ? ", such as log1p" : ""}.`;
    throw faultAt(
      node,
      [found, cells.length > 0 ? `, where ${cells.join(" and ")}` : "", `. ${remedy}`],
      "OUT_OF_DOMAIN",
    );
  }

  /** One side of a comparison of text. A level that the data lacks is a slip, since it would match no row. */
  #text(node: Node, other: Node, table: Table): (row: number) => string {
    if (node.kind !== "literal" || typeof node.value !== "string") {
      const { codes, levels } = this.labels(node, table);
      return (row) => levels[codes[row]];
    }
    const { value } = node;
    const levels = table === this.data ? this.labels(other, table).levels : [value];
    if (!levels.includes(value)) throw unknownLevel(other, value, levels, node);
    return () => value;
  }

  #binary(node: Binary, table: Table): Float64Array {
    const { operator, left, right } = node;
    const operation = ARITHMETIC.get(operator) ?? CONDITIONS.get(operator);
    if (!operation) {
      const remedy = operator === "=" ? "To compare two values, write ==." : "For a product, write *.";
      throw faultAt(node, `${operator} is not arithmetic. ${remedy}`);
    }
    const equality = operator === "==" || operator === "!=";
    const [a, b] = [left, right].map((side) => {
      if (side.kind === "literal" && typeof side.value === "string") return undefined;
      return equality ? this.of(side, table) : this.numbers(side, table);
    });
    if (a instanceof Float64Array && b instanceof Float64Array) return a.map((value, i) => operation(value, b[i]));
    const [first, second] = [this.#text(left, right, table), this.#text(right, left, table)];
    return new Float64Array(table.n).map((_, i) => operation(Number(first(i) === second(i)), 1));
  }

  #scaled(node: Call, values: Float64Array): Float64Array {
    if (!this.#moments.has(node)) {
      const own = this.numbers(node.operand, this.data);
      const mean = node.options.get("center") === false ? 0 : meanOf(own);
      const sd = Math.sqrt((meanOf(own.map((value) => (value - mean) ** 2)) * own.length) / (own.length - 1));
      this.#moments.set(node, [mean, node.options.get("scale") === false ? 1 : sd || 1]);
    }
    const [mean, sd] = this.#moments.get(node) as [number, number];
    return values.map((value) => (value - mean) / sd);
  }

  #call(node: Call, table: Table): Column {
    const { name, operand, options } = node;
    if (name === "I") return this.of(operand, table);
    if (FACTORS.includes(name)) {
      const labels = this.labels(operand, table);
      // Other tables are matched to the data's levels by name, and may lack this one.
      return options.has("ref") && table === this.data
        ? withFirst(labels, String(options.get("ref")), operand)
        : labels;
    }
    if (name === "poly" || name === "offset") throw faultAt(node, `${name}() can only be a term of the right side.`);
    const values = this.numbers(operand, table);
    if (name === "scale") return this.#checked(node, table, this.#scaled(node, values));
    const apply = ELEMENTARY.get(name) as (value: number) => number;
    const unit = options.has("base") ? Math.log(baseOf(node) as number) : 1;
    return this.#checked(
      node,
      table,
      values.map((value) => apply(value) / unit),
    );
  }
}
