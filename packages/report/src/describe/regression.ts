import { levelOf, percent } from "../digits.js";
import type { Block, Summary } from "../document.js";
import type { BandOptions, RegressionResult } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { distributions } from "./figures.js";
import { predictionPart } from "./prediction.js";
import { scorePart, verdictOnError } from "./scores.js";
import { intervalOf, type Line, linesOf, numbers, termTable, type View } from "./terms.js";
import { validationPart } from "./validation.js";
import { methodSentences, verdictBlock, verdictOnOne, verdictOnSeveral } from "./verdicts.js";
import { listOf, some } from "./words.js";

/** A predictor that is selected this often is called stable, as in Meinshausen & Bühlmann (2010). */
const STABLE = 0.9;

function verdictOnSelection(lines: readonly Line[]): string {
  const stable = lines.filter(({ term }) => (term.selected ?? 0) >= STABLE).map(({ name }) => name);
  const often = `in at least ${levelOf(STABLE)} of resamples`;
  if (stable.length === 0) return `No predictor was selected ${often}.`;
  return `The model selected ${stable.length} of ${some(lines.length, "predictor")} ${often}: ${listOf(stable)}.`;
}

function verdictOn(result: RegressionResult, lines: readonly Line[], view: View): string {
  const slopes = lines.some(({ aside }) => !aside) ? lines.filter(({ aside }) => !aside) : lines;
  if (view.band) return verdictOnSelection(slopes);
  if (slopes.length > 1) return verdictOnSeveral(slopes, view, "predictors");
  if (slopes.length === 1)
    return verdictOnOne(result, { ...slopes[0], name: `coefficient of ${slopes[0].name}` }, view);
  if (!result.oob) return "The model has no coefficients, and no resample left rows out to score it on.";
  return verdictOnError(result.oob, result.level);
}

/** A model's coefficients, and their table if it has any. */
export function coefficientsOf(result: RegressionResult): {
  lines: Line[];
  first: Line[];
  view: View;
  tables: Block[];
} {
  const { terms } = result;
  const view: View = { reference: 0, band: terms.some(({ selected }) => selected !== undefined) };
  const { lines, first } = linesOf(result, view);
  const shares = terms.map(({ selected }) => (selected === undefined ? selected : percent(selected, 0)));
  return {
    lines,
    first,
    view,
    tables: lines.length > 0 ? [termTable(result, lines, view, numbers("selected", shares))] : [],
  };
}

/** A model's coefficients, its prediction error, and its predictions. */
export function describeRegression(result: RegressionResult, band: BandOptions | undefined): Summary {
  const { statistic, oob, replicates, level, resamples, seed } = result;
  const { lines, first, view, tables } = coefficientsOf(result);
  const verdict = verdictBlock(verdictOn(result, first, view), lines);
  const error = oob ? scorePart([{ losses: oob, replicates }], oob.share, level) : { blocks: [], records: [] };
  const validation = validationPart(result);
  const predictions = predictionPart(result, band);
  const { target, ...details } = statistic;
  const model = `Regression${target === undefined ? "" : ` of ${target}`} (${statistic.name})`;
  const title = lines.length > 0 ? `${model}: coefficients with ${intervalOf(result, view)}s` : model;
  const summary = summaryOf({ ...result, statistic: details }, view, title, [
    ...tables,
    verdict,
    ...methodSentences(lines, view),
    ...(oob ? [{ kind: "heading" as const, text: "Prediction error" }] : []),
    ...(oob?.interval && lines.length > 0 ? [{ kind: "verdict" as const, text: verdictOnError(oob, level) }] : []),
    ...error.blocks,
    ...validation.blocks,
    ...predictions.blocks,
  ]);
  const [bands, others] = [true, false].map((wanted) =>
    summary.plots.filter(({ kind }) => (kind === "band") === wanted),
  );
  return {
    ...summary,
    plots: [...bands, ...others, ...distributions(result, view).map(({ figure }) => figure)],
    records: [
      ...summary.records.map((record) => ({ ...record, kind: "coefficient" })),
      ...[...error.records, ...validation.records, ...predictions.records].map((record) => ({
        ...record,
        level,
        resamples,
        seed,
      })),
    ],
  };
}
