import {
  checkChoice,
  list,
  type Model,
  portable,
  RedealError,
  type Regressor,
  show,
  type TrainingSet,
} from "@redeal/core";

/** Marks the regressor that the export `name` of a subpath makes, so that it can run on workers. */
export function adapter(url: string, subpath: string, name: string, args: unknown[], regressor: Regressor): Regressor {
  return portable({ id: `@redeal/adapters/${subpath}`, url }, name, args, regressor);
}

/** Throws `INVALID_OPTION` if a factory, whose form is `call`, was given more than it reads. */
export function checkSurplus(call: string, surplus: readonly unknown[]): void {
  // An empty object sets nothing, and so loses nothing.
  const given = surplus.find(
    (value) => value !== undefined && !(value?.constructor === Object && Object.keys(value).length === 0),
  );
  if (given === undefined) return;
  const what = given?.constructor === Object ? list(Object.keys(given)) : show(given);
  throw new RedealError("INVALID_OPTION", `${call} takes nothing more, but was given ${what}. Leave that out.`);
}

/** Checks a task, and fills in the default. */
export function checkTask(task: Regressor["task"] = "regression"): NonNullable<Regressor["task"]> {
  return checkChoice("task", task, ["regression", "classification"]);
}

/** The values of the only predictor. */
export function onlyPredictor(model: string, { x, names }: TrainingSet): number[] {
  if (names.length === 1) return x.map((row) => row[0]);
  const problem = `${model} takes one predictor, but was given ${names.length}: ${list(names)}.`;
  throw new RedealError("UNSUPPORTED", [problem, " Choose one with the option ", { option: "predictors" }, "."]);
}

/** A fit that failed. It is counted as such, for its coefficients and for its predictions. */
export function failedFit(coefficients: number): Model {
  return { coefficients: new Array(coefficients).fill(Number.NaN), predict: (rows) => rows.map(() => Number.NaN) };
}

/** The rows in random order, for a library that reads them in turn: a resample can come sorted. */
export function shuffled({ x, y, random }: TrainingSet): Pick<TrainingSet, "x" | "y"> {
  const order = Array.from(random.shuffle(Int32Array.from(y.keys())));
  return { x: order.map((i) => x[i]), y: order.map((i) => y[i]) };
}

/** A check that a factory never hands out one model twice: it would have seen the rows that it is to be scored on. */
export function freshness(owner: string): <T extends object>(model: T) => T {
  const seen = new WeakSet<object>();
  return (model) => {
    if (typeof model !== "object" || model === null || seen.has(model)) {
      throw new RedealError(
        "INVALID_OPTION",
        `The function given to ${owner} must return a new model each time, as in () => new Model(). One that is ` +
          "fitted again can remember the rows that it is then scored on.",
      );
    }
    seen.add(model);
    return model;
  };
}
