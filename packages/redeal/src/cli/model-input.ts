import { RedealError, type Regressor, type Scheme, show } from "@redeal/core";
import type { ColumnRequest } from "@redeal/io";
import type { ModelOptions } from "@redeal/regression";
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
  formula?: string;
  reference?: string[];
  model?: string[];
  standardize?: true;
  absorb?: string[];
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

/** The scheme of the flags; or none, if they name fixed effects and leave the choice to those. */
export function schemeFor(flags: ModelFlags, scheme: Scheme): Scheme | undefined {
  const { absorb, cluster, strata, block, blockType } = flags;
  return absorb && (flags.scheme ?? cluster ?? strata ?? block ?? blockType) === undefined ? undefined : scheme;
}

/** What the flags say to fit, as the library's options. */
export function modelOptionsOf({
  target,
  predictors,
  formula,
  reference,
  standardize,
  marginal,
  absorb,
}: ModelFlags): ModelOptions {
  if (target === undefined && formula === undefined)
    throw usage("Name the column to predict with --target, or give a --formula such as 'y ~ a + b'.");
  return { target, predictors, formula, reference: reference && referenceOf(reference), standardize, marginal, absorb };
}

/** Reads the design, and the columns of one model or of two `sides`. */
export async function readForModels(
  path: string,
  models: readonly Regressor[],
  schemes: readonly Scheme[],
  flags: ModelFlags,
  sides: readonly ModelOptions[],
): Promise<Input> {
  const { manyLevels, mentionsOf } = await import("@redeal/regression");
  const wanted = sides.map(mentionsOf);
  const mentioned = wanted.flatMap(({ columns }) => columns);
  // Left to themselves, yes and no would become 1 and 0, and lose the level that was named.
  const labels = new Set(mentioned.flatMap(({ name, text }) => (text ? name : [])));
  const named = mentioned.map(({ name }): ColumnRequest => ({ name, type: labels.has(name) ? "label" : "infer" }));
  const design = [...designOf(schemes, flags), ...(flags.absorb ?? []).flatMap((name) => asked(name, "id"))];
  const table = await read(
    path,
    {
      columns: [...named, ...design],
      rest: wanted.some(({ rest }) => rest) ? "all" : 0,
      whereNamed: (column) => mentioned.find(({ name }) => name === column)?.place ?? "",
    },
    flags,
  );
  const [{ target }] = wanted;
  // Now, since a run with a term for each of hundreds of levels may take an hour.
  for (const name of table.names.filter(
    (each) => each !== target && !design.some((request) => request.name === each),
  )) {
    const column = table.columns[name];
    const count = Array.isArray(column) ? new Set(column).size : 0;
    for (const { parts = [] } of count < SLOW_LEVELS ? [] : manyLevels(name, count, models[0]))
      tell(await inFlags(parts));
  }
  const values = target === undefined ? undefined : table.columns[target];
  if (!Array.isArray(values) || models.some(({ task }) => task === "classification")) return table;
  throw new RedealError("NOT_A_NUMBER", [
    `Column ${show(target)} holds text, such as ${show(values[0])}. Write it as numbers or, to predict one of two classes, pass `,
    { plugin: "logistic" },
    ".",
  ]);
}
