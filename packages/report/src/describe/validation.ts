import { atPlace, exponentOf, significant } from "../digits.js";
import type { RegressionResult } from "../results.js";
import type { Part } from "./scores.js";
import { numbers } from "./terms.js";

const TITLES = new Map(
  Object.entries({ auc: "AUC", calibrationSlope: "calibration slope", brier: "Brier score", r2: "R²", mse: "MSE" }),
);
const FIGURES = ["apparent", "optimism", "corrected"] as const;

const MEANING =
  "Optimism is how much a fit's score on its own resample exceeds its score on the data, on average. It corrects too " +
  "little for a model that memorises. A calibration slope under 1 means that predictions are too extreme.";

/** The first score, as it is likely to be on new rows. */
export function findingOnValidation({ validation = {} }: RegressionResult): string[] {
  return Object.entries(validation)
    .slice(0, 1)
    .map(([name, { apparent, corrected }]) => {
      const [likely, seen] = [corrected, apparent].map((score) => significant(score));
      return `On new data, expect its ${TITLES.get(name) ?? name} to be about ${likely}, against ${seen} on the rows that it was fitted to.`;
    });
}

/** A model's scores, corrected for optimism. `model` names it, if there are others. */
export function validationPart({ validation }: RegressionResult, model?: string): Part {
  if (!validation) return { blocks: [], records: [] };
  const scores = Object.entries(validation);
  // A row has one last place, so that its figures can be seen to add up.
  const places = scores.map(([, score]) => exponentOf(Math.max(...FIGURES.map((key) => Math.abs(score[key])))) - 3);
  const columns = [
    { title: "score", cells: scores.map(([name]) => TITLES.get(name) ?? name) },
    ...FIGURES.flatMap((key) =>
      numbers(
        key,
        scores.map(([, score], k) => atPlace(score[key], places[k], 10 ** (places[k] + 3))),
      ),
    ),
  ];
  return {
    blocks: [
      { kind: "heading", text: model ? `Validation: ${model}` : "Validation" },
      { kind: "table", columns },
      { kind: "sentence", text: MEANING },
    ],
    records: scores.flatMap(([term, score]) =>
      FIGURES.map((method) => ({ term, estimate: score[method], method, kind: "validation", model })),
    ),
  };
}
