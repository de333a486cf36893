import { levelOf, percent, significant } from "../digits.js";
import type { Block, Summary } from "../document.js";
import type { BandOptions, RegressionResult, ReportedTerm } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { findingOnEffects, findingOnSelection } from "./effects.js";
import { distributions } from "./figures.js";
import { findingOnTerms } from "./findings.js";
import { methodSentences } from "./method-sentences.js";
import { predictionPart } from "./prediction.js";
import { scorePart, verdictOnError } from "./scores.js";
import { intervalOf, type Line, linesOf, numbers, pValueOf, recordsOf, termTable, type View } from "./terms.js";
import { findingOnValidation, validationPart } from "./validation.js";
import { listOf } from "./words.js";

const NO_PREDICTIONS = "The fixed effects are not estimated, so there is no intercept and no prediction error.";

/** What the coefficients say or, if there are none, how well the model predicts. */
function findingOn(result: RegressionResult, lines: readonly Line[], view: View): string {
  const slopes = lines.filter(({ aside }) => !aside);
  if (slopes.length > 0) return (view.band ? findingOnSelection : findingOnEffects)(result, slopes);
  if (lines.length > 0) return findingOnTerms(lines, result);
  if (!result.oob) return "The model has no coefficients, and no resample left rows out to score it on.";
  return verdictOnError(result.oob, result.level);
}

/** Some of a model's terms, which share a value that means no effect. */
interface Section {
  /** The result with only those terms. */
  readonly own: RegressionResult;
  readonly lines: Line[];
  readonly first: Line[];
  readonly view: View;
  readonly tables: Block[];
}

/** A p-value, marked where it is the least that the resamples can resolve. */
function pValueIn({ level, alternative, resamples }: RegressionResult, { pValue }: ReportedTerm): string | undefined {
  if (pValue === undefined) return undefined;
  const least = (alternative === "two-sided" ? 2 : 1) / (resamples + 1);
  return pValue > least ? pValueOf(pValue, 1 - level) : `≤${Number(significant(least, 2))}`;
}

function sectionOf(result: RegressionResult, effects: boolean): Section {
  const terms = result.terms.filter(({ marginal }) => (marginal !== undefined) === effects);
  const own = { ...result, terms, replicates: result.replicates };
  const band = result.terms.some(({ selected }) => selected !== undefined);
  const view: View = {
    reference: terms[0]?.nullValue ?? 0,
    band,
    oneUnit: !effects && result.statistic.standardizedPredictors === true,
  };
  const { lines, first } = linesOf(own, view);
  const shares = terms.map(({ selected }) => (selected === undefined ? selected : percent(selected, 0)));
  const more = [
    ...numbers("selected", shares),
    ...numbers(
      "p-value",
      terms.map((term) => pValueIn(result, term)),
    ),
  ];
  return { own, lines, first, view, tables: lines.length > 0 ? [termTable(own, lines, view, more)] : [] };
}

/** A model's coefficients, and their table if it has any. */
export const coefficientsOf = (result: RegressionResult): Section => sectionOf(result, false);

/** The marginal effects, which are on another scale than the coefficients. */
export function effectBlocks(result: RegressionResult, suffix = ""): Block[] {
  const { lines, view, tables } = sectionOf(result, true);
  if (lines.length === 0) return [];
  const { target = "target", positive } = result.statistic;
  const scale = positive === undefined ? `the predicted ${target}` : `the probability that ${target} is ${positive}`;
  const text = `Each is the change in ${scale}, averaged over the rows: from the reference level to the one named, or for each unit of a number.`;
  return [
    { kind: "heading", text: `Average marginal effects${suffix}` },
    ...tables,
    { kind: "sentence", text },
    ...(lines.every(({ term }) => result.terms[0].method === term.method) && result.terms.length > lines.length
      ? []
      : methodSentences(lines, view)),
  ];
}

/** Says so if what is predicted is a function of columns, and not a column. */
export function scaleBlocks({ statistic: { target, transforms } }: RegressionResult): Block[] {
  if (!Array.isArray(transforms)) return [];
  return [
    { kind: "sentence", text: `Errors and predictions are on the scale of ${target}, not of ${listOf(transforms)}.` },
  ];
}

/** A model's terms as records. */
export function termRecords(result: RegressionResult): Summary["records"] {
  return recordsOf(result).map((record) => ({
    ...record,
    kind: record.marginal === undefined ? "coefficient" : "marginal",
  }));
}

/** A model's coefficients, its prediction error, and its predictions. */
export function describeRegression(result: RegressionResult, band: BandOptions | undefined): Summary {
  const { statistic, oob, replicates, level, resamples, seed } = result;
  const [{ own, lines, first, view, tables }, effects] = [coefficientsOf(result), sectionOf(result, true)];
  const findings = [
    findingOn(result, first, view),
    ...(effects.first.length > 0 && !view.band ? [findingOnEffects(result, effects.first)] : []),
    ...findingOnValidation(result),
  ];
  const error = oob ? scorePart([{ losses: oob, replicates }], oob.share, level) : { blocks: [], records: [] };
  const validation = validationPart(result);
  const predictions = predictionPart(result, band);
  const { target, ...details } = statistic;
  const model = `Regression${target === undefined ? "" : ` of ${target}`} (${statistic.name})`;
  const shown = view.reference === 1 ? "ratios" : "coefficients";
  const title = lines.length > 0 ? `${model}: ${shown} with ${intervalOf(result, view)}s` : model;
  // Plots are of the coefficients, if there are any.
  const plotted = lines.length > 0 ? { own, view } : effects;
  const summary = summaryOf({ ...plotted.own, statistic: details }, plotted.view, title, findings, [
    ...tables,
    ...methodSentences(lines, view),
    ...effectBlocks(result),
    ...(oob ? [{ kind: "heading" as const, text: "Prediction error" }] : []),
    ...(result.absorbed ? [{ kind: "sentence" as const, text: NO_PREDICTIONS }] : []),
    ...(oob?.interval && lines.length > 0 ? [{ kind: "verdict" as const, text: verdictOnError(oob, level) }] : []),
    ...error.blocks,
    ...validation.blocks,
    ...predictions.blocks,
    ...(oob || result.predictions ? scaleBlocks(result) : []),
  ]);
  const [bands, others] = [true, false].map((wanted) =>
    summary.plots.filter(({ kind }) => (kind === "band") === wanted),
  );
  return {
    ...summary,
    ...(view.band && {
      meaning: `A ${levelOf(level)} band holds that share of the refits. It is not a confidence interval.`,
    }),
    plots: [...bands, ...others, ...distributions(plotted.own, plotted.view).map(({ figure }) => figure)],
    records: [
      ...termRecords(result),
      ...[...error.records, ...validation.records, ...predictions.records].map((record) => ({
        ...record,
        level,
        resamples,
        seed,
      })),
    ],
  };
}
