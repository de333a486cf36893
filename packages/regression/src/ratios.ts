import { RedealError, type Regressor, show } from "@redeal/core";
import { linkOf } from "./effects.js";
import type { Form } from "./formula/form.js";
import { baseOf } from "./formula/functions.js";
import { isCurved } from "./offset.js";

/** The base of the logarithms that a model's coefficients are. Throws if they are not logarithms of ratios. @internal */
export function ratioBase({ response, target }: Form, model: Regressor): number {
  if (isCurved(model)) return Math.E;
  const base = (model.link ?? linkOf(model)) ? baseOf(response) : undefined;
  if (base !== undefined && base > 1) return base;
  throw new RedealError("INVALID_OPTION", [
    { option: "exponentiate" },
    ` turns logarithms into ratios, but the coefficients of ${model.name} on ${show(target)} are not logarithms. `,
    ["Use a model such as ", { plugin: "logistic" }, ", or a linear one with a formula such as log(y) ~ x."],
  ]);
}
