import { type FitContext, type Fitter, RedealError, type Regressor, type TrainingColumns } from "@redeal/core";

/** `values` plus `sign` times an offset. With none, `values` itself. */
export function shifted(
  values: Float64Array,
  baseline: ArrayLike<number> | undefined,
  sign: number,
  out?: Float64Array,
): Float64Array {
  if (!baseline) return values;
  const result = out ?? new Float64Array(values.length);
  for (let i = 0; i < result.length; i++) result[i] = values[i] + sign * baseline[i];
  return result;
}

/** Whether a model's coefficients are on another scale than its predictions, so that it sees to an offset itself. */
export const isCurved = ({ link = "identity" }: Regressor): boolean => link !== "identity";

/** Throws if a model would ignore an offset or the lack of an intercept. `fast` is set if it is fitted through `prepare`. */
export function checkHonoured(model: Regressor, { intercept, baseline }: TrainingColumns, fast: boolean): void {
  const linked = fast && model.link !== undefined;
  if (intercept === false && !linked) {
    const remedy = ["Take the - 1 or 0 out of the formula, or use a model such as ", { plugin: "ols" }, "."];
    throw new RedealError("UNSUPPORTED", [`${model.name} always fits an intercept. `, remedy]);
  }
  if (baseline && !linked && (model.task === "classification" || isCurved(model))) {
    throw new RedealError("UNSUPPORTED", `${model.name} cannot be given an offset. Make it a predictor instead.`);
  }
}

/** A model's fast form. On the target's own scale, an offset is taken from the target and added to each prediction. */
export function fitterOf(model: Regressor, data: TrainingColumns, context: FitContext): Fitter | undefined {
  const { y, baseline } = data;
  if (!baseline || isCurved(model)) return model.prepare?.(data, context);
  const rest = shifted(y, baseline, -1);
  const fitter = model.prepare?.({ ...data, y: rest, baseline: undefined }, context);
  if (!fitter) return undefined;
  const [generated, predictions] = [y.slice(), y.slice()];
  const less = (target: Float64Array, out?: Float64Array): Float64Array =>
    target === y ? rest : shifted(target, baseline, -1, out);
  const [predictAt, leaveOut] = [fitter.predictAt?.bind(fitter), fitter.leaveOut?.bind(fitter)];
  const perturbed = fitter.perturbed?.bind(fitter);
  return {
    ...fitter,
    fit: (weights, target, out, rough) => fitter.fit(weights, less(target, generated), out, rough),
    predict: () => shifted(fitter.predict(), baseline, 1, predictions),
    predictAt: predictAt && ((x, coefficients, own = 0) => predictAt(x, coefficients) + own),
    leaveOut: leaveOut && ((weights, target) => leaveOut(weights, less(target))),
    perturbed: perturbed && ((by, sample) => perturbed({ ...by, centre: less(by.centre) }, sample)),
  };
}
