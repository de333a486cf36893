import { RedealError, type Regressor, type Scheme, show } from "@redeal/core";
import type { ColumnRequest } from "@redeal/io";
import type { ModelOptions } from "@redeal/regression";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { designOf, type Input, read } from "./input.js";

/** The flags that say what to fit. */
export interface ModelFlags extends Flags {
  target?: string;
  predictors?: string[];
  formula?: string;
  reference?: string[];
  model?: string[];
  standardize?: true;
  marginal?: string[];
}

function referenceOf(pairs: readonly string[]): ModelOptions["reference"] {
  const levels = new Map<string, string>();
  for (const pair of pairs) {
    const at = pair.indexOf("=");
    if (at < 1)
      throw usage(`--reference takes a column and its level, as in arm=control, but was given ${show(pair)}.`);
    const column = pair.slice(0, at);
    if (levels.has(column)) throw usage(`--reference names ${show(column)} twice.`);
    levels.set(column, pair.slice(at + 1));
  }
  return Object.fromEntries(levels);
}

/** What the flags say to fit, as the library's options. */
export function modelOptionsOf({
  target,
  predictors,
  formula,
  reference,
  standardize,
  marginal,
}: ModelFlags): ModelOptions {
  if (target === undefined && formula === undefined)
    throw usage("Name the column to predict with --target, or give a --formula such as 'y ~ a + b'.");
  return { target, predictors, formula, reference: reference && referenceOf(reference), standardize, marginal };
}

/** Reads the design, and the columns of one model or of two `sides`. */
export async function readForModels(
  path: string,
  models: readonly Regressor[],
  schemes: readonly Scheme[],
  flags: ModelFlags,
  sides: readonly ModelOptions[],
): Promise<Input> {
  const { mentionsOf } = await import("@redeal/regression");
  const wanted = sides.map(mentionsOf);
  const mentioned = wanted.flatMap(({ columns }) => columns);
  // Left to themselves, yes and no would become 1 and 0, and lose the level that was named.
  const labels = new Set(mentioned.flatMap(({ name, text }) => (text ? name : [])));
  const named = mentioned.map(({ name }): ColumnRequest => ({ name, type: labels.has(name) ? "label" : "infer" }));
  const table = await read(
    path,
    {
      columns: [...named, ...designOf(schemes, flags)],
      rest: wanted.some(({ rest }) => rest) ? "all" : 0,
      whereNamed: (column) => mentioned.find(({ name }) => name === column)?.place ?? "",
    },
    flags,
  );
  const [{ target }] = wanted;
  const values = target === undefined ? undefined : table.columns[target];
  if (!Array.isArray(values) || models.some(({ task }) => task === "classification")) return table;
  throw new RedealError("NOT_A_NUMBER", [
    `Column ${show(target)} holds text, such as ${show(values[0])}. Write it as numbers or, to predict one of two classes, pass `,
    { plugin: "logistic" },
    ".",
  ]);
}
