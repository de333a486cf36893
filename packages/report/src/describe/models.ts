import { prefixed } from "@redeal/core/engine";
import { percent } from "../digits.js";
import type { Block, Summary } from "../document.js";
import type { ModelsResult } from "../results.js";
import { summaryOf } from "./bootstrap.js";
import { coefficientsOf, effectBlocks, scaleBlocks, termRecords } from "./regression.js";
import { type Scored, scorePart, scoresOf } from "./scores.js";
import { methodSentences } from "./verdicts.js";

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
  const verdict =
    `${names[1]} predicted better than ${names[0]} in ${percent(difference.wins, 0)} of resamples and worse in ` +
    `${percent(difference.losses, 0)}; the mean change in ${name} was ${text.estimate}.`;
  const coefficients = models.flatMap((model, i): Block[] => {
    const { lines, view, tables } = coefficientsOf(model);
    const effects = effectBlocks(model, `: ${names[i]}`);
    if (lines.length === 0) return effects;
    const { formula } = model.statistic;
    const text = `${view.reference === 1 ? "Ratios" : "Coefficients"}: ${names[i]}${formula ? `, ${formula}` : ""}`;
    return [{ kind: "heading", text }, ...tables, ...methodSentences(lines, view), ...effects];
  });
  const diagnostics = models.flatMap((model, i) => model.diagnostics.map((found) => prefixed(`${names[i]}: `, found)));
  const run = { ...first, terms: [], statistic: { name: statistic.name }, diagnostics };
  const title = `Prediction error for ${statistic.target}: ${names[1]} against ${names[0]}`;
  return {
    ...summaryOf(run, { reference: 0 }, title, [
      ...scores.blocks,
      ...scaleBlocks(first),
      { kind: "verdict", text: verdict },
      ...coefficients,
    ]),
    records: [
      ...models.flatMap((model, i) => termRecords(model).map((record) => ({ ...record, model: names[i] }))),
      ...scores.records.map((record) => ({ ...record, level, resamples, seed })),
    ],
  };
}
