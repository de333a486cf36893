import { checkOptions, type Model, RedealError, type Regressor, show, type TrainingSet } from "@redeal/core";
import { invalidOption, isPromise } from "@redeal/core/engine";
import { Design } from "./basis.js";
import { checkSurplus, checkTask, failedFit } from "./shared.js";

/** A value, or a promise of one. A promise needs the asynchronous calls. */
export type Eventually<T> = T | PromiseLike<T>;

/** A number for each row: flat, or as a matrix of one column. */
export type Predictions = ArrayLike<number | ArrayLike<number>>;

/** What describes a model, however it is fitted. */
export interface ModelOptions<Fitted> {
  /** Default: `"model"`. */
  readonly name?: string;
  /** A classifier predicts the probability of class 1. Default: `"regression"`. */
  readonly task?: Regressor["task"];
  /** The intercept and then a slope for each predictor, unless `terms` names others. */
  coefficients?(model: Fitted): ArrayLike<number> | undefined;
  /** The names of the coefficients, where they are not an intercept and the predictors. */
  readonly terms?: readonly string[] | ((predictors: readonly string[]) => readonly string[]);
  /** Set it if a penalty settles the slopes of constant or collinear predictors. Otherwise those count as failed. */
  readonly penalized?: boolean;
  /** Frees what the model holds outside the JavaScript heap. */
  dispose?(model: Fitted): void;
}

/** The argument of {@link fromFitPredict}. */
export interface FitPredict<Fitted> extends ModelOptions<Fitted> {
  /** Gets one array of predictors for each row, and may change them. For a repeatable fit, use only `random`. */
  fit(x: number[][], y: number[], context: Pick<TrainingSet, "names" | "random">): Eventually<Fitted>;
  /** One prediction for each row, from what `fit` returned. */
  predict(model: Fitted, x: number[][]): Eventually<Predictions>;
}

const isFunction = (value: unknown): boolean => typeof value === "function";
const isText = (value: unknown): boolean => typeof value === "string";

/** What each of {@link ModelOptions} must be, besides the task. */
const RULES: Readonly<Record<string, readonly [rule: string, holds: (value: unknown) => boolean]>> = {
  name: ["be text", isText],
  coefficients: ["be a function", isFunction],
  terms: [
    "be a list of names, or a function",
    (value) => (Array.isArray(value) ? value.every(isText) : isFunction(value)),
  ],
  penalized: ["be true or false", (value) => typeof value === "boolean"],
  dispose: ["be a function", isFunction],
};

/** Throws `INVALID_OPTION` unless `options` are {@link ModelOptions}, with no more keys than `others`. */
export function checkModel(owner: string, options: object, others: readonly string[] = []): void {
  checkOptions(owner, options, ["task", ...Object.keys(RULES), ...others]);
  for (const [name, [rule, holds]] of Object.entries(RULES)) {
    const value: unknown = Reflect.get(options, name);
    if (value !== undefined && !holds(value)) throw invalidOption(name, rule, value);
  }
}

/** Applies `next` at once to a plain value, so that a synchronous model stays synchronous. */
export function andThen<T, U>(value: Eventually<T>, next: (value: T) => U): Eventually<U> {
  return isPromise(value) ? (value as PromiseLike<T>).then(next) : next(value as T);
}

function numbers(what: string, values: Predictions, count: number): number[] {
  const flat = Array.from(values ?? [], (value) =>
    typeof value === "object" && value?.length === 1 ? value[0] : value,
  );
  const bad = flat.findIndex((value) => typeof value !== "number");
  if (flat.length === count && bad < 0) return flat as number[];
  const found = bad >= 0 ? `${show(flat[bad])} at position ${bad}` : flat.length || show(values);
  throw new RedealError("INVALID_PLUGIN", `${what} must give an array of ${count} numbers, but gave ${found}.`);
}

/**
 * A regressor from any pair of functions, synchronous or not.
 *
 * @example
 * ```ts
 * const model = fromFitPredict({ fit: (x, y) => train(x, y), predict: (fitted, x) => x.map(fitted.score) });
 * ```
 */
export function fromFitPredict<Fitted>(spec: FitPredict<Fitted>, ...surplus: []): Regressor {
  checkModel("fromFitPredict", spec, ["fit", "predict"]);
  checkSurplus("fromFitPredict(options)", surplus);
  const { name = "model", task, terms, penalized } = spec;
  if (typeof spec.fit !== "function" || typeof spec.predict !== "function") {
    throw new RedealError("INVALID_OPTION", "fromFitPredict needs the functions fit(x, y) and predict(model, x).");
  }
  const termsOf = typeof terms === "object" ? (): readonly string[] => terms : terms;
  const linear = spec.coefficients !== undefined && !terms && !penalized;
  return {
    name,
    task: checkTask(task),
    terms: termsOf,
    fit({ x, y, names, random }) {
      const count = termsOf?.(names).length ?? names.length + 1;
      // Before the fit, which may change x.
      const design = linear ? new Design(x) : undefined;
      const wrap = (fitted: Fitted): Model => {
        const given = spec.coefficients?.(fitted);
        const coefficients = given && numbers(`The coefficients of ${name}`, given, count);
        return {
          coefficients: coefficients && (design?.identified(coefficients) ?? coefficients),
          predict: (rows) =>
            rows.length === 0
              ? []
              : andThen(spec.predict(fitted, rows), (values) => numbers(`The predict of ${name}`, values, rows.length)),
          dispose: () => spec.dispose?.(fitted),
        };
      };
      // Many solvers throw on a singular system. That is one failed resample, and no reason to stop the run.
      const excuse = (error: unknown): Model => {
        if (design?.basis.ties.length) return failedFit(count);
        throw error;
      };
      let fitted: Eventually<Fitted>;
      try {
        fitted = spec.fit(x, y, { names, random });
      } catch (error) {
        return excuse(error);
      }
      return isPromise(fitted) ? (fitted as PromiseLike<Fitted>).then(wrap, excuse) : wrap(fitted as Fitted);
    },
  };
}
