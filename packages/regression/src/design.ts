import {
  centre,
  columnOf,
  type Labels,
  labelsOf,
  list,
  numbersOf,
  RedealError,
  show,
  suggest,
  type Table,
  type TrainingColumns,
} from "@redeal/core";
import { checkLimit, meanOf, proportionTraits } from "@redeal/core/engine";

const MOST_PREDICTORS = 2000;
const MOST_CELLS = 200_000_000;

/** The data as a model sees it. */
export interface Predictors extends TrainingColumns {
  /** Codes the predictors of another table as those of the data were. */
  code(table: Table): Float64Array[];
  /** If coded predictor `j` sets one level against another: the `classes` trait of its coefficient. */
  classesOf(j: number): Float64Array | undefined;
}

/** The level of `name` that each row of `table` has, as an index into the data's `levels`. */
function recode(table: Table, name: string, levels: readonly string[]): Int32Array {
  const own = labelsOf(table, name);
  if (own.levels === levels) return own.codes;
  const places = own.levels.map((level) => {
    if (levels.includes(level)) return levels.indexOf(level);
    const found = `Column ${show(name)} has the level ${show(level)}, which the data to fit on lacks.`;
    throw new RedealError("UNKNOWN_LEVEL", `${found} ${suggest(level, levels)}`);
  });
  return own.codes.map((code) => places[code]);
}

function indicators(codes: Int32Array, count: number): Float64Array[] {
  const columns = Array.from({ length: count - 1 }, () => new Float64Array(codes.length));
  for (let i = 0; i < codes.length; i++) if (codes[i] > 0) columns[codes[i] - 1][i] = 1;
  return columns;
}

/** Subtracts the mean of `column` and divides by its standard deviation, with divisor n. */
function standardizer(
  column: Float64Array,
  weights?: Float64Array,
): { offset: number; apply(other: Float64Array): Float64Array } {
  const { values, origin, scale } = centre(column);
  const mean = meanOf(values, weights);
  const sd = Math.sqrt(
    meanOf(
      values.map((value) => (value - mean) ** 2),
      weights,
    ),
  );
  const apply = (other: Float64Array): Float64Array => {
    const out = new Float64Array(other.length);
    for (let i = 0; i < out.length; i++) out[i] = (other[i] / scale - origin / scale - mean) / sd;
    return out;
  };
  return { offset: origin / scale / sd, apply };
}

/** Whether every row of a column is the same. */
function isConstant(values: Float64Array | Int32Array): boolean {
  return values.every((value) => value === values[0]);
}

/** A target as 0 and 1. The second of its two values, in alphabetical or numeric order, is class 1. */
export function classesOf(table: Table, target: string): Labels {
  const labels = labelsOf(table, target);
  const isShare = (level: string): boolean => Number(level) >= 0 && Number(level) <= 1;
  const shares = labels.levels.every(isShare) && labels.levels.some((level) => !Number.isInteger(Number(level)));
  if (shares && (table.weights || labels.levels.length > 2)) {
    throw new RedealError("NOT_BINARY", [
      `A classifier needs a target with two classes, but ${show(target)} holds proportions, and a `,
      { option: "weight" },
      " is not a number of trials. Write a row for each trial or, for ratios of the proportions, use ",
      { plugin: "poissonRegression" },
      ".",
    ]);
  }
  if (labels.levels.length === 2) return labels;
  throw new RedealError(
    "NOT_BINARY",
    `A classifier needs a target with two values, but ${show(target)} has ${labels.levels.length}: ` +
      `${list(labels.levels)}. Recode it, or use a regression model.`,
  );
}

/** The numbers that a model is fitted to. */
export function targetOf(table: Table, target: string, classify: boolean): Float64Array {
  return classify ? Float64Array.from(classesOf(table, target).codes) : numbersOf(table, target);
}

/**
 * Codes the target, which is the first of `columns`, and the predictors. Text becomes an indicator for each level but
 * the alphabetically first.
 * @internal
 */
export function predictorsOf(
  table: Table,
  columns: readonly string[],
  classify: boolean,
  standardize: boolean,
): Predictors {
  const [target, ...predictors] = columns;
  const y = targetOf(table, target, classify);
  const stored = predictors.map((name) => columnOf(table, name));
  const constant = predictors.filter((_, j) => isConstant("codes" in stored[j] ? stored[j].codes : stored[j]));
  if (constant.length > 0) {
    const remedy = "A predictor that never varies has no effect to estimate: leave it out.";
    throw new RedealError("CONSTANT_COLUMN", `Every row has the same ${list(constant)}. ${remedy}`);
  }
  const levels = stored.map((column) => ("levels" in column ? column.levels : undefined));
  const names = predictors.flatMap((name, j) => levels[j]?.slice(1).map((level) => `${name}[${level}]`) ?? name);
  const remedy = [
    "Each level of a text column counts as one: leave out ids and free text, or name them in ",
    { option: "absorb" },
    ".",
  ];
  checkLimit("predictors", names.length, MOST_PREDICTORS, remedy);
  checkLimit("cells (rows × predictors)", names.length * table.n, MOST_CELLS, remedy);
  const expand = (from: Table): Float64Array[] =>
    predictors.flatMap((name, j) => {
      const known = levels[j];
      return known ? indicators(recode(from, name, known), known.length) : [numbersOf(from, name)];
    });
  const sources = stored.flatMap((column, j) =>
    Array.from(levels[j]?.slice(1) ?? [""], (_, k) => [column, k + 1] as const),
  );
  const raw = expand(table);
  const scalers = standardize ? raw.map((column) => standardizer(column, table.weights)) : undefined;
  const scaled = (x: Float64Array[]): Float64Array[] => (scalers ? x.map((column, j) => scalers[j].apply(column)) : x);
  return {
    x: scaled(raw),
    y,
    target,
    names,
    offsets: scalers?.map(({ offset }) => offset),
    code: (other) => scaled(expand(other)),
    classesOf(j) {
      const [column, level] = sources[j] ?? [];
      if (!column) return undefined;
      if ("codes" in column)
        return Float64Array.from(column.codes, (code) => (code === 0 ? 0 : code === level ? 1 : 2));
      const share = proportionTraits(column)?.proportion;
      return share && column.map((value) => Number(value === (share.between?.[1] ?? 1)));
    },
  };
}

/** One row of a set of columns. @internal */
export function rowOf(x: readonly Float64Array[], row: number): number[] {
  return x.map((column) => column[row]);
}
