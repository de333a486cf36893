import {
  type Diagnostic,
  type Draw,
  type Evaluator,
  fromFunction,
  isRedealError,
  list,
  Random,
  RedealError,
  type Statistic,
  show,
  type Table,
  type Term,
} from "@redeal/core";
import { baseWeights, counting, invalidOption, isFactory, isPromise, meanOf, toStatistic } from "@redeal/core/engine";
import type { Scored } from "@redeal/regression";
import { standardMeasures } from "./measures.js";

/** A score of a model: a statistic of the prediction and then the truth, such as `f1()`, or a function of those two. */
export type Measure = Statistic | ((predicted: Float64Array, actual: Float64Array) => number);

/** A score of the fit, corrected for having been measured on the rows that it was fitted to. */
export interface Validated {
  /** The score of the fit to all the data, on that data. */
  readonly apparent: number;
  /** The mean, over resamples, of a fit's score on its own resample less its score on the data. */
  readonly optimism: number;
  /** `apparent` less `optimism`. */
  readonly corrected: number;
}

const ROLES = ["prediction", "truth"];

/** Checks the option `validate`, and returns the statistics that it adds to the standard ones. */
export function addedMeasures(validate: unknown = false): Statistic[] | undefined {
  if (typeof validate === "boolean") return validate ? [] : undefined;
  if (!Array.isArray(validate))
    throw invalidOption({ option: "validate" }, "be true, or a list of statistics such as [f1()]", validate);
  return validate.map((measure) => {
    if (typeof measure !== "function" || isFactory(measure)) return toStatistic(measure);
    const name = measure.name || "statistic";
    return fromFunction({ name, columns: ROLES, compute: ([predicted, actual]) => measure(predicted, actual) });
  });
}

/** A statistic, ready to score any predictions of the data's rows. */
interface Bound {
  readonly names: readonly string[];
  on(predictions: Float64Array, random: Random): { evaluator: Evaluator; table: Table };
}

function columnsOf(statistic: Statistic): readonly string[] {
  let columns: readonly string[] | undefined;
  try {
    columns = statistic.columns?.(ROLES) ?? ROLES;
  } catch (error) {
    if (!isRedealError(error)) throw error;
  }
  if (columns?.length === 2 && columns[0] !== columns[1]) return columns;
  throw new RedealError("INVALID_OPTION", [
    { option: "validate" },
    ` takes statistics of two columns, the prediction and then the truth, and ${show(statistic.name)} is not one. `,
    "Use one such as auc, f1 or mae.",
  ]);
}

function bind(statistic: Statistic, { y, table: { n, weights } }: Scored, classify: boolean): Bound {
  const columns = columnsOf(statistic);
  const on: Bound["on"] = (predictions, random) => {
    const table = { n, weights, columns: new Map([predictions, y].map((column, j) => [columns[j], column])) };
    return { table, evaluator: statistic.prepare(table, { columns, sample: { table }, random }) };
  };
  const tried = (use: Bound["on"]): Bound => {
    const madeUp = classify ? y.map((value) => 0.25 + value / 2) : y.map((value, i) => value + (i % 2) / 2);
    const { terms } = use(madeUp, new Random([1, 2, 3, 4])).evaluator;
    return { on: use, names: terms.map(({ name, auxiliary }) => (auxiliary ? "" : name)) };
  };
  try {
    return tried(on);
  } catch (error) {
    if (!classify || !isRedealError(error)) throw error;
    // A statistic that refuses probabilities gets classes.
    return tried((predictions, random) =>
      on(
        predictions.map((value) => Number(value > 0.5)),
        random,
      ),
    );
  }
}

/**
 * Scores each fit on its own resample and on the data, whose mean difference is the optimism of the apparent score.
 *
 * @see Harrell, Lee & Mark (1996), "Multivariable prognostic models", *Statistics in Medicine* 15, 361–387.
 */
