import { prefixed } from "@redeal/core/engine";
import { levelOf, percent, type Rounded } from "../digits.js";
import type { Block, Summary } from "../document.js";
import type { ModelsResult } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { methodSentences } from "./method-sentences.js";
import { coefficientsOf, effectBlocks, scaleBlocks, termRecords } from "./regression.js";
import { lossOf, roundedError, type Scored, scorePart, scoresOf } from "./scores.js";
import { spanColumns } from "./terms.js";
import { validationPart } from "./validation.js";

/** Whether one model is really better, and the intervals that say so. Nothing for a stored result that has none. */
function answerOf(sides: readonly Scored[], level: number): { text: string; table: Block } | undefined {
  const spans = sides.flatMap(({ losses }) => losses.interval ?? []);
  if (spans.length < 3) return undefined;
  const [first, second] = sides.map(({ name }) => name);
  const [gap, loss] = [spans[2], lossOf(sides[2].losses)];
  const range = ({ lower, upper }: Rounded): string => `(${levelOf(level)} interval ${lower} to ${upper})`;
  const better = (winner = "", loser = "", by = gap): string => {
    const text = roundedError(by);
    return `${winner} predicts new data better than ${loser}: its ${loss} is lower by ${text.estimate} ${range(text)}.`;
  };
  const texts = spans.map(roundedError);
  let text = `The data does not show which model predicts better: the ${loss} of ${second} less that of ${first} is ${texts[2].estimate} ${range(texts[2])}.`;
  if (gap.lower > 0) text = better(first, second);
  if (gap.upper < 0) text = better(second, first, { estimate: -gap.estimate, lower: -gap.upper, upper: -gap.lower });
  const columns = [{ title: `${loss} on new data`, cells: sides.map(({ name }) => name ?? "") }, ...spanColumns(texts)];
  return { text, table: { kind: "table", columns } };
}

/** Two models scored on the same resamples: their errors first, and then each one's coefficients. */
export function describeModels({ models, difference }: ModelsResult): Summary {
  const [first, second] = models;
  const alike = first.statistic.name === second.statistic.name;
  const names = models.map(({ statistic }, i) => (alike ? `${statistic.name} ${i + 1}` : statistic.name));
  const gaps = (term: string): Float64Array => {
    const [base, other] = models.map((model) => model.replicates?.(term) ?? new Float64Array());
    return other.map((value, i) => value - base[i]);
  };
  const sides: Scored[] = [
    ...models.flatMap(({ oob, replicates }, i) => (oob ? { name: names[i], losses: oob, replicates } : [])),
    { name: `${names[1]} - ${names[0]}`, losses: difference, replicates: first.replicates && gaps, reference: 0 },
  ];
  const { level, resamples, seed, statistic } = first;
  const scores = scorePart(sides, first.oob?.share ?? 0, level);
  const [{ name, text }] = scoresOf(difference);
  const answer = answerOf(sides, level);
  const wins =
    `${names[1]} predicted better than ${names[0]} in ${percent(difference.wins, 0)} of resamples and worse in ` +
    `${percent(difference.losses, 0)}; the mean change in ${name} was ${text.estimate}.`;
  const errors: Block[] = [
    ...(answer ? [answer.table] : []),
    ...scores.blocks,
    ...(answer ? [{ kind: "sentence" as const, text: wins }] : []),
  ];
  const validations = models.map((model, i) => validationPart(model, names[i]));
  const coefficients = models.flatMap((model, i): Block[] => {
    const { lines, view, tables } = coefficientsOf(model);
    const effects = effectBlocks(model, `: ${names[i]}`);
    if (lines.length === 0) return effects;
    const { formula } = model.statistic;
    const text = `${view.reference === 1 ? "Ratios" : "Coefficients"}: ${names[i]}${formula ? `, ${formula}` : ""}`;
    return [{ kind: "heading", text }, ...tables, ...methodSentences(lines, view), ...effects];
  });
  const diagnostics = models.flatMap((model, i) => model.diagnostics.map((found) => prefixed(`${names[i]}: `, found)));
  const standardizedPredictors = models.every((model) => model.statistic.standardizedPredictors);
  const run = { ...first, terms: [], statistic: { name: statistic.name, standardizedPredictors }, diagnostics };
  const title = `Prediction error for ${statistic.target}: ${names[1]} against ${names[0]}`;
  return {
    ...summaryOf(
      run,
      {},
      title,
      [answer?.text ?? wins],
      [...errors, ...scaleBlocks(first), ...validations.flatMap(({ blocks }) => blocks), ...coefficients],
    ),
    records: [
      ...models.flatMap((model, i) => termRecords(model).map((record) => ({ ...record, model: names[i] }))),
      ...[scores, ...validations]
        .flatMap(({ records }) => records)
        .map((record) => ({ ...record, level, resamples, seed })),
    ],
  };
}
