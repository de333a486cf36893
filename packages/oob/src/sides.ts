import { checkOptions, RedealError, type Regressor, show } from "@redeal/core";
import { canRefer, formOf, modelColumns } from "@redeal/regression";
import { lossOf } from "./losses.js";
import type { RegressOptions } from "./regress.js";

/** One side of a comparison: a model, or options that replace the shared ones. */
export type Candidate = Regressor | Pick<RegressOptions, "model" | "predictors" | "formula" | "standardize">;

function optionsOf(candidate: Candidate, shared: RegressOptions): RegressOptions {
  const own: RegressOptions =
    typeof candidate === "object" && candidate !== null && !("fit" in candidate) ? candidate : { model: candidate };
  checkOptions("Each of models", own, ["model", "predictors", "formula", "standardize"]);
  return { ...shared, ...(own.formula !== undefined && { target: undefined, predictors: undefined }), ...own };
}

/** The options and the columns of two models that predict the same thing, from data whose columns are `names`. */
export function sidesOf(
  names: readonly string[],
  models: readonly Candidate[],
  shared: RegressOptions,
): { sides: RegressOptions[]; columns: (readonly string[])[] } {
  const available = names.filter((name) => name !== shared.weight && !shared.scheme?.columns?.includes(name));
  const given = models.map((candidate) => optionsOf(candidate, shared));
  // This checks the types of their options.
  given.forEach(modelColumns);
  const forms = given.map((side) => formOf(side, available));
  const [first, second] = given.map(({ model }) => model?.task === "classification");
  if (first !== second) {
    const message = "One of models is a classifier and the other is not, so their errors do not compare.";
    throw new RedealError("INVALID_OPTION", message);
  }
  const [a, b] = forms.map(({ target }) => target);
  if (a !== b) {
    const found = `One model predicts ${show(a)} and the other ${show(b)}, so their errors do not compare.`;
    throw new RedealError("INVALID_OPTION", `${found} Give both the same left side.`);
  }
  // A column that only one side has is for that side. One that neither has is kept, to be refused.
  const sides = given.map((side, k): RegressOptions => {
    const isFor = (has: (at: number) => boolean): boolean => has(k) || !has(1 - k);
    const levels = Object.entries(side.reference ?? {});
    return {
      ...side,
      reference: Object.fromEntries(levels.filter(([name]) => isFor((at) => canRefer(forms[at], side, name)))),
      marginal: [side.marginal ?? []].flat().filter((name) => isFor((at) => forms[at].inputs.includes(name))),
    };
  });
  return { sides, columns: sides.map((side) => modelColumns(side)(available, names)) };
}

/** Checks that one loss scores both sides, and gives the model whose own that is, if it is either's. */
export function sharedLoss(sides: readonly RegressOptions[]): Regressor | undefined {
  const [{ loss }] = sides;
  const [a, b] = sides.map(({ model }) => (loss === undefined ? lossOf(loss, model).name : loss));
  if (a !== b) {
    throw new RedealError("INVALID_OPTION", [
      `One of models is scored by the ${a} loss and the other by the ${b} loss. Name one `,
      { option: "loss" },
      ' for both: either of those, or another such as "absolute".',
    ]);
  }
  return sides.find(({ model }) => model?.loss?.name === a)?.model;
}
