import { RedealError, type Regressor, type Scheme, show } from "@redeal/core";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { designOf, type Input, read } from "./input.js";

/** The flags that say what to fit. */
export interface ModelFlags extends Flags {
  target?: string;
  predictors?: string[];
  model?: string[];
  standardize?: true;
}

/** The column to predict. */
export function targetOf({ target }: ModelFlags): string {
  if (target === undefined) throw usage("Name the column to predict with --target.");
  return target;
}

/** Reads the target, the predictors and the design. `more` are predictors of another model. */
export async function readForModels(
  path: string,
  models: readonly Regressor[],
  schemes: readonly Scheme[],
  flags: ModelFlags,
  more: readonly string[] = [],
): Promise<Input> {
  const target = targetOf(flags);
  const named = [target, ...(flags.predictors ?? []), ...more].map((name) => ({ name, type: "infer" }) as const);
  const columns = [...named, ...designOf(schemes, flags)];
  const table = await read(path, { columns, rest: flags.predictors ? 0 : "all" }, flags);
  const values = table.columns[target];
  if (!Array.isArray(values) || models.some(({ task }) => task === "classification")) return table;
  throw new RedealError("NOT_A_NUMBER", [
    `Column ${show(target)} holds text, such as ${show(values[0])}. Write it as numbers or, to predict one of two classes, pass `,
    { plugin: "logistic" },
    ".",
  ]);
}
