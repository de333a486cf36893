import { list, RedealError, type Regressor, type Statistic, show } from "@redeal/core";
import { invalidOption } from "@redeal/core/engine";
import { ols } from "../ols.js";
import { type ModelOptions, marginalsOf } from "../options.js";
import { canAbsorb } from "./advice.js";
import { dummyFitter } from "./dummies.js";
import { factorOf } from "./factors.js";
import { withinFitter } from "./fitter.js";
import { byLevels } from "./levels.js";

const ABSORB = { option: "absorb" };

function checkAbsorb(absorb: unknown, model: Regressor): readonly string[] {
  const isNames = Array.isArray(absorb) && absorb.every((name) => typeof name === "string");
  if (!isNames || absorb.length === 0 || new Set(absorb).size < absorb.length)
    throw invalidOption(ABSORB, "be an array of different column names", absorb);
  if (typeof model?.fit !== "function" || canAbsorb(model)) return absorb;
  const why = model.task === "classification" ? "An effect for each small level would bias its slopes. " : "";
  throw new RedealError("UNSUPPORTED", [
    ABSORB,
    ` needs least squares or a model with a log link, and ${show(model.name)} is neither. ${why}`,
    "If the levels are few and large, name the column as a predictor of text.",
  ]);
}

/** The model with fixed effects, which it reads from the table that it is prepared on. */
function withEffects(model: Regressor, absorb: readonly string[]): Regressor {
  return {
    name: model.name,
    link: model.link,
    fit(): never {
      throw new RedealError("UNSUPPORTED", [ABSORB, " estimates no level's effect, so the model predicts nothing."]);
    },
    prepare(data, context) {
      if (data.x.length === 0) {
        throw new RedealError("INVALID_OPTION", ["With ", ABSORB, " there is no intercept, so name a predictor too."]);
      }
      return model.leastSquares
        ? withinFitter(data, context.sample, absorb)
        : dummyFitter(model, data, context, absorb);
    },
  };
}

/** The statistic that `make` gives, with the fixed effects of the columns in `absorb`. @internal */
export function absorbing<O extends ModelOptions>(options: O, make: (options: O) => Statistic): Statistic {
  const { model = ols(), standardize } = options;
  const absorb = checkAbsorb(options.absorb, model);
  if (marginalsOf(options).length > 0) {
    const cause = [" averages predictions, and with ", ABSORB, " there are none: no level's effect is estimated."];
    throw new RedealError("UNSUPPORTED", [{ option: "marginal" }, cause, " Name the column as a predictor of text."]);
  }
  const plain = make({ ...options, absorb: undefined });
  const inner = make({ ...options, absorb: undefined, model: withEffects(model, absorb) });
  const isOwn = (name: string): boolean => !absorb.includes(name);
  return {
    ...plain,
    weighs: true,
    model: { ...plain.model, absorb, scheme: byLevels(absorb) },
    columns(available, all) {
      const own = plain.columns?.(available.filter(isOwn), all) ?? [];
      if (own.every(isOwn)) return [...own, ...absorb];
      const both = list(own.filter((name) => !isOwn(name)));
      throw new RedealError("ABSORBED", [`${both} is in the model and also in `, ABSORB, ". Name it in only one."]);
    },
    prepare(table, context) {
      if (table.weights?.every((weight) => weight === 0))
        throw new RedealError("INVALID_WEIGHT", "Every weight is 0, which leaves no rows to estimate from.");
      // The fitter applies the weights, so a draw of clusters stays one. Only standardising needs to see them.
      const given = standardize ? table : { ...table, weights: undefined };
      const evaluator = inner.prepare(given, { ...context, columns: context.columns.filter(isOwn) });
      const levels = absorb.map((name) => `${name} (${factorOf(table, name).count.toLocaleString("en-US")} levels)`);
      return {
        ...evaluator,
        // The intercept keeps its place, and is one of the fixed effects.
        terms: evaluator.terms.map((term, t) => (t === 0 ? { name: term.name, auxiliary: true } : term)),
        details: { ...evaluator.details, absorbing: levels.join(" + ") },
      };
    },
  };
}
