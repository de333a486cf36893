import { RedealError } from "@redeal/core";
import { levelOf, round } from "../digits.js";
import type { Block } from "../document.js";
import type { BandOptions, RegressionResult } from "../results.js";
import type { Part } from "./scores.js";
import { numbers, spanColumns } from "./terms.js";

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
  const { predictions = [], level, statistic } = result;
  if (predictions.length === 0 && !band) return { blocks: [], records: [] };
  const centre = typeof statistic.quantile === "number" ? `${statistic.quantile} quantile` : "mean";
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
            text: `Predictions, with ${levelOf(level)} bands for the ${centre}${single[0] ? " and for one row" : ""}`,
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
