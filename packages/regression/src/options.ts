import { RedealError, type Regressor, show, suggest } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { checkFormula, type Form, formOf } from "./formula/form.js";
import { parse } from "./formula/parse.js";
import { faultAt } from "./formula/syntax.js";
import { takesReference } from "./formula/variables.js";
import { ols } from "./ols.js";

/** What to fit: a `target` and its `predictors`, or a `formula`. */
export interface ModelOptions<C extends string = string> {
  /** The column to predict. */
  readonly target?: C;
  /** Default: every other column that the scheme does not use. Text is coded against its reference level. */
  readonly predictors?: readonly C[];
  /** The target and the predictors as R writes them, such as `"log(y) ~ a * b + poly(x, 2)"`. */
  readonly formula?: string;
  /** For some columns, the level that the others are set against. Default: the alphabetically first. */
  readonly reference?: Readonly<Record<string, string | number>>;
  /** Default: `ols()`. */
  readonly model?: Regressor;
  /** Gives each coded predictor mean 0 and standard deviation 1 (divisor n), once, before resampling. */
  readonly standardize?: boolean;
  /** Columns whose average effect on the prediction follows the coefficients, as terms named like `marginal(age)`. */
  readonly marginal?: C | readonly C[];
  /**
   * Columns whose levels are fixed effects: the slopes are those with a dummy for each level, but neither those nor the
   * intercept get a term. Numbers are read as labels. Unless a scheme is named, whole levels of the first are drawn.
   */
  readonly absorb?: readonly C[];
}

/** The keys of {@link ModelOptions}. @internal */
export const MODEL_OPTIONS: readonly string[] = [
  "target",
  "predictors",
  "formula",
  "reference",
  "model",
  "standardize",
  "marginal",
  "absorb",
];

/** The columns whose effects are asked for. */
export const marginalsOf = ({ marginal = [] }: ModelOptions): string[] => [...new Set([marginal].flat())];

/** Whether a model codes a column as categories if it is given a reference level. @internal */
export function canRefer(form: Form, { model }: ModelOptions, column: string): boolean {
  const coded = [...form.terms.flat(), ...(model?.task === "classification" ? [form.response] : [])];
  return coded.some((node) => takesReference(node, column));
}

/** Checks what can be checked without the data. */
export function checkTypes(options: ModelOptions): void {
  const { target, predictors, formula, reference = {}, model = ols(), standardize = false, marginal = [] } = options;
  const check = (valid: boolean, name: string, value: unknown, rule: string): void => {
    if (!valid) throw invalidOption({ option: name }, `be ${rule}`, value);
  };
  const isNames = (names: unknown): boolean => Array.isArray(names) && names.every((name) => typeof name === "string");
  const isLevel = (level: unknown): boolean => typeof level === "string" || typeof level === "number";
  const isLevels =
    Object.prototype.toString.call(reference) === "[object Object]" && Object.values(reference).every(isLevel);
  if (formula === undefined) {
    check(typeof target === "string", "target", target, "the name of the column to predict, unless there is a formula");
  } else {
    check(typeof formula === "string" && formula.trim() !== "", "formula", formula, 'text such as "y ~ a + b"');
    for (const option of (["target", "predictors"] as const).filter((name) => options[name] !== undefined)) {
      const clash = [
        { option: "formula" },
        " names the target and the predictors itself, so leave out ",
        { option },
        ".",
      ];
      throw new RedealError("INVALID_OPTION", clash);
    }
    parse(formula);
  }
  check(predictors === undefined || isNames(predictors), "predictors", predictors, "an array of column names");
  check(isLevels, "reference", reference, 'an object of columns and their levels, such as { arm: "control" }');
  check(typeof model?.fit === "function", "model", model, "a regressor such as ols(), with its brackets");
  check(typeof standardize === "boolean", "standardize", standardize, "true or false");
  check(isNames([marginal].flat()), "marginal", marginal, "the name of a column, or an array of them");
}

function checkAgainst(form: Form, options: ModelOptions): void {
  const refuse = (option: string, column: string, kind: string): never => {
    const remedy = form.inputs.length > 0 && !form.inputs.includes(column) ? ` ${suggest(column, form.inputs)}` : "";
    throw new RedealError("INVALID_OPTION", [{ option }, ` names ${show(column)}, which is not ${kind}.${remedy}`]);
  };
  for (const column of Object.keys(options.reference ?? {}))
    if (!canRefer(form, options, column)) refuse("reference", column, "a predictor, as it is or in factor()");
  for (const column of marginalsOf(options))
    if (!form.inputs.includes(column)) refuse("marginal", column, "a column that the model predicts from");
  if (options.standardize && !form.intercept) {
    const clash = [{ option: "standardize" }, " centres the predictors, which changes a model that has no intercept."];
    throw faultAt(parse(options.formula as string).right, [clash, " Use scale(x, center = FALSE)."], "INVALID_OPTION");
  }
}

/** Checks the options, and returns the `columns` method of a statistic. The target comes first. @internal */
export function modelColumns(
  options: ModelOptions,
): (available: readonly string[], all?: readonly string[]) => readonly string[] {
  checkTypes(options);
  return (available, all) => {
    if (all && options.formula !== undefined) checkFormula(options.formula, available, all);
    const form = formOf(options, available);
    checkAgainst(form, options);
    return form.columns;
  };
}
