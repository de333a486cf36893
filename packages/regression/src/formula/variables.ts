import { type Labels, RedealError, show, suggest, type Table } from "@redeal/core";
import { orthogonalPolynomials } from "./poly.js";
import { type Call, faultAt, isCall, labelOf, type Node, named } from "./syntax.js";
import { isCondition, type Values, withFirst } from "./values.js";

/** The level of each column that the others are set against. */
export type References = Readonly<Record<string, string | number>>;

/** A variable of categories. The first of its levels is the reference. */
export interface Factor extends Labels {
  readonly label: string;
  /** The level of each row of a table, as an index into `levels`. */
  codesOf(table: Table): Int32Array;
}

/** A variable of numbers: one column, or a polynomial's several. */
export interface Numeric {
  readonly label: string;
  readonly names: readonly string[];
  /** Its columns on the data. */
  readonly columns: readonly Float64Array[];
  columnsOf(table: Table): readonly Float64Array[];
}

/** One thing that a term multiplies, fixed on the data. */
export type Variable = Factor | Numeric;

/** The level that `reference` gives a column, or `factor` of one. */
function referenceOf(node: Node, reference: References): string | undefined {
  const column = node.kind === "call" && isCall(node, "factor", "as.factor") ? node.operand : node;
  return column.kind === "name" && Object.hasOwn(reference, column.name) ? String(reference[column.name]) : undefined;
}

/** Whether `reference` has a say in how an expression is coded. */
export const takesReference = (node: Node, column: string): boolean =>
  referenceOf(node, { [column]: "" }) !== undefined;

/** Any expression as categories. */
export function factorOf(node: Node, values: Values, reference: References): Factor {
  const [label, first, found] = [labelOf(node), referenceOf(node, reference), values.labels(node, values.data)];
  const { codes, levels } = first === undefined ? found : withFirst(found, first, named(label));
  return {
    label,
    codes,
    levels,
    codesOf(table) {
      if (table === values.data) return codes;
      const own = values.labels(node, table);
      if (own.levels === levels) return own.codes;
      const places = own.levels.map((level) => {
        if (levels.includes(level)) return levels.indexOf(level);
        const lack = `Column ${show(label)} has the level ${show(level)}, which the data to fit on lacks.`;
        throw new RedealError("UNKNOWN_LEVEL", `${lack} ${suggest(level, levels)}`);
      });
      return own.codes.map((code) => places[code]);
    },
  };
}

function polynomialOf(node: Call, values: Values): Omit<Numeric, "columns"> {
  const { operand, options } = node;
  const [label, degree] = [labelOf(node), Number(options.get("degree") ?? 1)];
  const powers = Array.from({ length: degree }, (_, k) => k + 1);
  const names = degree === 1 ? [label] : powers.map((power) => `${label}[${power}]`);
  if (options.get("raw")) {
    const raised = powers.map(
      (value): Node => ({
        ...node,
        kind: "binary",
        operator: "^",
        left: operand,
        right: { ...node, kind: "literal", value },
      }),
    );
    return { label, names, columnsOf: (table) => raised.map((each) => values.numbers(each, table)) };
  }
  const data = values.numbers(operand, values.data);
  const distinct = new Set<number>();
  if (!data.some((value) => distinct.add(value).size > degree)) {
    const found = `${show(labelOf(operand))} has ${distinct.size} distinct values, too few for a degree of ${degree}.`;
    throw faultAt(node, `${found} Lower the degree.`);
  }
  const basis = orthogonalPolynomials(data, degree);
  return { label, names, columnsOf: (table) => basis(values.numbers(operand, table)) };
}

/** An expression as a variable. Text, conditions and columns that have a reference level are categories. */
export function variableOf(node: Node, values: Values, reference: References): Variable {
  if (node.kind === "call" && node.name === "poly") {
    const polynomial = polynomialOf(node, values);
    return { ...polynomial, columns: polynomial.columnsOf(values.data) };
  }
  const [label, own] = [labelOf(node), values.of(node, values.data)];
  if ("codes" in own || isCondition(node) || referenceOf(node, reference) !== undefined)
    return factorOf(node, values, reference);
  return { label, names: [label], columns: [own], columnsOf: (table) => [values.numbers(node, table)] };
}
