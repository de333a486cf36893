import { RedealError } from "@redeal/core";
import { levelOf, percent, type Rounded, round, type Span, significant } from "../digits.js";
import type { Block, Fields, Spread } from "../document.js";
import type { BandOptions, OutOfBag, RegressionResult } from "../results.js";
import { labelOf, numbers, spanColumns } from "./terms.js";

/** A part of a regression's summary. */
export interface Part {
  readonly blocks: readonly Block[];
  readonly records: readonly Fields[];
}

/** A score of single resamples: its name in words, its name for `replicates`, and its mean and band. */
interface Score extends Span {
  readonly name: string;
  readonly key: string;
  readonly text: Rounded;
}

const ESTIMATORS = [
  ["apparent", "apparent (too low)"],
  ["optimismCorrected", "optimism-corrected"],
  ["err632", ".632"],
  ["err632Plus", ".632+"],
  ["err1", "leave-one-out bootstrap"],
] as const;

const lossOf = ({ loss }: OutOfBag): string =>
  loss === "misclassification"
    ? "misclassification rate"
    : `mean ${loss} ${/^(squared|absolute)$/.test(loss) ? "error" : "loss"}`;

/** The scores to show, the main one first. Squared error is easier to read as its root. */
export function scoresOf(oob: OutOfBag): Score[] {
  const keys = oob.loss === "squared" ? (["rmse"] as const) : (["score", "rmse"] as const);
  return keys.map((key) => {
    const { mean: estimate, lower, upper } = oob[key];
    // The ends are tail quantiles of the scores, good to about a hundredth of their width.
    const error = (upper - lower) / 100;
    const span = { estimate, lower, upper, monteCarloError: { lower: error, upper: error } };
    return { ...span, key, name: key === "rmse" ? "RMSE" : lossOf(oob), text: round(span) };
  });
}

/** The out-of-bag scores, and the estimates of the loss on new rows. */
export function errorPart({ oob, level, replicates }: RegressionResult): Part {
  if (!oob) return { blocks: [], records: [] };
  const scores = scoresOf(oob);
  const meaning =
    `Each fit was scored on the rows that its resample left out (${percent(oob.share)} of them, on average). ` +
    `The band holds the middle ${levelOf(level)} of those scores: it is their spread, not a confidence interval.`;
  const panels = scores.map(
    (score): Spread => ({
      name: score.name,
      values: () => replicates?.(score.key === "rmse" ? "(oob rmse)" : "(oob loss)") ?? [],
      bars: [{ ...score, name: `mean and middle ${levelOf(level)}`, label: labelOf(score.text), marked: true }],
    }),
  );
  const caption = "One score for each resample. The shade is their spread, not a confidence interval.";
  const figure = { kind: "oob", title: "Out-of-bag scores", caption, panels } as const;
  const spreads = [
    { title: "out of bag", cells: scores.map(({ name }) => name) },
    ...spanColumns(
      scores.map(({ text }) => text),
      "mean",
    ),
  ];
  const losses = ESTIMATORS.map(([key]) => oob[key] ?? Number.NaN);
  const estimates = [
    { title: "estimator", cells: ESTIMATORS.map(([, name]) => name) },
    ...numbers(
      lossOf(oob),
      losses.map((loss) => significant(loss, 4)),
    ),
    ...numbers("its root", oob.loss === "squared" ? losses.map((loss) => significant(Math.sqrt(loss))) : []),
  ];
  return {
    blocks: [
      { kind: "heading", text: "Prediction error" },
      { kind: "table", columns: spreads },
      { kind: "sentence", text: meaning },
      ...(replicates ? [{ kind: "figure" as const, figure }] : []),
      { kind: "table", columns: estimates },
    ],
    records: [
      ...scores.map(({ key, estimate, lower, upper }) => ({
        term: key,
        estimate,
        lower,
        upper,
        method: "spread of scores",
      })),
      ...ESTIMATORS.map(([key]) => ({ term: key, estimate: oob[key], method: lossOf(oob) })),
    ].map((record) => ({ ...record, kind: "oob" })),
  };
}

/** Past this many, the data's points would hide the band and swell the file. */
const MOST_POINTS = 1000;

function bandOf({ predictions = [], level, statistic }: RegressionResult, { predictor, at, data }: BandOptions): Block {
  if (at.length !== predictions.length || at.length < 2) {
    const sizes = `band.at has ${at.length} values and the result has ${predictions.length} predictions`;
    throw new RedealError(
      "INVALID_OPTION",
      `${sizes}. Give regress at least two newRows, and band.at the predictor in each.`,
    );
  }
  const y = String(statistic.target ?? "prediction");
  const size = Math.min(data?.x.length ?? 0, MOST_POINTS);
  const rows = Array.from({ length: size }, (_, i) => Math.floor((i * (data?.x.length ?? 0)) / size));
  const thinned = size < (data?.x.length ?? 0) ? ` The dots are ${size} of the rows, evenly spaced.` : "";
  const points = predictions.map(({ estimate, confidence, prediction }, i) => ({
    x: at[i],
    estimate,
    ...confidence,
    prediction,
  }));
  const figure = {
    kind: "band",
    title: `${y} against ${predictor}`,
    caption: `The ${levelOf(level)} bands hold at each point, not for the whole curve at once.${thinned}`,
    axes: { x: predictor, y },
    points: points.sort((a, b) => a.x - b.x),
    data: data ? rows.map((row) => [data.x[row], data.y[row]] as const) : [],
  } as const;
  return { kind: "figure", figure };
}

/** The new rows: as a band if they are a grid over one predictor, and otherwise as a table. */
export function predictionPart(result: RegressionResult, band: BandOptions | undefined): Part {
  const { predictions = [], level } = result;
  if (predictions.length === 0 && !band) return { blocks: [], records: [] };
  const single = predictions.map(({ estimate, prediction }) => prediction && round({ estimate, ...prediction }));
  const columns = [
    { title: "new row", cells: predictions.map((_, i) => String(i + 1)) },
    ...spanColumns(predictions.map(({ estimate, confidence }) => round({ estimate, ...confidence }))),
    ...numbers(
      "one row: lower",
      single.map((text) => text?.lower),
    ),
    ...numbers(
      "one row: upper",
      single.map((text) => text?.upper),
    ),
  ];
  return {
    blocks: band
      ? [bandOf(result, band)]
      : [
          {
            kind: "heading",
            text: `Predictions, with ${levelOf(level)} bands for the mean${single[0] ? " and for one row" : ""}`,
          },
          { kind: "table", columns },
        ],
    records: predictions.map(({ estimate, confidence, prediction }, i) => ({
      term: `row ${i + 1}`,
      estimate,
      ...confidence,
      predictionLower: prediction?.lower,
      predictionUpper: prediction?.upper,
      kind: "prediction",
    })),
  };
}
