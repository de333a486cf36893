import { columnOf, labelsOf, type Preparation, RedealError, show, suggest, type Table, type Text } from "@redeal/core";
import { gather, invalidOption, onesAmong, surveyOf } from "@redeal/core/engine";
import { outOfDomain } from "./define.js";

/** The columns of a score of predicted classes. */
export const CLASSES = { prediction: "class", truth: "class" } as const;

/** One value of a column of classes or groups. */
export type Label = string | number | boolean;

/** The options of the scores that read two classes. */
export interface LabelOptions {
  /** The class that counts as positive, against all others. Default: 1, `true` or "yes", beside 0, −1, `false` or "no". */
  readonly positive?: Label;
}

/** The option `key`, which names a label. */
export function labelOption<K extends string>(options: { readonly [key in K]?: Label }, key: K): Label | undefined {
  const label: unknown = options[key];
  if (label === undefined || ["string", "number", "boolean"].includes(typeof label)) return label as Label | undefined;
  throw invalidOption({ option: key }, "be a label, as text or a number", label);
}

/** Throws unless a numeric column holds whole numbers: scores that are passed as classes would never match. */
export function checkClasses(name: string, table: Table, column: string): void {
  const values = columnOf(table, column);
  if (!(values instanceof Float64Array) || surveyOf(values).whole) return;
  const bad = values.find((value) => !Number.isInteger(value)) as number;
  const remedy = "The prediction comes first and the truth second; cut scores at a threshold to get classes.";
  throw outOfDomain(name, "classes", column, bad, remedy);
}

/** Throws unless two columns hold classes that can agree: both text, or both whole numbers. */
export function checkAlike(name: string, table: Table, columns: readonly string[]): void {
  for (const column of columns) checkClasses(name, table, column);
  const [first, second] = columns.map((column) => columnOf(table, column) instanceof Float64Array);
  if (first === second) return;
  const found = `Of ${show(columns[0])} and ${show(columns[1])}, one holds text and the other numbers`;
  throw new RedealError("OUT_OF_DOMAIN", `${found}, so they never agree. Code the classes alike for ${name}.`);
}

/** 1 in the rows that hold `label`, and 0 elsewhere. */
export function indicator(table: Table, column: string, label: Label): Float64Array {
  const values = columnOf(table, column);
  const numeric = values instanceof Float64Array;
  const cells = numeric ? values : values.codes;
  const wanted = numeric ? Number(label) : values.levels.indexOf(String(label));
  const out = new Float64Array(table.n);
  for (let i = 0; i < out.length; i++) out[i] = Number(cells[i] === wanted);
  return out;
}

/** Throws if `found` marks no row, or leaves that to the stream that the table is part of. */
export function checkFound(found: Float64Array, label: Label, column: string, context: Preparation): void {
  if (found.includes(1)) return;
  const remedy = suggest(String(label), labelsOf(context.sample.table, column).levels);
  const what = `Column ${show(column)} has no label ${show(label)}.`;
  const error = new RedealError("UNKNOWN_LABEL", `${what} ${remedy}`);
  if (!context.lacks) throw error;
  context.lacks(what, error);
}

const NAME_A_CLASS: Text = ["Name a class as ", { option: "positive" }, "."];
const YES = /^(true|yes|1)$/i;
const NO = /^(false|no|0)$/i;

/** 1 in the rows of the positive class, and 0 elsewhere. Which class that is, is never guessed from the alphabet. */
export function positives(
  name: string,
  table: Table,
  column: string,
  positive: Label | undefined,
  remedy?: Text,
): Float64Array {
  const values = columnOf(table, column);
  if (positive === undefined && values instanceof Float64Array && onesAmong(values) !== undefined) return values;
  if (remedy === undefined) checkClasses(name, table, column);
  if (positive !== undefined) return indicator(table, column, positive);
  const refuse = (label: Label): RedealError =>
    outOfDomain(name, "labels of 0 and 1", column, label, remedy ?? NAME_A_CLASS);
  if (values instanceof Float64Array) {
    const negative = values.includes(0) ? 0 : -1;
    const bad = values.find((value) => value !== 1 && value !== negative);
    if (bad !== undefined) throw refuse(bad);
    return indicator(table, column, 1);
  }
  const bad = values.levels.find((level) => !YES.test(level) && !NO.test(level));
  if (bad !== undefined) throw refuse(bad);
  const isPositive = Float64Array.from(values.levels, (level) => Number(YES.test(level)));
  return gather(isPositive, values.codes, new Float64Array(table.n));
}

/** {@link positives} of the true labels, which are a score's second column and must hold any class that was named. */
export function truthOf(name: string, table: Table, positive: Label | undefined, context: Preparation): Float64Array {
  const column = context.columns[1];
  const truth = positives(name, table, column, positive);
  if (positive !== undefined && table === context.sample.table) checkFound(truth, positive, column, context);
  return truth;
}
