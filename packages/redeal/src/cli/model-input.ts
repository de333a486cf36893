import { RedealError, type Regressor, type Scheme, show } from "@redeal/core";
import { usage } from "./exit.js";
import { tell } from "./failure.js";
import type { Flags } from "./flags.js";
import { asked, designOf, type Input, read } from "./input.js";
import { inFlags } from "./voice.js";

/** A text predictor with this many levels makes a run slow. */
const SLOW_LEVELS = 200;

/** The flags that say what to fit. */
export interface ModelFlags extends Flags {
  target?: string;
  predictors?: string[];
  model?: string[];
  standardize?: true;
  absorb?: string[];
}

/** The column to predict. */
export function targetOf({ target }: ModelFlags): string {
  if (target === undefined) throw usage("Name the column to predict with --target.");
  return target;
}

/** The fixed effects and the scheme. They choose their own if no flag names one. */
export function effectsOf(flags: ModelFlags, scheme: Scheme): { absorb?: string[]; scheme?: Scheme } {
  const { absorb, cluster, strata, block, blockType } = flags;
  return absorb && (flags.scheme ?? cluster ?? strata ?? block ?? blockType) === undefined
    ? { absorb }
    : { absorb, scheme };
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
  const columns = [...named, ...designOf(schemes, flags), ...(flags.absorb ?? []).flatMap((name) => asked(name, "id"))];
  const table = await read(path, { columns, rest: flags.predictors ? 0 : "all" }, flags);
  // Now, since a run with a term for each of hundreds of levels may take an hour.
  for (const name of flags.predictors ?? table.names) {
    const column = table.columns[name];
    const isPredictor = name !== target && (flags.predictors || !columns.some((request) => request.name === name));
    const count = isPredictor && Array.isArray(column) ? new Set(column).size : 0;
    if (count < SLOW_LEVELS) continue;
    const { manyLevels } = await import("@redeal/regression");
    for (const { parts = [] } of manyLevels(name, count, models[0])) tell(await inFlags(parts));
  }
  const values = table.columns[target];
  if (!Array.isArray(values) || models.some(({ task }) => task === "classification")) return table;
  throw new RedealError("NOT_A_NUMBER", [
    `Column ${show(target)} holds text, such as ${show(values[0])}. Write it as numbers or, to predict one of two classes, pass `,
    { plugin: "logistic" },
    ".",
  ]);
}
