import { levelOf, percent, type Rounded, round, type Span, significant } from "../digits.js";
import type { Block, Column, Fields, Spread } from "../document.js";
import type { Losses } from "../results.js";
import { labelOf, numbers, spanColumns } from "./terms.js";

/** A part of a regression's summary. */
export interface Part {
  readonly blocks: readonly Block[];
  readonly records: readonly Fields[];
}

/** One model's losses, or the difference between two. It has a name if there are others. */
export interface Scored {
  readonly name?: string;
  readonly losses: Losses;
  readonly replicates?: (term: string) => Float64Array;
  readonly reference?: number;
}

/** A score of single resamples: its mean, and its band. */
interface Score extends Span {
  readonly name: string;
  readonly key: keyof typeof TERMS;
  readonly text: Rounded;
}

/** What a regression's `replicates` calls each score. */
const TERMS = { rmse: "(oob rmse)", score: "(oob loss)" };

const ESTIMATORS = [
  ["apparent", "apparent", "too low: scored on rows it has seen"],
  ["optimismCorrected", "optimism-corrected", "too low if the model memorises"],
  ["err632", ".632", "a blend of the first and the last"],
  ["err632Plus", ".632+", "that blend, allowing for overfitting"],
  ["err1", "leave-one-out bootstrap", "a little high: refits see fewer rows"],
] as const;

/** What a sentence calls the mean of a loss. */
export function lossOf({ loss }: Losses): string {
  if (loss === "misclassification") return "misclassification rate";
  if (loss === "brier") return "Brier score";
  if (loss.endsWith("deviance") || loss.endsWith("loss")) return `mean ${loss}`;
  return `mean ${loss} ${loss === "squared" || loss === "absolute" ? "error" : "loss"}`;
}

/** The scores to show, the main one first. Squared error is easier to read as its root. */
export function scoresOf(losses: Losses): Score[] {
  const keys = losses.loss === "squared" ? (["rmse"] as const) : (["score", "rmse"] as const);
  return keys.map((key) => {
    const { mean: estimate, lower, upper } = losses[key];
    // The ends are tail quantiles of the scores, good to about a hundredth of their width.
    const error = (upper - lower) / 100;
    const span = { estimate, lower, upper, monteCarloError: { lower: error, upper: error } };
    return { ...span, key, name: key === "rmse" ? "RMSE" : lossOf(losses), text: round(span) };
  });
}

/** The interval on the loss as text, to the two digits of its width that the data supports. */
export function roundedError(span: Span): Rounded {
  const error = Number.isFinite(span.upper - span.lower) ? (span.upper - span.lower) / 20 : 0;
  return round({ ...span, monteCarloError: { lower: error, upper: error } });
}

/** The one sentence on how well a model will predict. */
export function verdictOnError(losses: Losses, level: number): string {
  const { interval, loss } = losses;
  // The square of an error can be too large or too small for a number, where its root is not.
  if (
    !interval ||
    !Number.isFinite(interval.estimate) ||
    (interval.upper === 0 && losses.score.mean === 0 && loss === "squared")
  ) {
    const [{ name, text }] = scoresOf(losses);
    return `On rows that it had not seen, the model's ${name} averaged ${text.estimate}.`;
  }
  const [name, change] =
    loss === "squared" ? ["RMSE", (end: number) => Math.sqrt(Math.max(0, end))] : [lossOf(losses), Number];
  const [estimate, lower, upper] = [interval.estimate, interval.lower, interval.upper].map(change);
  const text = roundedError({ estimate, lower, upper });
  const figure = `about ${text.estimate} (${levelOf(level)} interval ${text.lower} to ${text.upper})`;
  return `On new data, this model's ${loss === "squared" ? "typical error (RMSE)" : name} is ${figure}.`;
}

function estimatorTable(sides: readonly Scored[]): Block {
  const [{ losses }] = sides;
  const cells = (side: Losses, show: (loss: number) => string): string[] => ESTIMATORS.map(([key]) => show(side[key]));
  const roots =
    sides.length === 1 && losses.loss === "squared" ? cells(losses, (loss) => significant(Math.sqrt(loss))) : [];
  const columns: Column[] = [
    { title: sides.length > 1 ? lossOf(losses) : "other estimates", cells: ESTIMATORS.map(([, name]) => name) },
    ...sides.flatMap((side) =>
      numbers(
        side.name ?? lossOf(losses),
        cells(side.losses, (loss) => significant(loss, side.reference === undefined ? 4 : 2)),
      ),
    ),
    ...numbers("its root", roots),
    { title: "how to read it", cells: ESTIMATORS.map(([, , use]) => use), prose: true },
  ];
  return { kind: "table", columns };
}

function recordsOf({ name: model, losses }: Scored): Fields[] {
  const method = "spread of scores";
  return [
    ...(losses.interval ? [{ term: "interval", ...losses.interval, method: lossOf(losses) }] : []),
    ...scoresOf(losses).map(({ key, estimate, lower, upper }) => ({ term: key, estimate, lower, upper, method })),
    ...ESTIMATORS.map(([key]) => ({ term: key, estimate: losses[key], method: lossOf(losses) })),
  ].map((record) => ({ ...record, kind: "oob", model }));
}

/** The out-of-bag scores, and the estimates of the loss on new rows. `share` is the share of rows left out. */
export function scorePart(sides: readonly Scored[], share: number, level: number): Part {
  const scores = sides.flatMap((side) =>
    scoresOf(side.losses).map((score) => ({
      ...score,
      side,
      name: side.name ? `${score.name}, ${side.name}` : score.name,
    })),
  );
  const meaning =
    (sides[0].losses.interval
      ? `Use ${sides.length > 1 ? "the figures above" : "that figure"}; the rest are checks. `
      : "") +
    `Out of bag is each refit's score on the ${percent(share, 0)} of rows that it did not see: its ends are their spread, not a confidence interval.`;
  const panels = scores.flatMap(({ side: { replicates, reference }, ...score }): Spread[] => {
    const bar = { ...score, name: `mean and middle ${levelOf(level)}`, label: labelOf(score.text), marked: true };
    return replicates ? [{ name: score.name, reference, values: () => replicates(TERMS[score.key]), bars: [bar] }] : [];
  });
  const caption = "One score for each resample. The shade is their spread, not a confidence interval.";
  const figure = { kind: "oob", title: "Out-of-bag scores", caption, panels } as const;
  const texts = scores.map(({ text }) => text);
  const columns = [{ title: "out of bag", cells: scores.map(({ name }) => name) }, ...spanColumns(texts, "mean")];
  return {
    blocks: [
      { kind: "sentence", text: meaning },
      { kind: "table", columns },
      ...(panels.length > 0 ? [{ kind: "figure" as const, figure }] : []),
      estimatorTable(sides),
    ],
    records: sides.flatMap(recordsOf),
  };
}
