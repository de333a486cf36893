import { centre, list, type ModelSpec, RedealError, show, type Table, type TrainingColumns } from "@redeal/core";
import { checkLimit, meanOf, proportionTraits, rowIn, surveyOf } from "@redeal/core/engine";
import { columnsOf, namesOf, type Part, partsOf, widthOf } from "./formula/coding.js";
import { MOST_PREDICTORS } from "./formula/expand.js";
import { type Form, formOf } from "./formula/form.js";
import { type Meaning, meaningsOf } from "./formula/meanings.js";
import { Values } from "./formula/values.js";
import { type Variable, variableOf } from "./formula/variables.js";
import { type Response, responseOf } from "./response.js";

/** The most numbers in a coded table. */
export const MOST_CELLS = 200_000_000;

/** Rows as a model sees them, without their target. */
export type Coded = Pick<TrainingColumns, "x" | "baseline">;

/** The data as a model sees it. */
export interface Predictors extends TrainingColumns {
  readonly form: Form;
  readonly response: Response;
  /** What each coefficient that can be read alone measures. */
  readonly meanings: readonly Meaning[];
  /** Codes the predictors of another table as those of the data were. */
  code(table: Table): Coded;
  /** If coded predictor `j` sets one level against another: the `classes` trait of its coefficient. */
  classesOf(j: number): Float64Array | undefined;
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

/** A column of numbers that never varies can stand in for a missing intercept. */
function checkVaries(variables: readonly Variable[], intercept: boolean): void {
  const constant = variables
    .filter((each) => ("codes" in each ? isConstant(each.codes) : intercept && isConstant(each.columns[0])))
    .map(({ label }) => label);
  if (constant.length === 0) return;
  const remedy = "A predictor that never varies has no effect to estimate: leave it out.";
  throw new RedealError("CONSTANT_COLUMN", `Every row has the same ${list(constant)}. ${remedy}`);
}

/** A product can be empty or overflow where none of its variables does. */
function checkProducts(table: Table, term: readonly Part[], columns: readonly Float64Array[]): void {
  const names = namesOf(term);
  const empty = names.filter((_, k) => columns[k].every((value) => value === 0));
  if (empty.length > 0) {
    const remedy = "No row has that combination, so merge levels or leave out the interaction.";
    throw new RedealError("CONSTANT_COLUMN", `Every row has 0 for ${list(empty)}. ${remedy}`);
  }
  for (const [k, column] of columns.entries()) {
    const row = surveyOf(column).finite ? -1 : column.findIndex((value) => !Number.isFinite(value));
    if (row >= 0)
      throw new RedealError("OUT_OF_DOMAIN", [
        `${show(names[k])} overflows at `,
        rowIn(table, row),
        ". Use larger units.",
      ]);
  }
}

function checkNames(names: readonly string[]): void {
  const seen = new Set<string>();
  const twice = names.filter((name) => seen.size === seen.add(name).size);
  if (twice.length === 0) return;
  throw new RedealError("INVALID_FORMULA", `Two coefficients would be called ${list(twice)}. Rename that column.`);
}

/** The `classes` trait of a contrast between the level `level` and the first. */
export const classesOfLevel = (codes: Int32Array, level: number): Float64Array =>
  Float64Array.from(codes, (code) => (code === 0 ? 0 : code === level ? 1 : 2));

/**
 * Codes the target and the predictors, which `spec` picks from `columns`. Text becomes an indicator for each level but
 * the reference.
 * @internal
 */
export function predictorsOf(table: Table, columns: readonly string[], spec: ModelSpec): Predictors {
  const { model, standardize, reference = {} } = spec;
  const [form, values] = [formOf(spec, columns), new Values(table)];
  const { intercept } = form;
  const response = responseOf(
    form.response,
    values,
    model?.task === "classification",
    reference,
    Boolean(table.weights),
  );
  const y = response.of(table);
  const variables = new Map([...new Set(form.terms.flat())].map((node) => [node, variableOf(node, values, reference)]));
  checkVaries([...variables.values()], intercept);
  const terms = partsOf(
    form.terms.map((term) => term.map((node) => variables.get(node) as Variable)),
    intercept,
  );
  const width = terms.reduce((sum, term) => sum + widthOf(term), 0);
  const remedy = [
    "Each level of a text column counts as one: leave out ids and free text, or name them in ",
    { option: "absorb" },
    ".",
  ];
  checkLimit("predictors", width, MOST_PREDICTORS, remedy);
  checkLimit("cells (rows × predictors)", width * table.n, MOST_CELLS, remedy);
  const names = terms.flatMap(namesOf);
  if (spec.formula !== undefined) checkNames(names);
  const sources = terms.flatMap((term) => {
    const own = columnsOf(term);
    if (term.length > 1) checkProducts(table, term, own);
    return own.map((column, k) => ({ term, column, level: k + 1 }));
  });
  const raw = sources.map(({ column }) => column);
  const scalers = standardize ? raw.map((column) => standardizer(column, table.weights)) : undefined;
  const added = (sum: Float64Array, offset: Float64Array): Float64Array => sum.map((value, i) => value + offset[i]);
  const coded = (x: Float64Array[], from: Table): Coded => {
    const offsets = form.offsets.map(({ operand }) => values.numbers(operand, from));
    return {
      x: scalers ? x.map((column, j) => scalers[j].apply(column)) : x,
      baseline: offsets.length > 0 ? offsets.reduce(added) : undefined,
    };
  };
  return {
    ...coded(raw, table),
    y,
    target: response.details.target,
    names,
    intercept,
    form,
    response,
    meanings: meaningsOf(terms, form.terms),
    offsets: scalers?.map(({ offset }) => offset),
    code: (other) =>
      coded(
        terms.flatMap((term) => columnsOf(term, other)),
        other,
      ),
    classesOf(j) {
      // A level that has a column of its own, as without an intercept, is set against no other.
      if (!sources[j] || !intercept) return undefined;
      const { term, column, level } = sources[j];
      const [{ variable }] = term;
      if (term.length === 1 && "codes" in variable) return classesOfLevel(variable.codes, level);
      const share = proportionTraits(column)?.proportion;
      return share && column.map((value) => Number(value === (share.between?.[1] ?? 1)));
    },
  };
}

/** One row of a set of columns. @internal */
export function rowOf(x: readonly Float64Array[], row: number): number[] {
  return x.map((column) => column[row]);
}