export class Validator {
  /** One for each score: its optimism in a resample. */
  readonly terms: readonly Term[];
  readonly #names: readonly string[];
  readonly #measures: readonly Bound[];
  readonly #whole: Pick<Draw, "weights" | "rows">;

  constructor(scored: Scored, added: readonly Statistic[], classify: boolean) {
    const { table, sampler } = scored;
    if (sampler?.kind === "model") {
      throw new RedealError("INVALID_OPTION", [
        { option: "validate" },
        " needs resamples of the data's own rows, and this scheme makes new ones. Use one that draws rows or clusters.",
      ]);
    }
    const standard = standardMeasures(classify).filter(({ name }) => !added.some((own) => own.name === name));
    this.#measures = [...standard, ...added].map((statistic) => bind(statistic, scored, classify));
    const names = this.#measures.flatMap((measure) => measure.names).filter(Boolean);
    // As for two anonymous functions, or recall of either class.
    this.#names = names.map((name, k) => {
      const earlier = names.slice(0, k).filter((other) => other === name).length;
      return earlier > 0 ? `${name} ${earlier + 1}` : name;
    });
    this.terms = this.#names.map((name) => ({ name: `(optimism of ${name})`, auxiliary: true }));
    const [weights, rows] = [baseWeights(table), counting(table.n)];
    const refuse = (): never => {
      throw new RedealError("UNSUPPORTED", [
        ["A score that reads rows one by one cannot take a ", { option: "weight" }],
        ". Write it with fromSums or fromWeighted.",
      ]);
    };
    this.#whole = { weights: () => weights, rows: table.weights ? refuse : () => rows };
  }

  /** Every score of some predictions on the data, or, given a resample, on that less on the data. */
  scores(predictions: Float64Array, random: Random, draw?: Draw): number[] {
    if (!predictions.every(Number.isFinite)) return this.#names.map(() => Number.NaN);
    return this.#measures.flatMap(({ on, names }) => {
      const { evaluator, table } = on(predictions, random);
      const read = (from: Pick<Draw, "weights" | "rows">): Float64Array => {
        const out = new Float64Array(names.length);
        const [weights, rows] = [() => from.weights(), () => from.rows()];
        const sample: Draw["sample"] = () => ({ table, rows: rows() });
        const pending = evaluator.evaluate({ replicate: undefined, random, weights, rows, sample }, out);
        if (!isPromise(pending)) return out;
        pending.then(undefined, () => {});
        throw new RedealError("UNSUPPORTED", [
          { option: "validate" },
          " cannot wait for a score. Make it synchronous.",
        ]);
      };
      const [whole, own] = [read(this.#whole), draw && read(draw)];
      return names.flatMap((name, t) => (name ? [own ? own[t] - whole[t] : whole[t]] : []));
    });
  }

  /** The corrected scores, from the fit to the data and the replicates of `terms`. One that is undefined is left out. */
  summary(fitted: Float64Array, optimisms: readonly Float64Array[]): [Record<string, Validated>, Diagnostic[]] {
    const [found, absent, doubts]: [[string, Validated][], string[], string[]] = [[], [], []];
    for (const [k, apparent] of this.scores(fitted, new Random([1, 2, 3, 4])).entries()) {
      const [name, known] = [this.#names[k], optimisms[k].filter(Number.isFinite)];
      const [optimism, lost] = [meanOf(known), optimisms[k].length - known.length];
      if (!Number.isFinite(apparent - optimism)) absent.push(name);
      else found.push([name, { apparent, optimism, corrected: apparent - optimism }]);
      if (lost > 0 && !absent.includes(name))
        doubts.push(
          `${show(name)} is undefined in ${lost} of ${optimisms[k].length} resamples. Its optimism uses the rest.`,
        );
    }
    if (absent.length > 0)
      doubts.push(`The validation leaves out ${list(absent)}: undefined for this model's predictions.`);
    return [Object.fromEntries(found), doubts.map((message) => ({ code: "UNDEFINED_SCORE", message }))];
  }
}
