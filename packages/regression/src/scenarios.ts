import {
  type Column,
  columnOf,
  Distribution,
  labelsOf,
  type ModelSpec,
  RedealError,
  show,
  type Table,
  withColumn,
} from "@redeal/core";
import { checkLimit, inPlace } from "@redeal/core/engine";
import { type Coded, classesOfLevel, MOST_CELLS, type Predictors } from "./design.js";
import { FACTORS } from "./formula/functions.js";
import type { Meaning } from "./formula/meanings.js";
import { columnsIn, faultAt, isCall, type Node, named, within } from "./formula/syntax.js";
import { isCondition, Values } from "./formula/values.js";
import { factorOf } from "./formula/variables.js";

/** Half the step of a slope, in standard deviations. A model that may be a staircase, as a tree is, needs a long one. */
const STEP = { smooth: 1e-4, unknown: 0.1 };

/** The rows of a table with one column changed in several ways. Each way after the first is set against the first. */
export interface Scenarios {
  readonly column: string;
  /** A term for each of those differences. */
  readonly terms: readonly { readonly name: string; readonly classes?: Float64Array }[];
  /** For a column of levels: the one that each term names, and the one that it is set against. */
  readonly levels?: readonly Pick<Meaning, "level" | "against">[];
  /** For a slope, each row's difference is divided by its entry in `widths`. */
  on(table: Table): { readonly ways: readonly Coded[]; readonly widths?: Float64Array };
}

function codedWith(design: Predictors, table: Table, column: string, ways: readonly Column[]): Coded[] {
  const cells = ways.length * table.n * design.names.length;
  checkLimit(
    "cells (rows × predictors × levels)",
    cells,
    MOST_CELLS,
    "Ask for the effect of a column with fewer levels.",
  );
  return inPlace(`the marginal effect of ${show(column)}, which tries other values of it`, () =>
    ways.map((way) => design.code(withColumn(table, column, way))),
  );
}

function byLevels(design: Predictors, { levels, codes }: ReturnType<typeof factorOf>, column: string): Scenarios {
  return {
    column,
    terms: levels.slice(1).map((level, k) => ({
      name: `marginal(${column}[${level}])`,
      classes: classesOfLevel(codes, k + 1),
    })),
    levels: levels.slice(1).map((level) => ({ level, against: levels[0] })),
    on(table) {
      const own = columnOf(table, column);
      const all = (level: string): Column =>
        "codes" in own
          ? { codes: new Int32Array(table.n), levels: [level] }
          : new Float64Array(table.n).fill(Number(level));
      return { ways: codedWith(design, table, column, levels.map(all)) };
    },
  };
}

/** Central differences. Under a function such as a logarithm, a step is `relative` to its value, to stay on one side of 0. */
function bySlope(design: Predictors, data: Float64Array, column: string, share: number, relative: boolean): Scenarios {
  const { sd } = new Distribution(data);
  const stepAt = (value: number): number =>
    share * (relative && Math.abs(value) > 1e-10 * sd ? Math.min(sd, Math.abs(value)) : sd);
  return {
    column,
    terms: [{ name: `marginal(${column})` }],
    on(table) {
      const values = columnOf(table, column) as Float64Array;
      const [down, up] = [-1, 1].map((side) => values.map((value) => value + side * stepAt(value)));
      return { ways: codedWith(design, table, column, [down, up]), widths: up.map((value, i) => value - down[i]) };
    },
  };
}

/** How to change a column to see its effect: to each of its levels, or by a small step. `smooth` is said of the model. */
export function scenariosOf(
  design: Predictors,
  table: Table,
  column: string,
  { reference = {} }: ModelSpec,
  smooth: boolean,
): Scenarios {
  const { terms, offsets } = design.form;
  const uses = within(...new Set(terms.flat()), ...offsets).filter((node) => columnsIn(node).includes(column));
  const data = columnOf(table, column);
  const categorical =
    "codes" in data ||
    Object.hasOwn(reference, column) ||
    uses.some((node) => isCall(node, ...FACTORS) && !within(node).some(isCondition));
  const distinct = new Set<number>();
  if (categorical || !data.some((value) => distinct.add(value).size > 2)) {
    const first = uses.flatMap((node) => (node.kind === "call" && node.options.get("ref")) || []).map(String);
    const ref = first.find((level) => labelsOf(table, column).levels.includes(level));
    const levels = factorOf(named(column), new Values(table), ref === undefined ? reference : { [column]: ref });
    if (levels.levels.length > 1) return byLevels(design, levels, column);
    throw new RedealError("CONSTANT_COLUMN", `Every row has the same ${show(column)}, so it has no marginal effect.`);
  }
  const step = uses.find(isCondition);
  if (step) {
    const found = `This condition makes a step in ${show(column)}, which then has no average slope.`;
    throw faultAt(step, `${found} Predict new rows on either side of it instead.`, "UNSUPPORTED");
  }
  const isPolynomial = (node: Node): boolean => node.kind === "name" || isCall(node, "poly", "scale");
  return bySlope(design, data, column, smooth ? STEP.smooth : STEP.unknown, !uses.every(isPolynomial));
}

/** What each marginal effect of a column measures. */
export const meaningsIn = ({ column, terms, levels }: Scenarios): Meaning[] =>
  terms.map(({ name }, k) => ({ term: name, variable: column, ...levels?.[k] }));
