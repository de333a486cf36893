import { isRedealError, RedealError, type Statistic } from "@redeal/core";
import { readColumns, sourceOf } from "@redeal/core/engine";
import type { Columns, FileTable } from "@redeal/io";
import { compareModelsAsync, type Loss, regressAsync } from "@redeal/oob";
import { formOf, type ModelOptions, modelColumns, predictorsOf } from "@redeal/regression";
import type { BandOptions } from "@redeal/report";
import { runnerOf } from "../control.js";
import { refuse, usage } from "../exit.js";
import { type Input, nameOf, pathOf, readAnother, Spellings } from "../input.js";
import { type ModelFlags, modelOptionsOf, readForModels, schemeFor } from "../model-input.js";
import { annotate, checkOutputs, checkSimultaneous, deliver } from "../output.js";
import { intervalsOf, makerOf, modelsOf, only, schemesOf, settingsOf } from "../plugins.js";

interface RegressFlags extends ModelFlags {
  loss?: Loss;
  validate?: true;
  versusPredictors?: string[];
  versusFormula?: string;
  exponentiate?: true;
  predict?: string;
  band?: true;
}

/** Points along a band: enough for a smooth curve. */
const BAND_POINTS = 41;

function bandOver(
  table: Input,
  predictors: readonly string[],
  fit: ModelOptions,
  read: readonly string[],
): BandOptions {
  const x = table.columns[predictors[0]];
  if (predictors.length !== 1 || Array.isArray(x)) {
    throw usage("--band needs exactly one predictor, of numbers. For other models, give rows to --predict.");
  }
  const [low, high] = [x.reduce((a, b) => Math.min(a, b)), x.reduce((a, b) => Math.max(a, b))];
  const at = Array.from({ length: BAND_POINTS }, (_, i) => low + ((high - low) * i) / (BAND_POINTS - 1));
  // The dots are on the scale that is predicted.
  const { y } = predictorsOf(readColumns(sourceOf(table.data()), read, { missing: "drop" }).table, read, fit);
  return { predictor: predictors[0], at, data: { x, y } };
}

/** Reads the rows to predict, each column as the data's was read. None may be dropped: results go by row number. */
async function readNewRows(
  path: string,
  data: Columns,
  predictors: readonly string[],
  flags: RegressFlags,
): Promise<FileTable> {
  const columns = predictors.map((name) => ({ name, type: Array.isArray(data[name]) ? "label" : "number" }) as const);
  const { na, decimal, encoding } = flags;
  const table = await readAnother(path, { columns }, { na, decimal, encoding }).catch((error) => {
    // The last sentence of a message may propose to drop the row.
    const at = isRedealError(error) ? error.parts.findIndex((part) => Object(part).option === "missing") : -1;
    throw at < 1
      ? error
      : new RedealError(error.code, [error.parts.slice(0, at - 1), "Each row to predict needs a value there."]);
  });
  for (const name of predictors) {
    const spellings = new Spellings();
    for (const each of [data, table.columns]) spellings.apply(each, [name]);
  }
  return table;
}

/** What the second of two models has in place of the first one's predictors. */
function rivalOf(flags: RegressFlags): ModelOptions | undefined {
  const { versusFormula: formula, versusPredictors: predictors } = flags;
  if ((formula ?? flags.formula) !== undefined)
    refuse(flags, ["versusPredictors"], "beside a formula: give the second model by --versus-formula alone");
  return formula === undefined ? predictors && { predictors } : { formula };
}

/** The option `validate`, with the scores that `--stat` adds. */
async function validateOf(flags: RegressFlags): Promise<Statistic[] | undefined> {
  if (!flags.validate) {
    refuse(flags, ["stat"], "without --validate");
    return undefined;
  }
  return Promise.all(
    (flags.stat ?? []).map(async (text) => (await makerOf<Statistic>("statistic", text)).make([], {})),
  );
}

/** `redeal regress`. */
export async function regress(file: string | undefined, flags: RegressFlags): Promise<void> {
  const [path, fit] = [pathOf(file), modelOptionsOf(flags)];
  const { loss, exponentiate, predict } = flags;
  const rival = rivalOf(flags);
  const [models, intervals, schemes, run] = await Promise.all([
    modelsOf(flags.model),
    intervalsOf(flags),
    schemesOf(flags),
    runnerOf(flags),
  ]);
  const [interval, scheme] = [only("--interval", intervals), only("--scheme", schemes)];
  if (models.length > 2) throw usage(`--model takes one model, or two to compare, but was given ${models.length}.`);
  const comparing = models.length === 2 || rival !== undefined;
  if (comparing) refuse(flags, ["precision", "predict", "band"], "when two models are compared");
  if (flags.band) refuse(flags, ["predict"], "with --band, which chooses its own rows");
  if (flags.plot === undefined && flags.report === undefined) refuse(flags, ["band"], "without --plot or --report");
  const validate = await validateOf(flags);
  await checkOutputs(flags, predict === undefined ? [path] : [path, predict]);

  const sides = rival ? [fit, { target: rival.predictors && fit.target, ...rival }] : [fit];
  const table = await readForModels(path, models, schemes, flags, sides);
  const options = {
    ...settingsOf(flags),
    ...fit,
    loss,
    exponentiate,
    validate,
    interval,
    scheme: schemeFor(flags, scheme),
  };
  const source = nameOf(path);
  if (comparing) {
    const pair = [models[0], { model: models[1] ?? models[0], ...rival }] as const;
    const both = await run((control) => compareModelsAsync(table.data(), { ...options, models: pair, ...control }));
    for (const each of both.models) await annotate(each, table.diagnostics);
    return deliver(both, flags, { source });
  }
  const available = table.names.filter((name) => name !== flags.weight && !scheme.columns?.includes(name));
  const single = { ...fit, model: models[0] };
  const [read, predictors] = [modelColumns(single)(available, table.names), formOf(fit, available).inputs];
  const band = flags.band && bandOver(table, predictors, single, read);
  const added = predict === undefined ? undefined : await readNewRows(predict, table.columns, predictors, flags);
  const newRows = band ? { [band.predictor]: band.at } : added?.columns;
  const result = await run((control) =>
    regressAsync(table.data(), { ...options, model: models[0], newRows, ...control }),
  );
  if (!newRows) checkSimultaneous(result, flags);
  if (!result.oob) refuse(flags, ["loss"], "here, since this scheme leaves no rows out to score");
  await deliver(await annotate(result, [...table.diagnostics, ...(added?.diagnostics ?? [])]), flags, { source, band });
}
