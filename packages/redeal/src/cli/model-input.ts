import { type Regressor, type Scheme, show } from "@redeal/core";
import type { FileTable } from "@redeal/io";
import { usage } from "./exit.js";
import type { Flags } from "./flags.js";
import { designOf, fold, read } from "./input.js";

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
export function readForModels(
  path: string,
  models: readonly Regressor[],
  schemes: readonly Scheme[],
  flags: ModelFlags,
  more: readonly string[] = [],
): Promise<FileTable> {
  const classify = models.some(({ task }) => task === "classification");
  const columns = [
    { name: targetOf(flags), type: classify ? "infer" : "number" } as const,
    ...[...(flags.predictors ?? []), ...more].map((name) => ({ name, type: "infer" }) as const),
    ...designOf(schemes, flags),
  ];
  return read(path, { columns, rest: flags.predictors ? 0 : "all" }, flags).catch((error) => {
    if (
      error.code === "NOT_A_NUMBER" &&
      !classify &&
      fold(error.message).includes(fold(`column ${show(flags.target)}`))
    ) {
      error.message += " To predict one of two classes, pass --model logistic.";
    }
    throw error;
  });
}
